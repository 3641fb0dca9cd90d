package keyspace

import (
	"strings"
	"unsafe"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/dict"
	"github.com/kvplay/kvplay/engine/internal/num"
)

// form is how a record holds its value. The numbers are stored in snapshots.
type form uint8

const (
	formEmbedded form = iota // text, short enough for Redis to call it embstr
	formRaw                  // text
	formInt                  // the payload's n
	formValue                // a ds.Value, with n the bytes charged for it
	formCount
)

// record is what a key holds. Plain strings and integers need no ds.Value, so
// SET allocates once and INCR not at all.
type record struct {
	payload
	touched        uint32 // Unix seconds
	frequency      uint8
	form           form
	volatile       bool // it is in deadlines
	volatileFields bool // it is in fieldDeadlines
}

// payload is a text, an integer or a ds.Value, in two words. The form says which.
type payload struct {
	data unsafe.Pointer
	n    int64
}

func textPayload(s string) payload {
	return payload{unsafe.Pointer(unsafe.StringData(s)), int64(len(s))}
}

// A box holds a value, and the length that it had when it was last accounted for.
type box struct {
	ds.Value
	length int
}

func valuePayload(v ds.Value) payload { return payload{data: unsafe.Pointer(&box{v, v.Len()})} }

func (p payload) box() *box { return (*box)(p.data) }

func (p payload) text() string { return unsafe.String((*byte)(p.data), p.n) }

// value returns nil unless the form is formValue.
func (r *record) value() ds.Value {
	if r.form != formValue {
		return nil
	}
	return r.box().Value
}

// unshare gives a copy of a record a value of its own, if that can be edited in place.
func (r *record) unshare() {
	if r.form == formValue {
		r.data = valuePayload(r.value().Clone()).data
	}
}

type entry = dict.Entry[record]

const (
	// KeyOverhead estimates what a key costs beyond its name and value.
	KeyOverhead = 48
	// maxEmbedded is the most bytes of name and value that Redis keeps in one cache line.
	maxEmbedded = 41
)

// Item is a look at one key, which may be missing. It is good until the next
// look-up or change in its database, since a look-up can expire a key.
type Item struct {
	e *entry
}

// Exists reports whether the key is there. Only Type may be asked of one that is not.
func (it Item) Exists() bool { return it.e != nil }

// Key returns the name.
func (it Item) Key() string { return it.e.Key }

// Type returns ds.None for a missing key.
func (it Item) Type() ds.Type {
	if it.e == nil {
		return ds.None
	}
	if it.e.Value.form != formValue {
		return ds.String
	}
	return it.e.Value.value().Type()
}

// Value returns the collection, or nil for a string.
func (it Item) Value() ds.Value {
	if it.Type() == ds.String {
		return nil
	}
	return it.e.Value.value()
}

// Text returns a string's value.
func (it Item) Text() string {
	if it.e.Value.form == formValue {
		return strings.Clone(it.View())
	}
	return it.View()
}

// View is Text without a copy, for reading part of a large string. The bytes may
// change with the key, so clone any that go into a reply.
func (it Item) View() string {
	switch r := &it.e.Value; r.form {
	case formInt:
		return num.Format(r.n)
	case formValue:
		return r.value().(*buffer).view()
	default:
		return r.text()
	}
}

// Int returns a string's value as an integer, if it spells one.
func (it Item) Int() (int64, bool) {
	if it.e.Value.form == formInt {
		return it.e.Value.n, true
	}
	return num.Int(it.View())
}

// Encoding is what OBJECT ENCODING reports.
func (it Item) Encoding() string {
	if it.e.Value.form == formValue {
		return it.e.Value.value().Encoding()
	}
	return [...]string{formEmbedded: "embstr", formRaw: "raw", formInt: "int"}[it.e.Value.form]
}

// Bytes estimates the memory of the key and its value.
func (it Item) Bytes() int64 {
	bytes := KeyOverhead + int64(len(it.e.Key))
	if it.e.Value.form != formInt {
		bytes += it.e.Value.n
	}
	return bytes
}
