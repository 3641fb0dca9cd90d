package order

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestWindowAgreesWithAWholeSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := range 300 {
		items := make([]int, n)
		for i := range items {
			items[i] = random.IntN(1 + n%50)
		}
		want, from := slices.Sorted(slices.Values(items)), random.IntN(n+1)
		to := from + random.IntN(n-from+1)
		if Window(items, from, to, cmp.Compare); !slices.Equal(items[from:to], want[from:to]) {
			t.Fatalf("%d to %d of %d: got %v, want %v", from, to, n, items[from:to], want[from:to])
		}
	}
}
