package array

import (
	"maps"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/dstest"
)

var limits = &ds.DefaultLimits

func TestArrayAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	regions := []uint64{0, 4050, 1 << 40, MaxIndex - 120}
	a, model := New(limits), map[uint64]string{}
	for step := range 3000 {
		from, n := regions[random.IntN(len(regions))]+random.Uint64N(100), 1+random.Uint64N(20)
		if random.IntN(3) == 0 {
			var values []string
			for i := range n {
				model[from+i] = strconv.Itoa(random.IntN(1000))
				values = append(values, model[from+i])
			}
			a.Set(from, values, limits)
		} else {
			a.DeleteRange(from+n, from, limits)
			maps.DeleteFunc(model, func(index uint64, _ string) bool { return from <= index && index <= from+n })
		}
		got := map[uint64]string{}
		a.Walk(MaxIndex, 0, func(index uint64, value string) bool {
			got[index] = value
			return true
		})
		dense, sparse := a.Usage()
		if !maps.Equal(got, model) || int(dense.Elements+sparse.Elements) != len(model) {
			t.Fatalf("step %d: the array holds %v in %v and %v, want %v", step, got, dense, sparse, model)
		}
		if step%20 == 0 {
			a = dstest.Restored(t, a, Load)
		}
	}
}

func TestDamagedSnapshotsAreRefusedOrWork(t *testing.T) {
	a := New(limits)
	a.Set(4090, make([]string, 20), limits)
	a.Set(MaxIndex, []string{"last"}, limits)
	dstest.Damage(t, a, Load, func(a *Array) {
		a.Set(4080, make([]string, 40), limits)
		a.DeleteRange(4100, 5000, limits)
	})
}
