package lua

// Scripts can see how a table is laid out: in the order of pairs and of
// cjson.encode, and in the length of a list with holes. So tables follow
// Lua 5.1's scheme: an array for the dense integer keys,
// and a scatter table with chains and Brent's variation for the rest.

import "math"

// Table is a Lua table. Its methods ignore metatables.
type Table struct {
	array []Value
	nodes []node // none, or a power of two
	meta  *Table
	identity
	free   int32 // every node from here on has had a key
	locked bool
}

// node keeps its key when its value is set to nil, so that a traversal can go on from it.
type node struct {
	key, value Value  // both are nil in a node that was never used
	next       int32  // the position of the next in its chain, plus 1
	hash       uint32 // of the key
}

func (n *node) isEmpty() bool { return n.value.IsNil() }

// holds reports whether the key is that string. For a short one, a loop is quicker than the call that == makes.
func (n *node) holds(name *Value) bool {
	if n.key.word != name.word || n.key.isNumber() {
		return false
	}
	own := n.key.text()
	for i, c := range []byte(name.text()) {
		if own[i] != c {
			return false
		}
	}
	return true
}

const (
	tableBytes, slotBytes, nodeBytes = 96, 16, 40
	maxArrayBits                     = 26
)

// NewTable returns a table with room for a list and for other keys.
func (vm *VM) NewTable(listed, keyed int) *Table {
	vm.Allocate(tableBytes)
	t := &Table{}
	if listed > 0 || keyed > 0 {
		vm.resize(t, listed, keyed)
	}
	return t
}

// arrayIndex returns key as a positive integer, or 0.
func arrayIndex(key Value) int {
	if n := key.float(); key.isNumber() && n >= 1 && n <= 1<<maxArrayBits && float64(int(n)) == n {
		return int(n)
	}
	return 0
}

func hashString(s string) uint32 {
	h := uint32(len(s))
	for i := len(s) - 1; i >= 0; i-- {
		h ^= h<<5 + h>>2 + uint32(s[i])
	}
	return h
}

// hash is 0 for an object that is not yet identified, and so is no table's key.
func (v Value) hash() uint32 {
	switch v.Kind() {
	case KindString:
		return hashString(v.text())
	case KindNumber:
		if v.word<<1 != 0 { // 0 and -0 are one key
			return uint32(v.word) + uint32(v.word>>32)
		}
	case KindBool:
		return uint32(v.word)
	default:
		if who := v.identity(); who != nil {
			return who.id
		}
	}
	return 0
}

// home is the node where a key's chain starts.
func (t *Table) home(key Value, hash uint32) int {
	mask := uint32(len(t.nodes) - 1)
	if kind := key.Kind(); kind == KindString || kind == KindBool {
		return int(hash & mask)
	}
	return int(hash % (mask | 1))
}

// find returns the position of a key's node, or -1.
func (t *Table) find(key Value, hash uint32) int {
	if len(t.nodes) == 0 || key.IsNil() {
		return -1
	}
	at := t.home(key, hash)
	for ; at >= 0; at = int(t.nodes[at].next) - 1 {
		if n := &t.nodes[at]; n.hash == hash && (n.key.data == key.data && n.key.word == key.word || same(n.key, key)) {
			break
		}
	}
	return at
}

// Get returns the value of a key, or Nil.
func (t *Table) Get(key Value) Value {
	if slot := t.itemSlot(&key); slot != nil {
		return *slot
	}
	if at := t.find(key, key.hash()); at >= 0 {
		return t.nodes[at].value
	}
	return Nil
}

// Field is Get for a string.
func (t *Table) Field(name string) Value {
	if t == nil || len(t.nodes) == 0 {
		return Nil
	}
	key := String(name)
	return *t.fieldSlot(&key, int32(hashString(name)))
}

// absent is the slot of a name that a table lacks. Nothing writes to it.
var absent Value

// sharedSlot finds a name only if the table's key is the very same bytes.
func (t *Table) sharedSlot(name *Value, hash int32) *Value {
	for at := int(hash) & (len(t.nodes) - 1); uint(at) < uint(len(t.nodes)); at = int(t.nodes[at].next) - 1 {
		if n := &t.nodes[at]; n.key.data == name.data && n.key.word == name.word {
			return &n.value
		}
	}
	return nil
}

