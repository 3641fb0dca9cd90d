package dict

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func keysOf[V any](d *Dict[V]) (keys []string) {
	d.Each(func(e *Entry[V]) bool {
		keys = append(keys, e.Key)
		return true
	})
	return keys
}

func fill(d *Dict[int], prefix string, n int) {
	for i := range n {
		d.Insert(prefix + strconv.Itoa(i))
	}
}

func TestAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var d Dict[int]
	model := map[string]int{}
	for step := range 60_000 {
		key := strconv.Itoa(random.IntN(3000))
		_, had := model[key]
		if growing := step/15_000%2 == 0; growing == (random.IntN(20) > 0) {
			position, added := d.Insert(key)
			if added == had || d.At(position).Value != model[key] {
				t.Fatalf("step %d: Insert(%s) found %d, added %v", step, key, d.At(position).Value, added)
			}
			d.At(position).Value, model[key] = step, step
		} else {
			if d.Delete(key) != had {
				t.Fatalf("step %d: Delete(%s) should give %v", step, key, had)
			}
			delete(model, key)
		}
	}
	if got, want := slices.Sorted(slices.Values(keysOf(&d))), slices.Sorted(maps.Keys(model)); !slices.Equal(got, want) {
		t.Fatalf("%d keys, want %d", len(got), len(want))
	}
}

func TestOrderDependsOnlyOnContents(t *testing.T) {
	var direct, roundabout Dict[int]
	fill(&direct, "k", 500)
	fill(&roundabout, "other", 2000)
	for i := 499; i >= 0; i-- {
		roundabout.Insert("k" + strconv.Itoa(i))
	}
	for i := range 2000 {
		roundabout.Delete("other" + strconv.Itoa(i))
	}
	if !slices.Equal(keysOf(&direct), keysOf(&roundabout)) {
		t.Error("the same keys come in two orders")
	}
	skip := func(*Entry[int]) {}
	for cursor := range uint64(600) {
		if a, b := direct.Scan(cursor, 7, skip), roundabout.Scan(cursor, 7, skip); a != b {
			t.Fatalf("cursor %d leads to %d and to %d", cursor, a, b)
		}
	}
}

func TestScanReturnsEachLastingKeyOnceUnderChurn(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 2))
		var d Dict[int]
		lasting, passing := 1+random.IntN(200), 0
		fill(&d, "stay", lasting)
		seen := map[string]int{}
		for cursor, page := uint64(0), 0; page == 0 || cursor != 0; page++ {
			cursor = d.Scan(cursor, 1+random.Int64N(40), func(e *Entry[int]) { seen[e.Key]++ })
			for target := random.IntN(2) * random.IntN(2000); passing != target; {
				if passing < target {
					d.Insert("pass" + strconv.Itoa(passing))
					passing++
				} else {
					passing--
					d.Delete("pass" + strconv.Itoa(passing))
				}
			}
		}
		for i := range lasting {
			if n := seen["stay"+strconv.Itoa(i)]; n != 1 {
				t.Fatalf("seed %d: stay%d came %d times", seed, i, n)
			}
		}
	}
}

func TestCountBoundsAPage(t *testing.T) {
	var d Dict[int]
	fill(&d, "key:", 50_000)
	for cursor, first := uint64(0), true; first || cursor != 0; first = false {
		visited := 0
		cursor = d.Scan(cursor, 100, func(*Entry[int]) { visited++ })
		if visited > 110 || visited < 100 && cursor != 0 || cursor >= 1<<16 {
			t.Fatalf("a page of %d, then cursor %d", visited, cursor)
		}
	}
}

func TestCloneIsIndependent(t *testing.T) {
	var d Dict[int]
	fill(&d, "k", 600)
	before, clone := keysOf(&d), d.Clone()
	fill(&clone, "new", 100)
	clone.Delete("k3")
	if !slices.Equal(keysOf(&d), before) || clone.Len() != 699 {
		t.Error("changing a clone changed its original")
	}
}
