// Package hash is the value behind the H* commands.
//
// A small hash is a slice that is searched from the front, in the order that
// Redis's listpack shows. Past the limits it becomes a dict, and stays one.
// Deadlines of fields are kept apart, so that a hash without any pays nothing.
package hash

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/deadline"
	"github.com/kvplay/kvplay/engine/internal/ds/dict"
)

// Hash maps fields to values. Its zero value is empty and ready to use. Len,
// Get and Deadline take nil as an empty hash, which is what a missing key is.
type Hash struct {
	small     []pair
	large     *dict.Dict[string]
	deadlines *deadline.Queue // nil until a command on field expiry first asks
	text      int64           // bytes in fields, values and the names of deadlines
}

type pair struct {
	field, value string
}

// Estimates of memory beyond the text itself.
const (
	baseBytes     = 24
	smallBytes    = 16
	largeBytes    = 32
	deadlineBytes = 32
)

// Type is ds.Hash.
func (h *Hash) Type() ds.Type { return ds.Hash }

// Len counts the fields.
func (h *Hash) Len() int {
	switch {
	case h == nil:
		return 0
	case h.large != nil:
		return h.large.Len()
	}
	return len(h.small)
}

// Bytes estimates memory.
func (h *Hash) Bytes() int64 {
	bytes := baseBytes + h.text + int64(len(h.small))*smallBytes
	if h.large != nil {
		bytes += int64(h.large.Len()+2) * largeBytes
	}
	if h.deadlines != nil {
		bytes += int64(h.deadlines.Len()+2) * deadlineBytes
	}
	return bytes
}

// Encoding is what OBJECT ENCODING reports.
func (h *Hash) Encoding() string {
	switch {
	case h.large != nil:
		return "hashtable"
	case h.deadlines != nil:
		return "listpackex"
	}
	return "listpack"
}

// Get returns the value of a field.
func (h *Hash) Get(field string) (value string, ok bool) {
	if h == nil {
		return "", false
	}
	position := h.find(field)
	if position < 0 {
		return "", false
	}
	_, value = h.At(position)
	return value, true
}

// At returns a field by position, from 0 to Len-1, for sampling and for windows.
// While the hash is small, that is the order of Each.
func (h *Hash) At(position int) (field, value string) {
	if h.large != nil {
		entry := h.large.At(position)
		return entry.Key, entry.Value
	}
	return h.small[position].field, h.small[position].value
}

// Each visits the fields in the order that HGETALL shows, until visit returns false.
func (h *Hash) Each(visit func(field, value string) bool) {
	if h.large != nil {
		h.large.Each(func(entry *dict.Entry[string]) bool { return visit(entry.Key, entry.Value) })
	}
	for _, p := range h.small {
		if !visit(p.field, p.value) {
			return
		}
	}
}

// Scan visits one page of fields and returns the next cursor. A small hash is one page.
func (h *Hash) Scan(cursor uint64, count int64, visit func(field, value string)) uint64 {
	if h.large != nil {
		return h.large.Scan(cursor, count, func(entry *dict.Entry[string]) { visit(entry.Key, entry.Value) })
	}
	for _, p := range h.small {
		visit(p.field, p.value)
	}
	return 0
}

// Expect picks the encoding for a command that is about to set these fields and
// values. Like Redis, it counts a field that is named twice as two.
func (h *Hash) Expect(fieldsAndValues []string, limits *ds.Limits) {
	if h.large != nil {
		return
	}
	fits := int64(len(fieldsAndValues)/2) <= limits.HashMaxListpackEntries
	for _, s := range fieldsAndValues {
		fits = fits && int64(len(s)) <= limits.HashMaxListpackValue
	}
	if !fits {
		h.enlarge()
	} else if h.small == nil {
		h.small = make([]pair, 0, len(fieldsAndValues)/2)
	}
}

// Set stores a value as HSET does, which drops the field's deadline. It reports whether the field is new.
func (h *Hash) Set(field, value string, limits *ds.Limits) (added bool) {
	h.Persist(field)
	return h.Update(field, value, limits)
}

// Update is Set that keeps the deadline, as HINCRBY does.
func (h *Hash) Update(field, value string, limits *ds.Limits) (added bool) {
	added = h.put(own(field, value))
	if h.isOutgrown(field, value, limits) {
		h.enlarge()
	}
	return added
}

// Keep is Set that makes no copy of the value.
func (h *Hash) Keep(field, value string, limits *ds.Limits) {
	h.Persist(field)
	h.put(strings.Clone(field), value)
	if h.isOutgrown(field, value, limits) {
		h.enlarge()
	}
}

// isOutgrown reports whether a small hash must become a large one, now that it has this pair.
func (h *Hash) isOutgrown(field, value string, limits *ds.Limits) bool {
	return h.large == nil && (int64(len(h.small)) > limits.HashMaxListpackEntries ||
		int64(max(len(field), len(value))) > limits.HashMaxListpackValue)
}

// Delete removes a field and reports whether it was there.
func (h *Hash) Delete(field string) bool {
	position := h.find(field)
	if position < 0 {
		return false
	}
	_, value := h.At(position)
	h.text -= int64(len(field) + len(value))
	h.dropDeadline(field)
	if h.large != nil {
		h.large.DeleteAt(position)
		return true
	}
	last := len(h.small) - 1
	h.move(position, last)
	h.small[last] = pair{}
	h.small = h.small[:last]
	if last*4 < cap(h.small) {
		h.small = append([]pair(nil), h.small...)
	}
	return true
}

func (h *Hash) find(field string) int {
	if h.large != nil {
		return h.large.Find(field)
	}
	last := len(field) - 1
	for i := range h.small {
		// Fields tend to differ at the end, and a whole comparison is a call.
		if f := h.small[i].field; len(f) == len(field) && (last < 0 || f[last] == field[last]) && f == field {
			return i
		}
	}
	return -1
}

func (h *Hash) put(field, value string) (added bool) {
	var old string
	if h.large != nil {
		var position int
		position, added = h.large.Insert(field)
		entry := h.large.At(position)
		old, entry.Key, entry.Value = entry.Value, field, value
		h.large.Saved.Change(position)
	} else if position := h.find(field); position >= 0 {
		old, h.small[position] = h.small[position].value, pair{field, value}
	} else {
		added, h.small = true, append(h.small, pair{field, value})
	}
	if added {
		h.text += int64(len(field))
	}
	h.text += int64(len(value) - len(old))
	return added
}

// own copies a field and its value into one allocation.
func own(field, value string) (string, string) {
	if field == "" || value == "" { // joining would not copy
		return strings.Clone(field), strings.Clone(value)
	}
	both := field + value
	return both[:len(field)], both[len(field):]
}

// move takes a pair of a small hash to another position, and shifts those between.
func (h *Hash) move(from, to int) {
	p := h.small[from]
	if from < to {
		copy(h.small[from:], h.small[from+1:to+1])
	} else {
		copy(h.small[to+1:], h.small[to:from])
	}
	h.small[to] = p
}

func (h *Hash) enlarge() {
	h.large = new(dict.Dict[string])
	h.large.Reserve(len(h.small))
	for _, p := range h.small {
		position, _ := h.large.Insert(p.field)
		h.large.At(position).Value = p.value
	}
	h.small = nil
}