// fieldSlot finds a constant name, and has the key share its bytes, so that sharedSlot finds it from then on.
func (t *Table) fieldSlot(name *Value, hash int32) *Value {
	for at := int(hash) & (len(t.nodes) - 1); uint(at) < uint(len(t.nodes)); at = int(t.nodes[at].next) - 1 {
		if n := &t.nodes[at]; n.hash == uint32(hash) && n.holds(name) {
			if len(name.text()) < worthSharing {
				n.key.data = name.data
			}
			return &n.value
		}
	}
	return &absent
}

// itemSlot returns nil unless a key is in the array.
func (t *Table) itemSlot(key *Value) *Value {
	if i := int(*key.number()); key.isNumber() && uint(i-1) < uint(len(t.array)) && float64(i) == *key.number() {
		return &t.array[i-1]
	}
	return nil
}

// keySlot returns nil unless a key is a string that the table has, and too short to count as work.
func (t *Table) keySlot(key *Value) *Value {
	name, ok := key.Text()
	if !ok || len(name) >= bytesPerHashing {
		return nil
	}
	hash := hashString(name)
	for at := int(hash) & (len(t.nodes) - 1); uint(at) < uint(len(t.nodes)); at = int(t.nodes[at].next) - 1 {
		if n := &t.nodes[at]; n.hash == hash && n.holds(key) {
			return &n.value
		}
	}
	return nil
}

// At is Get for an integer.
func (t *Table) At(i int) Value {
	if uint(i-1) < uint(len(t.array)) {
		return t.array[i-1]
	}
	return t.outlier(i)
}

func (t *Table) outlier(i int) Value {
	if len(t.nodes) == 0 {
		return Nil
	}
	return t.Get(integer(i))
}

// Set stores a value, even in a read-only table.
func (vm *VM) Set(t *Table, key, value Value) {
	if slot := t.itemSlot(&key); slot != nil {
		*slot = value
		return
	}
	switch kind := key.Kind(); {
	case kind == KindNil:
		vm.failHere("table index is nil")
	case kind == KindNumber && math.IsNaN(key.float()):
		vm.failHere("table index is NaN")
	case kind > KindString:
		vm.identify(key)
	}
	hash := key.hash()
	if at := t.find(key, hash); at >= 0 {
		t.nodes[at].value = value
	} else {
		vm.insert(t, key, hash, value)
	}
}

// SetField is Set for a string.
func (vm *VM) SetField(t *Table, name string, value Value) { vm.Set(t, String(name), value) }

// SetAt is Set for an integer.
func (vm *VM) SetAt(t *Table, i int, value Value) {
	if 0 < i && i <= len(t.array) {
		t.array[i-1] = value
	} else {
		vm.Set(t, integer(i), value)
	}
}

// Len is the # operator: an index whose value is not nil while the next one's is.
func (t *Table) Len() int {
	low, high := 0, len(t.array)
	if high == 0 || !t.array[high-1].IsNil() {
		for low, high = high, high+1; !t.At(high).IsNil(); low, high = high, high*2 {
			if high > math.MaxInt32/2 {
				return t.firstBorder()
			}
		}
	}
	for high-low > 1 {
		if middle := (low + high) / 2; t.At(middle).IsNil() {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

func (t *Table) firstBorder() (n int) {
	for !t.At(n + 1).IsNil() {
		n++
	}
	return n
}

// Next returns the first entry from a position on, and the position after it. That is 0 past the last.
func (t *Table) Next(position int) (key, value Value, after int) {
	for ; position < len(t.array); position++ {
		if !t.array[position].IsNil() {
			return integer(position + 1), t.array[position], position + 1
		}
	}
	for at := position - len(t.array); at < len(t.nodes); at++ {
		if n := &t.nodes[at]; !n.isEmpty() {
			return n.key, n.value, len(t.array) + at + 1
		}
	}
	return Nil, Nil, 0
}

// Each visits the entries in the order of pairs.
func (vm *VM) Each(t *Table, visit func(key, value Value)) {
	vm.Work(1 + (len(t.array)+len(t.nodes))/4)
	for key, value, at := t.Next(0); at > 0; key, value, at = t.Next(at) {
		visit(key, value)
	}
}
