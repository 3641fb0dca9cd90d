package hash

import (
	"math"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/deadline"
)

// Clone returns an independent copy.
func (h *Hash) Clone() ds.Value {
	clone := &Hash{small: append([]pair(nil), h.small...), text: h.text}
	if h.large != nil {
		clone.large = new(h.large.Clone())
	}
	if h.deadlines != nil {
		clone.deadlines = new(h.deadlines.Clone())
	}
	return clone
}

// Save writes the fields by position, and then their deadlines.
func (h *Hash) Save(w *codec.Writer) {
	w.Bool(h.large != nil)
	w.Count(h.Len())
	var saved *codec.Runs
	if h.large != nil {
		saved = &h.large.Saved
	}
	w.Runs(saved, h.Len(), func(from, to int) {
		var last pair
		for position := from; position < to; position++ {
			field, value := h.At(position)
			w.Delta(&last.field, field)
			w.Delta(&last.value, value)
		}
	})
	w.Bool(h.deadlines != nil)
	if h.deadlines != nil {
		h.deadlines.Save(w)
	}
}

// Load reads what Save wrote. It builds a dict even for a small hash, whose
// limits can be set high enough to make checking for repeats quadratic.
func Load(r *codec.Reader) ds.Value {
	h, isLarge := new(Hash), r.Bool()
	h.enlarge()
	var last pair
	for n := r.Count(); n > 0 && r.Holds(h.loadedBytes(isLarge)); n-- {
		r.Require(h.put(own(r.Delta(&last.field), r.Delta(&last.value))), "a field comes twice")
	}
	if r.Bool() {
		h.AllowDeadlines()
		deadline.Load(r, func(field string, at int64) {
			r.Require(h.find(field) >= 0, "a deadline has no field")
			h.putDeadline(field, at)
			r.Holds(h.loadedBytes(isLarge))
		})
	}
	if !isLarge {
		h.shrink()
		r.Require(h.isInOrder(), "fields are out of order")
	}
	return h
}

// loadedBytes is what Bytes will be once Load is done with its dict.
func (h *Hash) loadedBytes(isLarge bool) int64 {
	if isLarge {
		return h.Bytes()
	}
	return h.Bytes() - int64(h.Len()+2)*(largeBytes-smallBytes)
}

func (h *Hash) shrink() {
	h.small = make([]pair, h.Len())
	for i := range h.small {
		h.small[i].field, h.small[i].value = h.At(i)
	}
	h.large = nil
}

func (h *Hash) isInOrder() bool {
	var previous int64
	for _, p := range h.small {
		at, ok := h.Deadline(p.field)
		if ok && at == math.MaxInt64 {
			return false
		}
		if !ok {
			at = math.MaxInt64
		}
		if at < previous {
			return false
		}
		previous = at
	}
	return true
}
