// Package zset is Redis's sorted set: members in order of score, and then of their bytes.
//
// A dict finds a member, and a tree over the dict's positions keeps the order;
// see tree.go. Both of Redis's encodings use that one structure. Nothing that a
// user sees depends on the positions or on the shape of the tree.
package zset

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/dict"
)

// Entry is a member and its score, which is never NaN.
type Entry struct {
	Member string
	Score  float64
}

// ZSet is a sorted set. A nil one reads as empty.
type ZSet struct {
	members  dict.Dict[struct{}]
	nodes    []node
	bytes    int64 // of the members
	root     link
	skiplist bool
}

// New returns an empty listpack.
func New() *ZSet { return &ZSet{nodes: make([]node, 1, 2)} }

// NewSkiplist returns an empty skiplist, to be filled and then given to Settle.
func NewSkiplist() *ZSet {
	z := New()
	z.Unpack()
	return z
}

// Type is ds.ZSet.
func (z *ZSet) Type() ds.Type { return ds.ZSet }

// Len counts the members.
func (z *ZSet) Len() int {
	if z == nil {
		return 0
	}
	return z.members.Len()
}

// Packed reports whether the encoding is listpack.
func (z *ZSet) Packed() bool { return z == nil || !z.skiplist }

// Encoding is what OBJECT ENCODING reports.
func (z *ZSet) Encoding() string {
	if z.skiplist {
		return "skiplist"
	}
	return "listpack"
}

// Bytes estimates memory.
func (z *ZSet) Bytes() int64 {
	if z.skiplist {
		return 640 + z.bytes + 72*int64(z.Len())
	}
	return 72 + z.bytes + 44*int64(z.Len())
}

func (z *ZSet) entry(at link) Entry { return Entry{z.member(at), z.nodes[at].score} }

func (z *ZSet) lookUp(member string) link {
	if z == nil {
		return 0
	}
	return link(z.members.Find(member) + 1)
}

// Score returns a member's score.
func (z *ZSet) Score(member string) (score float64, ok bool) {
	if at := z.lookUp(member); at != 0 {
		return z.nodes[at].score, true
	}
	return 0, false
}

// Rank returns how many members come before one, or -1.
func (z *ZSet) Rank(member string) int {
	at := z.lookUp(member)
	if at == 0 {
		return -1
	}
	_, rank := z.find(at)
	return rank
}

// At returns the entry of a rank. To read many in a row, use Seek.
func (z *ZSet) At(rank int) Entry {
	c := z.Seek(rank, false)
	return c.Next()
}

// Scan visits one page of entries and returns the next cursor. A listpack is one page, in order.
func (z *ZSet) Scan(cursor uint64, count int64, visit func(Entry)) uint64 {
	if z.skiplist {
		return z.members.Scan(cursor, count, func(e *dict.Entry[struct{}]) { visit(z.entry(z.lookUp(e.Key))) })
	}
	c := z.Seek(0, false)
	for range z.Len() {
		visit(c.Next())
	}
	return 0
}

// Expect makes a skiplist of a listpack that count members alone would overfill, new or not.
func (z *ZSet) Expect(count int, limits *ds.Limits) {
	z.skiplist = z.skiplist || int64(count) > limits.ZSetMaxListpackEntries
}

// Unpack makes a skiplist of any sorted set.
func (z *ZSet) Unpack() { z.skiplist = true }

// Settle makes a listpack of a newly built set that fits in one.
func (z *ZSet) Settle(limits *ds.Limits) {
	if int64(z.Len()) > limits.ZSetMaxListpackEntries {
		return
	}
	for position := range z.Len() {
		if int64(len(z.members.At(position).Key)) > limits.ZSetMaxListpackValue {
			return
		}
	}
	z.skiplist, z.members.Saved = false, nil
	for at := range z.nodes {
		z.nodes[at].score = z.stored(z.nodes[at].score)
	}
}

// stored returns a score as it is kept: a listpack makes an integer of -0.
func (z *ZSet) stored(score float64) float64 {
	if score == 0 && !z.skiplist {
		return 0
	}
	return score
}

// Set gives a member a score, and reports whether the member is new.
func (z *ZSet) Set(member string, score float64, limits *ds.Limits) (added bool) {
	position, added := z.members.Insert(member)
	at := link(position + 1)
	if added {
		z.members.At(position).Key = strings.Clone(member)
		z.nodes = append(z.nodes, node{})
		z.bytes += int64(len(member))
		z.Expect(z.Len(), limits)
		z.skiplist = z.skiplist || int64(len(member)) > limits.ZSetMaxListpackValue
	} else {
		z.root = z.detach(z.root, at)
		z.members.Saved.Change(position)
	}
	z.nodes[at].score = z.stored(score)
	z.root = z.attach(z.root, at)
	return added
}

// Remove deletes a member and reports whether it was there.
func (z *ZSet) Remove(member string) bool {
	at := z.lookUp(member)
	if at == 0 {
		return false
	}
	z.root = z.detach(z.root, at)
	last := link(z.Len())
	if at != last { // the dict will move its last member into the gap
		toLast, _ := z.find(last)
		*toLast = at
		z.nodes[at] = z.nodes[last]
	}
	z.members.DeleteAt(int(at) - 1)
	z.bytes -= int64(len(member))
	if z.nodes = z.nodes[:last]; len(z.nodes)*4 < cap(z.nodes) {
		z.nodes = append([]node(nil), z.nodes...)
	}
	return true
}
