package sketch

import (
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/payload"
	"github.com/kvplay/kvplay/engine/internal/rdb"
	"github.com/kvplay/kvplay/engine/internal/valuetype"
)

// Traits are those of a probabilistic type.
func Traits(id ds.Type, name string, load ds.Loader) ds.Traits {
	return ds.Traits{ID: id, Name: name, KeepsEmpty: true, NoCopy: true, Load: load}
}

// Descriptor has the parts of a valuetype.Descriptor that most of the types share.
type Descriptor struct{}

// Rewrite restores a payload, since the items that made the value are gone.
func (Descriptor) Rewrite(w *valuetype.Rewriter, it keyspace.Item) { payload.Rewrite(w, it) }

// Footprint is the value's own size, which follows Redis's.
func (Descriptor) Footprint(it keyspace.Item) int64 { return it.Value().Bytes() }

// Digest states all that a payload holds.
func (Descriptor) Digest(it keyspace.Item, fact func(...string)) {
	w := rdb.Writer{Uncompressed: true}
	valuetype.Of(it.Type()).Dump(&w, it)
	fact(codec.AsString(w.Bytes()))
}
