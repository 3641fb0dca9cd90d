package lua

import "unsafe"

// Bytes estimates what an interpreter holds, which may be nil.
func (vm *VM) Bytes() int64 {
	if vm == nil {
		return 0
	}
	return int64(vm.census())
}

// census measures everything that can be reached.
func (vm *VM) census() int {
	c := counter{seen: map[span]bool{}}
	c.add(vm.Roots.Value())
	if vm.globals != nil {
		c.add(vm.globals.Value())
	}
	c.addThread(vm.mainThread)
	for _, co := range vm.coroutines {
		c.bytes += coroutineBytes
		c.addThread(co.thread)
	}
	for len(c.queue) > 0 {
		last := c.queue[len(c.queue)-1]
		c.queue = c.queue[:len(c.queue)-1]
		c.open(last)
	}
	return c.bytes
}

type counter struct {
	bytes int
	seen  map[span]bool
	queue []Value
}

// span is an object, or the bytes of a string.
type span struct {
	start  unsafe.Pointer
	length int
}

func (c *counter) isNew(start unsafe.Pointer, length int) bool {
	known := len(c.seen)
	c.seen[span{start, length}] = true
	return len(c.seen) > known
}

func (c *counter) addThread(t *thread) {
	values := t.live()
	c.bytes += len(values)*slotBytes + len(t.frames)*frameBytes
	for _, v := range values {
		c.add(v)
	}
}

// A string shorter than this counts wherever it is held, so it is all the same whether two share their bytes.
const worthSharing = 256

func (c *counter) add(v Value) {
	if s, ok := v.Text(); ok && (len(s) < worthSharing || c.isNew(v.data, len(s))) {
		c.bytes += len(s)
	} else if v.identity() != nil && c.isNew(v.data, 0) {
		c.queue = append(c.queue, v)
	}
}

func (c *counter) open(object Value) {
	if t := object.Table(); t != nil {
		c.openTable(t)
	} else if f := object.Function(); f != nil {
		c.openFunction(f)
	} else {
		c.bytes += functionBytes
		c.add(object.coroutine().body)
	}
}

func (c *counter) openTable(t *Table) {
	c.bytes += tableBytes + len(t.array)*slotBytes + len(t.nodes)*nodeBytes
	if t.meta != nil {
		c.add(t.meta.Value())
	}
	for _, v := range t.array {
		c.add(v)
	}
	for _, n := range t.nodes {
		c.add(n.key)
		c.add(n.value)
	}
}

func (c *counter) openFunction(f *Function) {
	c.bytes += functionBytes + len(f.upvalues)*upvalueBytes
	if f.code != nil && c.isNew(unsafe.Pointer(f.code.chunk), 0) {
		c.bytes += f.code.chunk.Bytes()
	}
	c.add(f.bound)
	for _, u := range f.upvalues {
		c.add(*u.place)
	}
}
