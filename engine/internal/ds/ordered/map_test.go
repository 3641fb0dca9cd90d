package ordered

import (
	"math/rand/v2"
	"slices"
	"testing"
)

type number int

func (n number) Compare(other number) int { return int(n - other) }

func TestMapAgreesWithASortedSlice(t *testing.T) {
	const keys = 1500
	random := rand.New(rand.NewPCG(1, 1))
	var m Map[number, number]
	var model []number
	for step := range 24_000 {
		key := number(random.IntN(keys))
		i, had := slices.BinarySearch(model, key)
		if above, _, ok := m.Ceiling(key); ok != (i < len(model)) || ok && above != model[i] {
			t.Fatalf("step %d: Ceiling(%d) = %d, %v", step, key, above, ok)
		}
		if below, _, ok := m.Floor(key - 1); ok != (i > 0) || ok && below != model[i-1] {
			t.Fatalf("step %d: Floor(%d) = %d, %v", step, key-1, below, ok)
		}
		// It fills and drains by turns, so that chunks split and vanish.
		if filling := step%12_000 < 3000; filling {
			if _, replaced := m.Set(key, -key); replaced != had {
				t.Fatalf("step %d: Set(%d) replaced: %v", step, key, replaced)
			}
			if !had {
				model = slices.Insert(model, i, key)
			}
		} else if old, found := m.Delete(key); found != had || found && old != -key {
			t.Fatalf("step %d: Delete(%d) = %d, %v", step, key, old, found)
		} else if had {
			model = slices.Delete(model, i, i+1)
		}
		if step%50 == 0 {
			checkWalk(t, &m, model, key, number(random.IntN(keys)))
		}
	}
}

func checkWalk(t *testing.T, m *Map[number, number], model []number, from, to number) {
	t.Helper()
	want := slices.DeleteFunc(slices.Clone(model), func(n number) bool { return n < min(from, to) || n > max(from, to) })
	if from > to {
		slices.Reverse(want)
	}
	var got []number
	m.Walk(from, to, func(key, _ number) bool {
		got = append(got, key)
		return true
	})
	if !slices.Equal(got, want) || m.Len() != len(model) {
		t.Fatalf("Walk(%d, %d) = %v, want %v", from, to, got, want)
	}
	for rank, want := range model {
		if key, _ := m.At(rank); key != want {
			t.Fatalf("At(%d) = %d, want %d", rank, key, want)
		}
	}
}
