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
	key, value Value // both are nil in a node that was never used
	next       int32 // the position of the next in its chain, plus 1
}

func (n *node) isEmpty() bool { return n.value.IsNil() }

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

// home is the node where a key's chain starts.
func (t *Table) home(key Value) int {
	mask := uint32(len(t.nodes) - 1)
	switch key.Kind() {
	case KindString:
		return int(hashString(key.text()) & mask)
	case KindNumber:
		if b := key.word; key.float() != 0 {
			return int((uint32(b) + uint32(b>>32)) % (mask | 1))
		}
	case KindBool:
		if key.IsTrue() {
			return int(1 & mask)
		}
	default:
		if who := key.identity(); who != nil {
			return int(who.id % (mask | 1))
		}
	}
	return 0
}

// find returns the position of a key's node, or -1.
func (t *Table) find(key Value) int {
	if len(t.nodes) == 0 || key.IsNil() {
		return -1
	}
	at := t.home(key)
	for at >= 0 && !same(t.nodes[at].key, key) {
		at = int(t.nodes[at].next) - 1
	}
	return at
}

// Get returns the value of a key, or Nil.
func (t *Table) Get(key Value) Value {
	if i := arrayIndex(key); 0 < i && i <= len(t.array) {
		return t.array[i-1]
	}
	if at := t.find(key); at >= 0 {
		return t.nodes[at].value
	}
	return Nil
}

// Field is Get for a string.
func (t *Table) Field(name string) Value {
	if t == nil || len(t.nodes) == 0 {
		return Nil
	}
	return t.field(String(name), hashString(name))
}

func (t *Table) field(name Value, hash uint32) Value {
	if slot := t.fieldSlot(name, hash); slot != nil {
		return *slot
	}
	return Value{}
}

func (t *Table) fieldSlot(name Value, hash uint32) *Value {
	if len(t.nodes) == 0 {
		return nil
	}
	for at := int32(hash & uint32(len(t.nodes)-1)); at >= 0; at = t.nodes[at].next - 1 {
		if n := &t.nodes[at]; n.key.word == name.word && (n.key.data == name.data || !n.key.isNumber() && n.key.text() == name.text()) {
			return &n.value
		}
	}
	return nil
}

// plainSlot returns where a key's value is, if that is quick to find and no metamethod could have a say.
func (t *Table) plainSlot(key Value) (slot *Value) {
	if t == nil {
		return nil
	}
	if i := arrayIndex(key); 0 < i && i <= len(t.array) {
		slot = &t.array[i-1]
	} else if name, ok := key.Text(); ok && len(name) < bytesPerHashing {
		slot = t.fieldSlot(key, hashString(name))
	}
	if slot != nil && t.meta != nil && slot.IsNil() {
		return nil
	}
	return slot
}

// At is Get for an integer.
func (t *Table) At(i int) Value {
	switch {
	case 0 < i && i <= len(t.array):
		return t.array[i-1]
	case len(t.nodes) == 0:
		return Nil
	}
	return t.Get(integer(i))
}

// Set stores a value, even in a read-only table.
func (vm *VM) Set(t *Table, key, value Value) {
	if i := arrayIndex(key); 0 < i && i <= len(t.array) {
		t.array[i-1] = value
	} else if at := t.find(key); at >= 0 {
		t.nodes[at].value = value
	} else {
		vm.insert(t, key, value)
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
