package list

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
)

// check compares a list with its model, and its nodes with its elements.
func check(t *testing.T, l *List, model []string) {
	t.Helper()
	var got []string
	var total int64
	for at := range l.nodes.size {
		n, bytes := l.nodes.at(at), 0
		for range n.count {
			got = append(got, l.At(len(got)))
			bytes += ds.PackedSize(got[len(got)-1])
		}
		if total += int64(bytes); n.count == 0 || n.bytes != bytes || n.plain && n.count > 1 {
			t.Fatalf("node %d is %+v, and its elements take %d bytes", at, *n, bytes)
		}
	}
	if !slices.Equal(got, model) || l.Len() != len(model) || l.bytes != total || !l.quick && l.nodes.size > 1 {
		t.Fatalf("got %.9q in %d nodes and %d bytes, want %.9q in %d bytes", got, l.nodes.size, l.bytes, model, total)
	}
}

func TestAgreesWithASlice(t *testing.T) {
	for _, size := range []int64{-1, 0, 3, 16} {
		random, limits := rand.New(rand.NewPCG(1, uint64(size))), &ds.Limits{ListMaxListpackSize: size}
		l, model := &List{}, []string(nil)
		for step := range 8000 {
			s, back := strconv.Itoa(random.IntN(9)), random.IntN(2) == 0
			if random.IntN(8) == 0 {
				s = strings.Repeat("x", 900*random.IntN(11))
			}
			index, end := random.IntN(max(len(model), 1)), 0
			if back {
				end = 1
			}
			switch op := random.IntN(16); {
			case op < 6 || len(model) == 0:
				l.Push(back, limits, s)
				model = slices.Insert(model, end*len(model), s)
			case op < 10:
				l.Expect(limits, s)
				l.Insert(index, back, s)
				model = slices.Insert(model, index+end, s)
			case op < 12:
				l.Expect(limits, s)
				l.Set(index, s, limits)
				model[index] = s
			case op < 15:
				limit, before := random.IntN(5)+1, len(model)
				model = without(model, s, back, limit)
				if removed := l.Remove(s, back, int64(limit), limits); removed != before-len(model) {
					t.Fatalf("step %d removed %d, want %d", step, removed, before-len(model))
				}
			default:
				from := random.IntN(index/4 + 1)
				to := max(len(model)-random.IntN(3), from)
				l.Trim(from, to, limits)
				model = model[from:to]
			}
			check(t, l, model)
			if step%100 == 0 {
				var w codec.Writer
				l.Clone().Save(&w)
				l = Load(codec.NewReader(w.Bytes())).(*List)
			}
		}
	}
}

func without(model []string, s string, back bool, limit int) []string {
	if back {
		slices.Reverse(model)
	}
	for i := slices.Index(model, s); i >= 0 && limit > 0; i, limit = slices.Index(model, s), limit-1 {
		model = slices.Delete(model, i, i+1)
	}
	if back {
		slices.Reverse(model)
	}
	return model
}

func TestGivesMemoryBack(t *testing.T) {
	var l List
	l.Push(true, &ds.DefaultLimits, make([]string, 10_000)...)
	l.Cut(false, 9_999, &ds.DefaultLimits)
	if slots := len(l.items.slots); slots > 4 {
		t.Errorf("one element keeps %d slots", slots)
	}
}
