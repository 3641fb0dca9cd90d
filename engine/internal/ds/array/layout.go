package array

// Redis cuts an array into slices of equal span. One with few elements is a
// sparse list of them; a fuller one is a dense window that doubles as needed.
// ARINFO shows all that, so the layout follows the shapes without holding data.

import (
	"cmp"
	"math/bits"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/ordered"
)

const (
	firstSparse  = 4
	minDense     = 8
	blockSlices  = 2048 // past one block, the directory of slices gains a second level
	minDirectory = 4    // of blocks
)

type layout struct {
	sliceSize  uint64
	slices     ordered.Map[key, *slice] // by index over sliceSize
	blocks     uint64                   // in use
	blockSlots uint64                   // or 0 while the directory has one level
}

type slice struct {
	count, size uint64 // elements, and room for them
	dense       bool
	offset      uint64 // of a dense window in its slice
}

// Shape is how Redis would hold an array.
type Shape struct {
	SliceSize, Slices uint64
	Directory, Blocks uint64 // its slots, and the blocks in use if it has two levels
}

// Usage sums the slices of one kind.
type Usage struct {
	Slices, Room, Elements uint64
}

// Shape describes an array that is not empty.
func (a *Array) Shape() Shape {
	l := &a.layout
	shape := Shape{SliceSize: l.sliceSize, Slices: uint64(l.slices.Len()), Directory: l.blockSlots, Blocks: l.blocks}
	if l.blockSlots == 0 {
		shape.Directory, shape.Blocks = powerOfTwo((a.Span()-1)/l.sliceSize+1), 0
	}
	return shape
}

// Usage looks at every slice.
func (a *Array) Usage() (dense, sparse Usage) {
	a.layout.slices.Each(func(_ key, s *slice) {
		u := &sparse
		if s.dense {
			u = &dense
		}
		*u = Usage{u.Slices + 1, u.Room + s.size, u.Elements + s.count}
	})
	return dense, sparse
}

func powerOfTwo(atLeast uint64) uint64 { return 1 << bits.Len64(atLeast-1) }

// expect makes a slice dense if setting the indexes from first to last, which
// are all in it, would overfill it. Redis decides that before it sets any.
func (a *Array) expect(first, last uint64, limits *ds.Limits) {
	l := &a.layout
	s := l.slice(first)
	if s.dense {
		return
	}
	start := first - first%l.sliceSize
	low, high, count := first, first, last-first+1
	seen := false
	a.Walk(start, start+(l.sliceSize-1), func(index uint64, _ string) bool {
		if high = index; !seen {
			low, seen = index, true
		}
		if index < first || index > last {
			count++
		}
		return true
	})
	if count > uint64(limits.ArraySparseKMax) {
		s.dense, s.size = true, powerOfTwo(max(high-low+1, minDense))
		s.offset = min(low-start, l.sliceSize-s.size)
	}
}

// place records an element that was just added.
func (l *layout) place(index uint64, limits *ds.Limits) {
	s := l.slice(index)
	if s.count++; s.dense {
		s.cover(index%l.sliceSize, l.sliceSize)
	} else if s.count > s.size {
		s.size = min(cmp.Or(s.size*2, firstSparse), uint64(limits.ArraySparseKMax))
	}
}

// cover widens a dense window, toward a place outside it.
func (s *slice) cover(place, sliceSize uint64) {
	switch end := s.offset + s.size; {
	case place >= end:
		s.size = powerOfTwo(place - s.offset + 1)
		s.offset = min(s.offset, sliceSize-s.size)
	case place < s.offset:
		s.size = powerOfTwo(end - place)
		s.offset = end - min(s.size, end)
	}
}

// slice returns the slice of an index to edit, made empty if it is new.
func (l *layout) slice(index uint64) *slice {
	id := key(index / l.sliceSize)
	s, ok := l.slices.Get(id)
	if ok {
		l.slices.Change(id)
		return s
	}
	if !l.hasBlock(id) {
		l.blocks++
	}
	if id >= blockSlices || l.blockSlots > 0 {
		l.blockSlots = max(l.blockSlots, minDirectory, powerOfTwo(l.blocks))
	}
	s = new(slice)
	l.slices.Set(id, s)
	return s
}

// vacate records that an element is gone.
func (l *layout) vacate(index uint64, limits *ds.Limits) {
	s, few := l.slice(index), uint64(limits.ArraySparseKMin)
	switch s.count--; {
	case s.count == 0:
		id := key(index / l.sliceSize)
		if l.slices.Delete(id); !l.hasBlock(id) {
			l.blocks--
		}
	case s.dense && limits.ArraySparseKMax > 0 && s.count <= few && s.size > minDense && s.size >= 4*few:
		*s = slice{count: s.count, size: few}
	}
}

func (l *layout) hasBlock(id key) bool {
	other, _, ok := l.slices.Ceiling(id - id%blockSlices)
	return ok && other/blockSlices == id/blockSlices
}
