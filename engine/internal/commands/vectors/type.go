package vectors

import (
	"strconv"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/vset"
	"github.com/kvplay/kvplay/engine/internal/footprint"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/internal/payload"
	"github.com/kvplay/kvplay/engine/internal/valuetype"
)

const typeName = "vectorset"

// descriptor is the valuetype.Descriptor of vector sets.
type descriptor struct{}

func setOf(it keyspace.Item) *vset.Set { return it.Value().(*vset.Set) }

func (descriptor) Traits() ds.Traits {
	return ds.Traits{ID: vset.Type, Name: typeName, NoCopy: true, Load: vset.Load}
}

func (descriptor) Basics() valuetype.Basics {
	return valuetype.Basics{Read: "VRANGE $1 - + 100", Measure: "VCARD $1", Add: "VADD"}
}

// Rewrite can't use VADD: a set no longer has the vectors that it was given, and would round anew what VEMB gives back.
func (descriptor) Rewrite(w *valuetype.Rewriter, it keyspace.Item) { payload.Rewrite(w, it) }

func (descriptor) Footprint(it keyspace.Item) int64 {
	const setBytes, nodeBytes, linkBytes = 1784, 384, 8
	s := setOf(it)
	links := linkBytes*s.Graph.Capacity(0) + linkBytes*s.Graph.M/3
	texts := footprint.Total(s.Len(), func(rank int) int {
		e := s.Element(s.At(rank))
		return len(e.Name) + len(e.Attributes)
	})
	return setBytes + s.Reduction.MatrixBytes() + int64(s.Len())*int64(nodeBytes+s.Graph.CodeBytes()+links) + texts
}

// Digest leaves out the links, which depend on the order of edits.
func (descriptor) Digest(it keyspace.Item, fact func(...string)) {
	s := setOf(it)
	g := s.Graph
	fact(quantizationNames[g.Quantization], num.Format(g.Dim), num.Format(g.M), num.Format(s.Reduction.From))
	for _, n := range s.Nodes() {
		e, v := s.Element(n), g.Vector(n)
		fact(e.Name, e.Attributes, string(g.Codes(v)), strconv.FormatUint(scalesOf(v), 10))
	}
}
