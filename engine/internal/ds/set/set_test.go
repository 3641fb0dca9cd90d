package set

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
)

func TestAgreesWithAMapInEveryForm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	limits := &ds.Limits{SetMaxIntsetEntries: 12, SetMaxListpackEntries: 20, SetMaxListpackValue: 8}
	var seen [formCount]bool
	for range 200 {
		s, model := New(Intset), map[string]bool{}
		for range 100 {
			member := strconv.Itoa(random.IntN(40) - 20)
			if random.IntN(20) == 0 {
				member += "x"
			}
			had := model[member]
			if random.IntN(3) == 0 {
				delete(model, member)
				if s.Remove(member) != had {
					t.Fatalf("removing %q from a %s: want %v", member, s.Encoding(), had)
				}
			} else if model[member] = true; s.Add(member, limits) == had {
				t.Fatalf("adding %q to a %s: want %v", member, s.Encoding(), !had)
			}
			var w codec.Writer
			s.Clone().Save(&w)
			loaded := Load(codec.NewReader(w.Bytes())).(*Set)
			if !slices.Equal(loaded.Members(), s.Members()) || loaded.Bytes() != s.Bytes() || loaded.form != s.form {
				t.Fatalf("a %s of %q came back as a %s of %q", s.Encoding(), s.Members(), loaded.Encoding(), loaded.Members())
			}
			if got, want := slices.Sorted(slices.Values(s.Members())), slices.Sorted(maps.Keys(model)); !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q", got, want)
			}
			seen[s.form] = true
		}
	}
	if slices.Contains(seen[:], false) {
		t.Errorf("forms reached: %v", seen)
	}
}

func TestLoadRefusesDamage(t *testing.T) {
	for name, damaged := range map[string]*Set{
		"a repeat":             {form: Listpack, width: 2, strings: []string{"a", "a"}},
		"integers out of turn": {form: Intset, width: 2, ints: []int64{2, 1}},
	} {
		var w codec.Writer
		damaged.Save(&w)
		r := codec.NewReader(w.Bytes())
		if Load(r); r.Err() == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
