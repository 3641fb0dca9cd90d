package lua

// Where a new key goes, and how a full table is laid out afresh.

import "math/bits"

// insert adds a key that the table lacks.
func (vm *VM) insert(t *Table, key Value, hash uint32, value Value) {
	for t.itemSlot(&key) == nil {
		if at := t.claim(key, hash); at >= 0 {
			n := &t.nodes[at]
			n.key, n.hash, n.value = key, hash, value
			return
		}
		vm.rehash(t, key)
	}
	*t.itemSlot(&key) = value
}

// claim links a node for a new key, or returns -1 if the table is full.
func (t *Table) claim(key Value, hash uint32) int {
	if len(t.nodes) == 0 {
		return -1
	}
	home := t.home(key, hash)
	tenant := &t.nodes[home]
	if tenant.isEmpty() {
		return home
	}
	for t.free--; t.free >= 0 && !t.nodes[t.free].key.IsNil(); {
		t.free--
	}
	if t.free < 0 {
		return -1
	}
	before := t.home(tenant.key, tenant.hash)
	if before == home {
		t.nodes[t.free].next, tenant.next = tenant.next, t.free+1
		return int(t.free)
	}
	// The tenant belongs to another chain, and makes way.
	for int(t.nodes[before].next) != home+1 {
		before = int(t.nodes[before].next) - 1
	}
	t.nodes[before].next = t.free + 1
	t.nodes[t.free], tenant.next = *tenant, 0
	return home
}

// rehash gives the array the largest power of two that would be more than half full.
func (vm *VM) rehash(t *Table, newKey Value) {
	var byBits [maxArrayBits + 1]int32
	total := 0
	count := func(index int) {
		if total++; index > 0 {
			byBits[bits.Len(uint(index-1))]++
		}
	}
	count(arrayIndex(newKey))
	for i, v := range t.array {
		if !v.IsNil() {
			count(i + 1)
		}
	}
	for i := range t.nodes {
		if !t.nodes[i].isEmpty() {
			count(arrayIndex(t.nodes[i].key))
		}
	}
	size, inArray, sum := 0, 0, 0
	for power := 0; power <= maxArrayBits && 1<<power/2 < total; power++ {
		if sum += int(byBits[power]); byBits[power] > 0 && sum > 1<<power/2 {
			size, inArray = 1<<power, sum
		}
	}
	vm.resize(t, size, total-inArray)
}

func (vm *VM) resize(t *Table, listed, keyed int) {
	if keyed > 0 {
		keyed = 1 << bits.Len(uint(keyed-1))
	}
	vm.Allocate(listed*slotBytes + keyed*nodeBytes)
	array, nodes := t.array, t.nodes
	if t.nodes, t.free = nil, int32(keyed); keyed > 0 {
		t.nodes = make([]node, keyed)
	}
	if listed != len(array) {
		t.array = make([]Value, listed)
		copy(t.array, array)
	}
	for i := listed; i < len(array); i++ {
		if !array[i].IsNil() {
			vm.SetAt(t, i+1, array[i])
		}
	}
	for i := len(nodes) - 1; i >= 0; i-- {
		if n := &nodes[i]; !n.isEmpty() {
			vm.insert(t, n.key, n.hash, n.value)
		}
	}
}
