// Package set is Redis's set, in its three encodings, which show different orders.
//
// An intset is a sorted array of integers. A listpack is an array of strings in
// the order they came. A hashtable is a dict. Adding only ever moves a set
// further along that list.
package set

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/dict"
	"github.com/kvplay/kvplay/engine/internal/num"
)

// Form is an encoding. The numbers are stored in snapshots.
type Form uint8

// The forms.
const (
	Intset Form = iota
	Listpack
	Hashtable
	formCount
)

// Set is a set of strings. A nil one reads as empty.
type Set struct {
	ints    []int64
	strings []string
	table   *dict.Dict[struct{}]
	bytes   int64 // of the members, unless they are ints
	form    Form
	width   uint8 // the bytes that Redis gives each int; it never narrows
}

// New returns an empty set.
func New(form Form) *Set {
	s := &Set{form: form, width: 2}
	if form == Hashtable {
		s.table = &dict.Dict[struct{}]{}
	}
	return s
}

// For returns an empty set in the form that suits count members, given the first.
func For(first string, count int, limits *ds.Limits) *Set {
	switch _, isInt := num.Int(first); {
	case isInt && int64(count) <= limits.SetMaxIntsetEntries:
		return New(Intset)
	case int64(count) <= limits.SetMaxListpackEntries:
		return New(Listpack)
	}
	return New(Hashtable)
}

// Type is ds.Set.
func (s *Set) Type() ds.Type { return ds.Set }

// Form returns the encoding.
func (s *Set) Form() Form { return s.form }

// Encoding is what OBJECT ENCODING reports.
func (s *Set) Encoding() string { return [...]string{"intset", "listpack", "hashtable"}[s.form] }

// Width returns the bytes that each member of an intset takes in Redis.
func (s *Set) Width() int { return int(s.width) }

// Widen makes Width at least that.
func (s *Set) Widen(width int) { s.width = max(s.width, uint8(width)) }

// Len counts the members.
func (s *Set) Len() int {
	switch {
	case s == nil:
		return 0
	case s.form == Hashtable:
		return s.table.Len()
	}
	return len(s.ints) + len(s.strings)
}

// Bytes estimates memory.
func (s *Set) Bytes() int64 { return s.bytesAs(s.form) }

func (s *Set) bytesAs(form Form) int64 {
	fixed, perMember := [...]int64{32, 32, 96}, [...]int64{max(int64(s.width), 6), 12, 28}
	return fixed[form] + s.bytes + perMember[form]*int64(s.Len())
}

// At returns a member by position, from 0 to Len-1. For a hashtable, that is not the order of Each.
func (s *Set) At(position int) string {
	switch s.form {
	case Intset:
		return num.Format(s.ints[position])
	case Listpack:
		return s.strings[position]
	default:
		return s.table.At(position).Key
	}
}

// Each visits the members in the order that SMEMBERS shows, until visit returns false.
func (s *Set) Each(visit func(member string) bool) {
	if s != nil && s.form == Hashtable {
		s.table.Each(func(e *dict.Entry[struct{}]) bool { return visit(e.Key) })
		return
	}
	for position := 0; position < s.Len() && visit(s.At(position)); position++ {
	}
}

// Members returns them all, in the order of Each.
func (s *Set) Members() []string {
	members := make([]string, 0, s.Len())
	s.Each(func(member string) bool {
		members = append(members, member)
		return true
	})
	return members
}

// Scan visits one page of members and returns the next cursor. A small set is one page.
func (s *Set) Scan(cursor uint64, count int64, visit func(member string)) uint64 {
	if s.form == Hashtable {
		return s.table.Scan(cursor, count, func(e *dict.Entry[struct{}]) { visit(e.Key) })
	}
	for position := range s.Len() {
		visit(s.At(position))
	}
	return 0
}

// Has reports whether a member is there.
func (s *Set) Has(member string) bool { return s.find(member) >= 0 }

func (s *Set) find(member string) int {
	switch {
	case s == nil:
	case s.form == Hashtable:
		return s.table.Find(member)
	case s.form == Listpack:
		return slices.Index(s.strings, member)
	default:
		if n, ok := num.Int(member); ok {
			if position, found := slices.BinarySearch(s.ints, n); found {
				return position
			}
		}
	}
	return -1
}

// Expect makes a hashtable of a set that count members alone would overfill, new or not.
func (s *Set) Expect(count int, limits *ds.Limits) {
	if s.form == Intset && int64(count) > limits.SetMaxIntsetEntries ||
		s.form == Listpack && int64(count) > limits.SetMaxListpackEntries {
		s.Convert(Hashtable)
	}
}

// Add adds a member, changing form if it must, and reports whether it was new.
func (s *Set) Add(member string, limits *ds.Limits) bool {
	if s.form != Hashtable {
		if s.Has(member) {
			return false
		}
		s.Convert(s.formWith(member, limits))
	}
	return s.put(member)
}

// formWith returns the form that a small set needs for one more member.
func (s *Set) formWith(member string, limits *ds.Limits) Form {
	count, longest := int64(s.Len()+1), len(member)
	if s.form == Intset {
		switch _, isInt := num.Int(member); {
		case isInt && count <= limits.SetMaxIntsetEntries:
			return Intset
		case isInt:
			return Hashtable
		case count > 1:
			longest = max(longest, len(s.At(0)), len(s.At(s.Len()-1)))
		}
	}
	if count <= limits.SetMaxListpackEntries && int64(longest) <= limits.SetMaxListpackValue {
		return Listpack
	}
	return Hashtable
}

// put adds a member if it is new and suits the form. It doesn't search a listpack.
func (s *Set) put(member string) bool {
	switch s.form {
	case Intset:
		n, isInt := num.Int(member)
		position, found := slices.BinarySearch(s.ints, n)
		if found || !isInt {
			return false
		}
		s.ints = append(s.ints, 0)
		copy(s.ints[position+1:], s.ints[position:])
		s.ints[position] = n
		s.Widen(1 << bits.Len(uint(bits.Len64(uint64(n^n>>63))/8)))
		return true
	case Listpack:
		s.strings = append(s.strings, strings.Clone(member))
	default:
		position, added := s.table.Insert(member)
		if !added {
			return false
		}
		s.table.At(position).Key = strings.Clone(member)
	}
	s.bytes += int64(len(member))
	return true
}

// Convert changes the form. Only a set of integers may become an intset.
func (s *Set) Convert(form Form) {
	if form != s.form {
		*s = *s.copyAs(form)
	}
}

func (s *Set) copyAs(form Form) *Set {
	to := New(form)
	for position := range s.Len() {
		to.put(s.At(position))
	}
	return to
}

// Remove deletes a member and reports whether it was there.
func (s *Set) Remove(member string) bool {
	position := s.find(member)
	if position >= 0 {
		s.Take(position)
	}
	return position >= 0
}

// Take removes and returns the member at a position. Lower positions keep their members.
func (s *Set) Take(position int) string {
	member := s.At(position)
	switch s.form {
	case Intset:
		s.ints = append(s.ints[:position], s.ints[position+1:]...)
		if len(s.ints)*4 < cap(s.ints) {
			s.ints = slices.Clone(s.ints)
		}
		return member
	case Listpack:
		s.strings = slices.Delete(s.strings, position, position+1)
		if len(s.strings)*4 < cap(s.strings) {
			s.strings = slices.Clone(s.strings)
		}
	default:
		s.table.DeleteAt(position)
	}
	s.bytes -= int64(len(member))
	return member
}
