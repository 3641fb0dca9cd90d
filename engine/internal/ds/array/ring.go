package array

import (
	"slices"

	"github.com/kvplay/kvplay/engine/internal/ds"
)

// Latest returns the index that was inserted at last, or else the highest. The array must not be empty.
func (a *Array) Latest() uint64 { return a.Before(a.Next) }

// Before steps back from an index, taking the array as a ring.
func (a *Array) Before(index uint64) uint64 {
	if index == 0 {
		index = a.Span()
	}
	return index - 1
}

// FitRing prepares for writing to a ring of some size. If the array is longer,
// or is shorter and has wrapped round, it starts again from index 0 with the
// latest elements that fit, as far back as the first gap.
func (a *Array) FitRing(size uint64, limits *ds.Limits) {
	span := a.Span()
	if wrapped := 0 < a.Next && a.Next < span; size == span || size > span && !wrapped {
		return
	}
	var kept []string
	for index := a.Latest() % span; uint64(len(kept)) < min(size, span); index = a.Before(index) {
		value, ok := a.Get(index)
		if !ok {
			break
		}
		kept = append(kept, value)
	}
	slices.Reverse(kept)
	*a = *New(limits)
	a.Set(0, kept, limits)
	a.Next = uint64(len(kept))
}
