package zset

// The order is a weight-balanced binary tree. Each node knows the size of its
// subtree, which both keeps the tree balanced and gives ranks. Nodes hold no
// pointers: node i is the member at position i-1 of the dict, and 0 is no node.

type link int32

type node struct {
	score float64
	child [2]link // lower, higher
	size  int32
}

// A subtree may weigh up to maxSkew times its sibling. Past that it is rotated,
// twice if its inner child weighs doubleAt times its outer one.
const (
	maxSkew  = 3
	doubleAt = 2
)

func (z *ZSet) member(at link) string { return z.members.At(int(at) - 1).Key }

// side returns the child of at under which another node belongs.
func (z *ZSet) side(at, other link) int {
	a, b := z.nodes[at].score, z.nodes[other].score
	if a < b || a == b && z.member(at) < z.member(other) {
		return 1
	}
	return 0
}

// attach adds a node to the subtree under at, and returns its new root.
func (z *ZSet) attach(at, added link) link {
	if at == 0 {
		z.nodes[added].child, z.nodes[added].size = [2]link{}, 1
		return added
	}
	n, side := &z.nodes[at], z.side(at, added)
	n.child[side] = z.attach(n.child[side], added)
	n.size++
	return z.balance(at, side)
}

// detach takes a node out of the subtree under at, and returns its new root.
func (z *ZSet) detach(at, gone link) link {
	n, side := &z.nodes[at], 1
	switch {
	case at != gone:
		side = z.side(at, gone)
		n.child[side] = z.detach(n.child[side], gone)
	case n.child[0] == 0 || n.child[1] == 0:
		return n.child[0] | n.child[1]
	default: // the next higher node takes its place
		for at = n.child[1]; z.nodes[at].child[0] != 0; {
			at = z.nodes[at].child[0]
		}
		higher := z.detach(n.child[1], at)
		z.nodes[at].child, z.nodes[at].size = [2]link{n.child[0], higher}, n.size
	}
	z.nodes[at].size--
	return z.balance(at, 1-side)
}

// balance mends a subtree that may be too heavy on one side, and returns its new root.
func (z *ZSet) balance(at link, side int) link {
	n := &z.nodes[at]
	heavy := &z.nodes[n.child[side]]
	if heavy.size+1 <= maxSkew*(n.size-heavy.size) {
		return at
	}
	if inner := z.nodes[heavy.child[1-side]].size; inner+1 >= doubleAt*(heavy.size-inner) {
		n.child[side] = z.rotate(n.child[side], 1-side)
	}
	return z.rotate(at, side)
}

// rotate lifts a child above its parent, and returns it.
func (z *ZSet) rotate(at link, side int) link {
	lifted := z.nodes[at].child[side]
	n, up := &z.nodes[at], &z.nodes[lifted]
	n.child[side], up.child[1-side] = up.child[1-side], at
	up.size, n.size = n.size, z.nodes[n.child[0]].size+z.nodes[n.child[1]].size+1
	return lifted
}

// find returns the link that leads to a node, and the node's rank.
func (z *ZSet) find(target link) (at *link, rank int) {
	for at = &z.root; *at != target; {
		n, side := &z.nodes[*at], z.side(*at, target)
		rank += side * int(z.nodes[n.child[0]].size+1)
		at = &n.child[side]
	}
	return at, rank + int(z.nodes[z.nodes[target].child[0]].size)
}

// Search returns the first rank whose entry is not below, given a test that holds for all lower ranks.
func (z *ZSet) Search(below func(Entry) bool) (rank int) {
	if z == nil {
		return 0
	}
	for at := z.root; at != 0; {
		n := &z.nodes[at]
		if below(z.entry(at)) {
			rank += int(z.nodes[n.child[0]].size) + 1
			at = n.child[1]
		} else {
			at = n.child[0]
		}
	}
	return rank
}

// Cursor walks a sorted set in either direction. The set must not change meanwhile.
type Cursor struct {
	z     *ZSet
	ahead int // the side of a node that is still to come
	depth int
	path  [maxDepth]link // nodes still to come, the next one last
}

// maxDepth bounds a tree of 2^31 nodes, since each step down drops a quarter of the weight.
const maxDepth = 76

// Seek makes a cursor that has skipped that many entries, from the lowest or if reverse from the highest.
func (z *ZSet) Seek(skip int, reverse bool) (c Cursor) {
	if c.z = z; !reverse {
		c.ahead = 1
	}
	if skip < z.Len() {
		c.descend(z.root, skip)
	}
	return c
}

func (c *Cursor) descend(at link, skip int) {
	for at != 0 {
		n := &c.z.nodes[at]
		behind := n.child[1-c.ahead]
		if size := int(c.z.nodes[behind].size); skip > size {
			skip -= size + 1
			at = n.child[c.ahead]
		} else {
			c.path[c.depth] = at
			c.depth++
			at = behind
		}
	}
}

// Next returns the next entry. There must be one.
func (c *Cursor) Next() Entry {
	c.depth--
	at := c.path[c.depth]
	c.descend(c.z.nodes[at].child[c.ahead], 0)
	return c.z.entry(at)
}
