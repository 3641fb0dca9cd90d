package zset

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
)

// weigh checks the sizes and balance under a node, and returns its size plus one.
func weigh(t *testing.T, z *ZSet, at link) int32 {
	if at == 0 {
		return z.nodes[0].size + 1
	}
	n := z.nodes[at]
	low, high := weigh(t, z, n.child[0]), weigh(t, z, n.child[1])
	if n.size != low+high-1 || max(low, high) > maxSkew*min(low, high) {
		t.Fatalf("a node of size %d has children that weigh %d and %d", n.size, low, high)
	}
	return low + high
}

func TestAgreesWithASortedSlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	z, model := New(), []Entry(nil)
	for step := range 12_000 {
		e := Entry{strconv.Itoa(random.IntN(300)), float64(random.IntN(20))}
		before := len(model)
		model = slices.DeleteFunc(model, func(old Entry) bool { return old.Member == e.Member })
		had, shrinking := len(model) < before, step/2000%2 == 1
		if (random.IntN(20) > 0) == shrinking {
			if z.Remove(e.Member) != had || z.Rank(e.Member) != -1 {
				t.Fatalf("step %d: removing %v, which was there: %v", step, e, had)
			}
		} else {
			rank, _ := slices.BinarySearchFunc(model, e, func(a, b Entry) int {
				return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(a.Member, b.Member))
			})
			model = slices.Insert(model, rank, e)
			if z.Set(e.Member, e.Score, &ds.DefaultLimits) == had || z.Rank(e.Member) != rank {
				t.Fatalf("step %d: %v has rank %d, want %d", step, e, z.Rank(e.Member), rank)
			}
		}
		weigh(t, z, z.root)
		skip := random.IntN(len(model) + 1)
		up, down := z.Seek(skip, false), z.Seek(skip, true)
		for i := skip; i < len(model); i++ {
			if a, b := up.Next(), down.Next(); a != model[i] || b != model[len(model)-1-i] {
				t.Fatalf("step %d: entry %d from each end is %v and %v", step, i, a, b)
			}
		}
		want, _ := slices.BinarySearchFunc(model, e.Score, func(a Entry, score float64) int { return cmp.Compare(a.Score, score) })
		if got := z.Search(func(a Entry) bool { return a.Score < e.Score }); got != want {
			t.Fatalf("step %d: score %v starts at %d, want %d", step, e.Score, got, want)
		}
		if step%500 == 0 {
			var w codec.Writer
			z.Clone().Save(&w)
			z = Load(codec.NewReader(w.Bytes())).(*ZSet)
		}
	}
}

func TestStaysBalancedAsAQueue(t *testing.T) {
	z := New()
	for i := range 50_000 {
		if z.Set(strconv.Itoa(i), float64(i), &ds.DefaultLimits); i%3 == 0 {
			z.Remove(z.At(0).Member)
		}
	}
	if got := weigh(t, z, z.root) - 1; int(got) != z.Len() {
		t.Errorf("the tree has %d of %d members", got, z.Len())
	}
}
