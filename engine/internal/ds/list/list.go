// Package list is Redis's list.
//
// The elements sit in one circular array, so both ends and any index cost O(1).
// Redis cuts a long list into nodes, and where the cuts fall decides what
// OBJECT ENCODING and DUMP show. So a list also keeps the count and size that
// each of those nodes would have; see nodes.go.
package list

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/ds"
)

// List is a sequence of strings. Its zero value is empty, and a nil one reads as empty.
type List struct {
	items ring[string]
	nodes ring[node]
	bytes int64 // of all elements, packed
	quick bool  // the encoding is quicklist
	fill  fill  // the node limit when it became one
}

// Type is ds.List.
func (l *List) Type() ds.Type { return ds.List }

// Len counts the elements.
func (l *List) Len() int {
	if l == nil {
		return 0
	}
	return l.items.size
}

// Bytes estimates memory.
func (l *List) Bytes() int64 {
	const fixed, perElement = 32, 12
	return fixed + l.bytes + perElement*int64(l.items.size+l.nodes.size)
}

// Encoding is what OBJECT ENCODING reports.
func (l *List) Encoding() string {
	if l.quick {
		return "quicklist"
	}
	return "listpack"
}

// At returns the element at an index.
func (l *List) At(i int) string { return *l.items.at(i) }

// Nth returns the index that is n steps from one end.
func (l *List) Nth(back bool, n int) int {
	if back {
		return l.Len() - 1 - n
	}
	return n
}

// Push adds elements to one end, one after another.
func (l *List) Push(back bool, limits *ds.Limits, elements ...string) {
	l.Expect(limits, elements...)
	for _, s := range elements {
		index := 0
		if back {
			index = l.Len()
		}
		l.pushNode(back, s, l.add(index, s))
	}
}

// Insert adds an element beside the one at an index. Call Expect first.
func (l *List) Insert(index int, after bool, s string) {
	at, first := l.locate(index)
	if after {
		index++
	}
	l.insertNode(at, first, index, after, l.add(index, s))
}

func (l *List) add(index int, s string) (packed int) {
	l.items.insert(index, strings.Clone(s))
	packed = ds.PackedSize(s)
	l.bytes += int64(packed)
	return packed
}

// Set replaces the element at an index. Call Expect first.
func (l *List) Set(index int, s string, limits *ds.Limits) {
	growth := ds.PackedSize(s) - ds.PackedSize(l.At(index))
	*l.items.at(index) = strings.Clone(s)
	l.bytes += int64(growth)
	l.replaceNode(index, growth)
	l.shrink(limits)
}

// Cut removes n elements from one end.
func (l *List) Cut(back bool, n int, limits *ds.Limits) {
	l.cut(back, n)
	l.shrink(limits)
}

// Move takes an element from one end to an end of target, which may be the same list.
func (l *List) Move(from bool, target *List, to bool, limits *ds.Limits) string {
	element := l.At(l.Nth(from, 0))
	l.cut(from, 1)
	target.Push(to, limits, element)
	l.shrink(limits)
	return element
}

// Trim keeps only the elements from one index up to another.
func (l *List) Trim(from, to int, limits *ds.Limits) {
	l.cut(true, l.Len()-to)
	l.Cut(false, from, limits)
}

func (l *List) cut(back bool, n int) {
	for ; n > 0; n-- {
		index, at := l.Nth(back, 0), l.endNode(back)
		if l.deduct(at, l.At(index)) {
			l.nodes.remove(at, 1)
		}
		l.items.remove(index, 1)
	}
}

// Remove deletes up to limit elements that equal s, starting at one end, and
// counts them. It looks no further than the last one.
func (l *List) Remove(s string, back bool, limit int64, limits *ds.Limits) (removed int) {
	step, emptied := 1, 0
	if back {
		step = -1
	}
	index, at := l.Nth(back, 0), l.endNode(back)
	for seen := 0; seen < l.Len() && int64(removed) < limit; at += step {
		for left := l.nodes.at(at).count; left > 0 && int64(removed) < limit; left-- {
			if element := l.At(index); element == s {
				l.deduct(at, s)
				removed++
			} else {
				*l.items.at(index - removed*step) = element
			}
			index += step
			seen++
		}
		if n := *l.nodes.at(at); n.count == 0 {
			emptied++
		} else {
			*l.nodes.at(at - emptied*step) = n
		}
	}
	l.items.remove(min(index-removed*step, index+1), removed)
	l.nodes.remove(min(at-emptied*step, at+1), emptied)
	if removed > 0 {
		l.shrink(limits)
	}
	return removed
}
