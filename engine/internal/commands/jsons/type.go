package jsons

import (
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/json"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/payload"
	"github.com/kvplay/kvplay/engine/internal/rdb"
	"github.com/kvplay/kvplay/engine/internal/valuetype"
)

// descriptor is the valuetype.Descriptor of JSON documents.
type descriptor struct{}

const typeName = "ReJSON-RL"

// The versions of Redis's format on disk: a document's text, and since 8.8, its CBOR.
const textVersion, cborVersion = 3, 4

func rootOf(it keyspace.Item) json.Value { return it.Value().(*json.Document).Root() }

func (descriptor) Traits() ds.Traits {
	return ds.Traits{ID: json.Type, Name: typeName, Events: 'd', Load: json.Load}
}

func (descriptor) Basics() valuetype.Basics {
	return valuetype.Basics{Categories: "json", Read: "JSON.GET $1", Measure: "JSON.TYPE $1", Add: "JSON.SET"}
}

func (descriptor) Dump(w *rdb.Writer, it keyspace.Item) {
	m := w.Module(typeName, cborVersion)
	m.Text(rootOf(it).CBOR())
	m.End()
}

func (descriptor) Restore(r *rdb.Reader) ds.Value {
	m, ok := r.Module(typeName)
	if !ok {
		return nil
	}
	var root json.Value
	switch data := m.Text(); m.Version {
	case cborVersion:
		root, ok = json.ParseCBOR(data, r.Spend)
	case textVersion:
		if ok = utf8.ValidString(data) && r.Spend(json.MostBytes(data)); ok {
			var err error
			root, err = json.Parse(data)
			ok = err == nil
		}
	default:
		ok = false
	}
	if m.End(); !r.Require(ok) {
		return nil
	}
	return json.NewDocument(root)
}

// Rewrite uses RESTORE for the few documents that no text would bring back: Redis misreads some numbers of 17 digits, and FPHA rounds others.
func (descriptor) Rewrite(w *valuetype.Rewriter, it keyspace.Item) {
	root := rootOf(it)
	text := json.Format{Exact: true}.Print(root, math.MaxInt)
	if read, err := json.Parse(text); err == nil && json.Equal(read, root, json.Alike) && read.String() == root.String() {
		w.Write("JSON.SET", it.Key(), "$", text)
	} else {
		payload.Rewrite(w, it)
	}
}

func (descriptor) Footprint(it keyspace.Item) int64 { return rootOf(it).Footprint() }

// Digest leaves out the order of members, which depends on how an object was made.
func (descriptor) Digest(it keyspace.Item, fact func(...string)) { digest(rootOf(it), nil, fact) }

func digest(v json.Value, at []string, fact func(...string)) {
	if v.Len() == 0 {
		fact(append(at, v.String())...)
	}
	for i, item := range v.All() {
		step := "[" + strconv.Itoa(i)
		if v.Kind() == json.Object {
			step = "." + v.Key(i)
		}
		digest(item, append(at, step), fact)
	}
}
