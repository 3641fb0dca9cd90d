// Package ordered is a sorted map for keys that mostly arrive in order, such as
// stream IDs and array indexes.
//
// Entries sit in sorted chunks, and a look-up is two binary searches. An edit
// shifts one chunk, and the short list of chunks when one is split or emptied.
package ordered

import (
	"slices"

	"github.com/kvplay/kvplay/engine/internal/codec"
)

const chunkSize = 128

// Key is a type that knows its own order.
type Key[K any] interface {
	// Compare returns a negative number, 0 or a positive number, as cmp.Compare does.
	Compare(K) int
}

// Map is a sorted map. Its zero value is empty and ready to use.
type Map[K Key[K], V any] struct {
	chunks [][]entry[K, V] // none is empty
	count  int
	saved  codec.Runs // one for each of the first chunks
}

type entry[K, V any] struct {
	key   K
	value V
}

// Len counts the entries.
func (m *Map[K, V]) Len() int { return m.count }

// Get returns the value of a key.
func (m *Map[K, V]) Get(key K) (value V, ok bool) {
	if c, i, found := m.seek(key); found {
		return m.chunks[c][i].value, true
	}
	return value, false
}

// Set stores a value, and returns the one that it replaces.
func (m *Map[K, V]) Set(key K, value V) (old V, replaced bool) {
	c, i, found := m.seek(key)
	m.change(c)
	if found {
		old, m.chunks[c][i].value = m.chunks[c][i].value, value
		return old, true
	}
	switch last := len(m.chunks) - 1; {
	case c > last && last >= 0 && len(m.chunks[last]) < chunkSize:
		c, i = last, len(m.chunks[last])
		m.change(c)
	case c > last:
		m.chunks = append(m.chunks, nil)
	case len(m.chunks[c]) == chunkSize:
		const half = chunkSize / 2
		if c < len(m.saved) {
			m.saved = slices.Insert(m.saved, c, codec.Run{})
		}
		m.chunks = slices.Insert(m.chunks, c+1, slices.Clone(m.chunks[c][half:]))
		if m.chunks[c] = slices.Delete(m.chunks[c], half, chunkSize); i > half {
			c, i = c+1, i-half
		}
	}
	m.chunks[c] = slices.Insert(m.chunks[c], i, entry[K, V]{key, value})
	m.count++
	return old, false
}

// Delete removes a key, and returns its value.
func (m *Map[K, V]) Delete(key K) (old V, found bool) {
	c, i, found := m.seek(key)
	if !found {
		return old, false
	}
	old = m.chunks[c][i].value
	m.chunks[c] = slices.Delete(m.chunks[c], i, i+1)
	m.count--
	if m.change(c); len(m.chunks[c]) == 0 && c < len(m.saved) {
		m.saved = slices.Delete(m.saved, c, c+1)
	}
	switch chunk := m.chunks[c]; {
	case len(chunk) == 0 && c == 0: // queues drain from the front, which then shifts nothing
		m.chunks[0], m.chunks = nil, m.chunks[1:]
	case len(chunk) == 0:
		m.chunks = slices.Delete(m.chunks, c, c+1)
	case len(chunk)*4 < cap(chunk):
		m.chunks[c] = slices.Clone(chunk)
	}
	return old, true
}

// Change says that what a key's value points to has changed.
func (m *Map[K, V]) Change(key K) {
	if m.saved != nil {
		c, _, _ := m.seek(key)
		m.change(c)
	}
}

// change takes in the next chunk, whose first entry may be written as its difference from this one's last.
func (m *Map[K, V]) change(c int) {
	for i := c; i < min(c+2, len(m.saved)); i++ {
		m.saved[i].Change()
	}
}

// Save writes the entries in order through save, which is also given the entry before, or zeros.
func (m *Map[K, V]) Save(w *codec.Writer, save func(lastKey K, last V, key K, value V)) {
	var last entry[K, V]
	for c, chunk := range m.chunks {
		if c == len(m.saved) {
			m.saved = append(m.saved, codec.Run{})
		}
		w.Run(&m.saved[c], func() {
			for _, e := range chunk {
				save(last.key, last.value, e.key, e.value)
				last = e
			}
		})
		last = chunk[len(chunk)-1]
	}
}

// First returns the entry with the lowest key.
func (m *Map[K, V]) First() (key K, value V, ok bool) { return m.at(0, 0) }

// Last returns the entry with the highest key.
func (m *Map[K, V]) Last() (key K, value V, ok bool) { return m.at(m.before(len(m.chunks), 0)) }

// Ceiling returns the first entry at or after a key.
func (m *Map[K, V]) Ceiling(from K) (key K, value V, ok bool) {
	c, i, _ := m.seek(from)
	return m.at(c, i)
}

// Floor returns the last entry at or before a key.
func (m *Map[K, V]) Floor(from K) (key K, value V, ok bool) { return m.at(m.seekBack(from)) }

// At returns an entry by rank, from 0 to Len-1. It counts through the chunks.
func (m *Map[K, V]) At(rank int) (key K, value V) {
	c := 0
	for ; rank >= len(m.chunks[c]); c++ {
		rank -= len(m.chunks[c])
	}
	return m.chunks[c][rank].key, m.chunks[c][rank].value
}

// Each visits every entry in order. The map must not change meanwhile, here or in Walk.
func (m *Map[K, V]) Each(visit func(K, V)) {
	for _, chunk := range m.chunks {
		for _, e := range chunk {
			visit(e.key, e.value)
		}
	}
}

// Walk visits the entries between two keys inclusive, until visit returns
// false. It goes backwards if from is the higher.
func (m *Map[K, V]) Walk(from, to K, visit func(K, V) bool) {
	if from.Compare(to) > 0 {
		for c, i := m.seekBack(from); c >= 0; c, i = m.before(c, i) {
			if e := &m.chunks[c][i]; e.key.Compare(to) < 0 || !visit(e.key, e.value) {
				return
			}
		}
		return
	}
	for c, i, _ := m.seek(from); c < len(m.chunks); c, i = c+1, 0 {
		for _, e := range m.chunks[c][i:] {
			if e.key.Compare(to) > 0 || !visit(e.key, e.value) {
				return
			}
		}
	}
}

// seek returns the place of the first entry at or after a key, which may be just past the last chunk.
func (m *Map[K, V]) seek(key K) (c, i int, found bool) {
	c, end := 0, len(m.chunks)
	for middle := end - 1; c < end; middle = (c + end) / 2 { // the newest chunk is the likeliest
		if chunk := m.chunks[middle]; chunk[len(chunk)-1].key.Compare(key) < 0 {
			c = middle + 1
		} else {
			end = middle
		}
	}
	if c < len(m.chunks) {
		i, found = slices.BinarySearchFunc(m.chunks[c], key, func(e entry[K, V], key K) int { return e.key.Compare(key) })
	}
	return c, i, found
}

// seekBack returns the place of the last entry at or before a key, which may be in chunk -1.
func (m *Map[K, V]) seekBack(key K) (c, i int) {
	c, i, found := m.seek(key)
	if found {
		return c, i
	}
	return m.before(c, i)
}

func (m *Map[K, V]) before(c, i int) (int, int) {
	switch {
	case i > 0:
		return c, i - 1
	case c == 0:
		return -1, 0
	}
	return c - 1, len(m.chunks[c-1]) - 1
}

func (m *Map[K, V]) at(c, i int) (key K, value V, ok bool) {
	if c < 0 || c >= len(m.chunks) {
		return key, value, false
	}
	return m.chunks[c][i].key, m.chunks[c][i].value, true
}
