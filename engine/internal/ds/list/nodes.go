package list

// A listpack is one node of any size. A quicklist's nodes are bounded by
// list-max-listpack-size: a push opens a new node beside a full one, an insert
// splits it and then joins small neighbours, and deleting never joins any.

import (
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
)

// node stands for a run of elements.
type node struct {
	count int
	bytes int  // of its elements, packed
	plain bool // one element too large to share a node
	saved codec.Run
}

// grow follows every change to a node's elements.
func (n *node) grow(count, bytes int) {
	n.count += count
	n.bytes += bytes
	n.saved.Change()
}

// fill is list-max-listpack-size: a count of elements, or from -1 to -5 a size of 4 to 64 KB.
type fill int

func fillOf(setting int64) fill { return fill(min(max(setting, -5), 1<<15-1)) }

func (f fill) maxBytes() int {
	if f < 0 {
		return 2048 << -f
	}
	return 8192
}

// holds reports whether one node may have that many elements and bytes.
func (f fill) holds(count, bytes int) bool {
	return ds.PackedOverhead+bytes <= f.maxBytes() && (f < 0 || count <= max(int(f), 1))
}

// NewQuick returns an empty quicklist, to be filled and then given to Settle.
func NewQuick(limits *ds.Limits) *List {
	return &List{quick: true, fill: fillOf(limits.ListMaxListpackSize)}
}

// Nodes counts the nodes.
func (l *List) Nodes() int { return l.nodes.size }

// Node returns how many elements a node has, and whether it holds its one element unpacked.
func (l *List) Node(at int) (count int, plain bool) {
	n := l.nodes.at(at)
	return n.count, n.plain
}

// AppendNode adds elements as a node of their own.
func (l *List) AppendNode(elements []string, plain bool) {
	if len(elements) == 0 {
		return
	}
	n := node{count: len(elements), plain: plain}
	for _, s := range elements {
		n.bytes += l.add(l.Len(), s)
	}
	l.nodes.insert(l.nodes.size, n)
}

// Expect makes a quicklist of a listpack that the elements would overfill. Redis
// does this before it knows whether a command will add them.
func (l *List) Expect(limits *ds.Limits, elements ...string) {
	if l.quick {
		return
	}
	bytes := int(l.bytes)
	for _, s := range elements {
		bytes += len(s)
	}
	if f := fillOf(limits.ListMaxListpackSize); !f.holds(l.Len()+len(elements), bytes) {
		l.quick, l.fill = true, f
	}
}

// Settle makes a listpack of a newly built list that fits in one.
func (l *List) Settle(limits *ds.Limits) { l.pack(limits, 1) }

// shrink waits until half the limit, so that a list at the limit doesn't change at every command.
func (l *List) shrink(limits *ds.Limits) { l.pack(limits, 2) }

func (l *List) pack(limits *ds.Limits, share int) {
	if !l.quick || l.nodes.size != 1 || l.nodes.at(0).plain {
		return
	}
	if f := fillOf(limits.ListMaxListpackSize); f < 0 {
		l.quick = ds.PackedOverhead+int(l.bytes) > f.maxBytes()/share
	} else {
		l.quick = l.Len() > max(int(f), 1)/share
	}
}

func (l *List) endNode(back bool) int {
	if back {
		return l.nodes.size - 1
	}
	return 0
}

// locate returns the node that holds an index, and the index of its first element.
func (l *List) locate(index int) (at, first int) {
	if index > l.Len()/2 {
		for at, first = l.nodes.size, l.Len(); first > index; first -= l.nodes.at(at).count {
			at--
		}
		return at, first
	}
	for ; first+l.nodes.at(at).count <= index; at++ {
		first += l.nodes.at(at).count
	}
	return at, first
}

// alone returns a node for one element.
func (l *List) alone(s string, packed int) node {
	return node{count: 1, bytes: packed, plain: l.quick && len(s) > l.fill.maxBytes()}
}

