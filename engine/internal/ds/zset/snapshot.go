package zset

import (
	"math"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
)

// Clone returns an independent copy.
func (z *ZSet) Clone() ds.Value {
	clone := *z
	clone.members, clone.nodes = z.members.Clone(), append([]node(nil), z.nodes...)
	return &clone
}

// Save writes the entries by position, which a new score does not change.
func (z *ZSet) Save(w *codec.Writer) {
	w.Bool(z.skiplist)
	w.Count(z.Len())
	w.Runs(&z.members.Saved, z.Len(), func(from, to int) {
		previous := ""
		for position := from; position < to; position++ {
			e := z.entry(link(position + 1))
			w.Delta(&previous, e.Member)
			w.Float(e.Score)
		}
	})
}

var unlimited = ds.Limits{ZSetMaxListpackEntries: math.MaxInt64, ZSetMaxListpackValue: math.MaxInt64}

// Load reads what Save wrote.
func Load(r *codec.Reader) ds.Value {
	z, previous := New(), ""
	z.skiplist = r.Bool()
	for n := r.Count(); n > 0 && r.Holds(z.Bytes()); n-- {
		member, score := r.Delta(&previous), r.Float()
		r.Require(!math.IsNaN(score) && z.Set(member, score, &unlimited), "a sorted set's members are not valid")
	}
	return z
}
