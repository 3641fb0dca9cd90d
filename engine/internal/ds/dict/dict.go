// Package dict is a hash table from strings to values, with two orders.
//
// Entries sit densely at positions 0 to Len-1, in the order they were added; a
// deletion moves the last entry into the gap. Positions give a fair random
// choice in O(1), and a table that is saved and rebuilt by position is the same
// table.
//
// Buckets are chosen by the top bits of the hash and each chain is sorted, so
// walking the buckets visits keys in hash order whatever the table's size.
// That is the order users see, and a SCAN cursor is a place in it.
package dict

import (
	"math/bits"
	"slices"

	"github.com/kvplay/kvplay/engine/internal/codec"
)

// Entry is a key and its value. A pointer to one is good until the next Insert or Delete.
type Entry[V any] struct {
	Key   string // may be replaced by an equal string
	hash  uint32
	next  link
	Value V
}

// link is a position plus one, so that zero ends a chain.
type link int32

// Entries are kept in pages, so that growing never copies the whole table.
const (
	pageBits   = 9
	pageSize   = 1 << pageBits
	minBuckets = 4
)

// Dict is a hash table. Its zero value is empty and ready to use.
type Dict[V any] struct {
	pages   [][]Entry[V]
	buckets []link
	shift   uint8 // hash >> shift is the bucket
	count   int

	// Saved serves an owner that saves the entries by position. It reports the values that it changes.
	Saved codec.Runs
}

// Len counts the entries.
func (d *Dict[V]) Len() int { return d.count }

// At returns the entry at a position.
func (d *Dict[V]) At(position int) *Entry[V] {
	return &d.pages[position>>pageBits][position&(pageSize-1)]
}

// Locate returns the entry of a key and its position, or nil and -1.
func (d *Dict[V]) Locate(key string) (*Entry[V], int) {
	if d.count == 0 {
		return nil, -1
	}
	hash := hashOf(key)
	for at := d.buckets[hash>>d.shift]; at != 0; {
		entry := d.At(int(at) - 1)
		if entry.hash == hash && entry.Key == key {
			return entry, int(at) - 1
		}
		if entry.hash > hash {
			break
		}
		at = entry.next
	}
	return nil, -1
}

// Find returns the position of a key, or -1.
func (d *Dict[V]) Find(key string) int {
	_, position := d.Locate(key)
	return position
}

// Get returns the entry of a key, or nil.
func (d *Dict[V]) Get(key string) *Entry[V] {
	entry, _ := d.Locate(key)
	return entry
}

// Insert returns the position of a key, adding it with a zero value if it is
// missing. The key is kept as given, not cloned.
func (d *Dict[V]) Insert(key string) (position int, added bool) {
	if d.count == len(d.buckets) {
		d.rehash(d.count * 2)
	}
	hash := hashOf(key)
	at, found := d.seek(hash, key)
	if found {
		return int(*at) - 1, false
	}
	next := *at
	*at = link(d.count + 1)
	entry := d.extend()
	entry.Key, entry.hash, entry.next = key, hash, next
	return d.count - 1, true
}

// Delete removes a key and reports whether it was there.
func (d *Dict[V]) Delete(key string) bool {
	position := d.Find(key)
	if position >= 0 {
		d.DeleteAt(position)
	}
	return position >= 0
}

// DeleteAt removes the entry at a position, and moves the last entry there.
func (d *Dict[V]) DeleteAt(position int) {
	d.Saved.Change(position)
	d.Saved.Change(d.count - 1)
	gap, last := d.At(position), d.At(d.count-1)
	*d.linkTo(position) = gap.next
	if gap != last {
		*d.linkTo(d.count - 1) = link(position + 1)
		*gap = *last
	}
	*last = Entry[V]{}
	d.count--
	// One spare page stays, so that adding and deleting at a page's edge allocates nothing.
	if spare := d.count>>pageBits + 2; spare < len(d.pages) {
		d.pages[spare] = nil
		d.pages = d.pages[:spare]
	}
	if d.count*8 < len(d.buckets) && len(d.buckets) > minBuckets {
		d.rehash(d.count * 2)
	}
}

// Reserve makes room for a total of n entries, so that adding them never rehashes.
func (d *Dict[V]) Reserve(n int) {
	if n > len(d.buckets) {
		d.rehash(n)
	}
}

// Clone returns a copy whose values are copied by assignment.
func (d *Dict[V]) Clone() Dict[V] {
	clone := *d
	clone.buckets, clone.Saved = slices.Clone(d.buckets), nil
	clone.pages = make([][]Entry[V], len(d.pages))
	for i, page := range d.pages {
		clone.pages[i] = slices.Clone(page)
	}
	return clone
}

// seek returns the link that leads to a key, or the one where it belongs.
func (d *Dict[V]) seek(hash uint32, key string) (at *link, found bool) {
	at = &d.buckets[hash>>d.shift]
	for *at != 0 {
		entry := d.At(int(*at) - 1)
		if entry.hash == hash && entry.Key == key {
			return at, true
		}
		if entry.hash > hash || entry.hash == hash && entry.Key > key {
			break
		}
		at = &entry.next
	}
	return at, false
}

func (d *Dict[V]) linkTo(position int) *link {
	at := &d.buckets[d.At(position).hash>>d.shift]
	for int(*at) != position+1 {
		at = &d.At(int(*at) - 1).next
	}
	return at
}

// extend adds a blank entry at the end. Only the first page starts small.
func (d *Dict[V]) extend() *Entry[V] {
	page, offset := d.count>>pageBits, d.count&(pageSize-1)
	if page == len(d.pages) {
		d.pages = append(d.pages, nil)
	}
	if offset == len(d.pages[page]) {
		grown := make([]Entry[V], min(max(d.count*2, minBuckets), pageSize))
		copy(grown, d.pages[page])
		d.pages[page] = grown
	}
	d.count++
	return &d.pages[page][offset]
}

func (d *Dict[V]) rehash(size int) {
	width := bits.Len(uint(max(size, minBuckets) - 1))
	d.buckets, d.shift = make([]link, 1<<width), uint8(32-width)
	for position := range d.count {
		entry := d.At(position)
		at, _ := d.seek(entry.hash, entry.Key)
		entry.next, *at = *at, link(position+1)
	}
}
