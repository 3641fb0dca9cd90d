package array

import (
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
)

// The bounds of array-slice-size.
const (
	minSliceSize = 256
	maxSliceSize = 65536
)

// Clone returns an independent copy.
func (a *Array) Clone() ds.Value { return ds.Reload(a, Load) }

// Save writes the elements, and then the shape of each slice.
func (a *Array) Save(w *codec.Writer) {
	w.Uint(a.Next)
	w.Uint(a.layout.sliceSize)
	w.Count(a.Len())
	lowest, _, _ := a.elements.First()
	a.elements.Save(w, func(before key, last string, k key, value string) {
		if k != lowest {
			k -= before + 1
		}
		w.Uint(uint64(k))
		w.Delta(&last, value)
	})
	w.Uint(a.layout.blockSlots)
	a.layout.slices.Save(w, func(_ key, _ *slice, _ key, s *slice) {
		w.Bool(s.dense)
		w.Uint(s.size)
		w.Uint(s.offset)
	})
}

// Load reads what Save wrote.
func Load(r *codec.Reader) ds.Value {
	a := &Array{Next: r.Uint(), layout: layout{sliceSize: r.Uint()}}
	size := a.layout.sliceSize
	r.Require(minSliceSize <= size && size <= maxSliceSize && size == powerOfTwo(size), "an array's slices have an impossible size")
	var value string
	for n := r.Count(); n > 0 && r.Holds(a.Bytes()); n-- {
		free := a.Span()
		index := free + r.Uint()
		r.Require(free <= index && index <= MaxIndex, "an array index is out of range")
		a.elements.Set(key(index), r.Delta(&value))
		a.text += int64(len(value))
		a.layout.slice(index).count++
	}
	a.layout.blockSlots = r.Uint()
	a.layout.slices.Each(func(_ key, s *slice) {
		s.dense, s.size, s.offset = r.Bool(), uint64(r.Below(int(size)+1)), uint64(r.Below(int(size)))
		r.Require(s.count <= s.size && s.offset+s.size <= size, "an array's slice has an impossible shape")
	})
	return a
}