// offer counts an element into a node, if there is such a node and it has room.
func (l *List) offer(at int, s string, packed int) bool {
	const estimatedHeader = 8
	if at < 0 || at >= l.nodes.size {
		return false
	}
	n := l.nodes.at(at)
	if l.quick && (n.plain || !l.fill.holds(n.count+1, n.bytes+len(s)+estimatedHeader)) {
		return false
	}
	n.grow(1, packed)
	return true
}

// deduct counts an element out of a node, and reports whether that is now empty.
func (l *List) deduct(at int, s string) bool {
	n, packed := l.nodes.at(at), ds.PackedSize(s)
	n.grow(-1, -packed)
	l.bytes -= int64(packed)
	return n.count == 0
}

func (l *List) pushNode(back bool, s string, packed int) {
	at := l.endNode(back)
	if l.offer(at, s, packed) {
		return
	}
	if back {
		at++
	}
	l.nodes.insert(at, l.alone(s, packed))
}

// insertNode accounts for the new element at index, whose pivot is in a node that starts at first.
func (l *List) insertNode(at, first, index int, after bool, packed int) {
	s := l.At(index)
	if l.offer(at, s, packed) {
		return
	}
	alone := l.alone(s, packed)
	switch before := index - first; {
	case before == 0:
		if !l.offer(at-1, s, packed) {
			l.nodes.insert(at, alone)
		}
	case before == l.nodes.at(at).count:
		if !l.offer(at+1, s, packed) {
			l.nodes.insert(at+1, alone)
		}
	case alone.plain:
		l.split(at, first, index)
		l.nodes.insert(at+1, alone)
	default:
		l.split(at, first, index)
		l.nodes.insert(at+1, alone)
		if after { // the element goes with the half that lacks its pivot
			l.join(at + 1)
		} else {
			l.join(at)
			at++
		}
		l.joinAround(at)
	}
}

// replaceNode accounts for a changed element.
func (l *List) replaceNode(index, growth int) {
	at, first := l.locate(index)
	n, s := l.nodes.at(at), l.At(index)
	n.grow(0, growth)
	switch alone := l.alone(s, ds.PackedSize(s)); {
	case n.plain && !alone.plain:
		if n.plain = false; l.offer(at+1, s, alone.bytes) {
			l.nodes.remove(at, 1)
		}
	case !n.plain && alone.plain:
		if index+1 < first+n.count {
			l.split(at, first, index+1)
		}
		if index > first {
			l.split(at, first, index)
			at++
		}
		*l.nodes.at(at) = alone
		if index > first {
			l.joinAround(at)
		}
	}
}

// split cuts a node that starts at first in two, before index.
func (l *List) split(at, first, index int) {
	front := node{count: index - first}
	for i := first; i < index; i++ {
		front.bytes += ds.PackedSize(l.At(i))
	}
	l.nodes.at(at).grow(-front.count, -front.bytes)
	l.nodes.insert(at, front)
}

// joinAround joins the two nodes before a node, the two after it, and then it with its neighbours, where they fit.
func (l *List) joinAround(at int) {
	if l.joinIfSmall(at - 2) {
		at--
	}
	l.joinIfSmall(at + 1)
	if l.joinIfSmall(at - 1) {
		at--
	}
	l.joinIfSmall(at)
}

func (l *List) joinIfSmall(at int) bool {
	if at < 0 || at+1 >= l.nodes.size {
		return false
	}
	a, b := l.nodes.at(at), l.nodes.at(at+1)
	if a.plain || b.plain || !l.fill.holds(a.count+b.count, a.bytes+b.bytes) {
		return false
	}
	l.join(at)
	return true
}

// join makes one node of a node and the next.
func (l *List) join(at int) {
	a, b := l.nodes.at(at), l.nodes.at(at+1)
	a.grow(b.count, b.bytes)
	l.nodes.remove(at+1, 1)
}
