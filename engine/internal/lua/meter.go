package lua

// Work is counted in instructions: gopher-lua asks its context for Done before
// each one, and library functions add in proportion to what they do. After every
// slice the host may pause or end the script.
//
// Memory is counted as it is allocated. Garbage counts too, so when the count
// passes an allowance, a census measures what the script can still reach, and
// the host says whether that fits. Neither depends on Go's collector or a clock.

import (
	"context"
	"unsafe"
)

const (
	sliceWork    = 200_000
	bytesPerWork = 64      // allocating or scanning this much counts as an instruction
	smallHeap    = 4 << 20 // a script may always hold this much
	// Closures and numbers are made without a hook, so each instruction is taken to allocate a little.
	bytesPerInstruction = 16
)

type budget struct {
	metered   bool // nothing is counted between runs
	fuel      int  // work left in this slice
	allowance int  // bytes left until the next census
	pending   int  // bytes allocated during this instruction, which only Go may be holding yet
	buffered  int  // bytes in the buffers of library functions that are calling back into Lua
}

type meter struct {
	context.Context
	vm *VM
}

func (m meter) Done() <-chan struct{} {
	m.vm.pending = 0
	m.vm.Work(1)
	return nil
}

// Work counts as much work as n instructions.
func (vm *VM) Work(n int) {
	if vm.fuel -= n; vm.fuel < 0 && vm.metered {
		vm.endSlice()
	}
}

func (vm *VM) endSlice() {
	vm.fuel = sliceWork
	vm.haltOn(vm.host.Pause())
	vm.spend(sliceWork * bytesPerInstruction)
}

// scan counts the work of reading a string.
func (vm *VM) scan(s string) { vm.Work(len(s) / bytesPerWork) }

// Allocate must come before that many bytes are allocated.
func (vm *VM) Allocate(bytes int) {
	if vm.metered {
		vm.pending += bytes
		vm.spend(bytes)
		vm.Work(bytes / bytesPerWork)
	}
}

func (vm *VM) spend(bytes int) {
	if vm.allowance -= bytes; vm.allowance >= 0 {
		return
	}
	vm.allowance = 0 // if this run is refused, the next must be measured too
	held := vm.census() + vm.pending + vm.buffered
	if held > smallHeap {
		vm.haltOn(vm.host.Reserve(int64(held)))
	}
	vm.allowance = max(smallHeap, held/4)
}

// NewString counts a string that was made outside.
func (vm *VM) NewString(s string) Value {
	vm.Allocate(len(s))
	return String(s)
}

// census measures everything that can be reached.
func (vm *VM) census() int {
	c := counter{seen: map[any]bool{}}
	c.add(vm.Roots)
	if vm.globals != nil {
		c.add(vm.globals)
	}
	c.addThread(&vm.mainThread)
	for _, co := range vm.coroutines {
		c.bytes += coroutineBytes
		c.addThread(&co.thread)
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
	seen  map[any]bool
	queue []Value
}

func (c *counter) isNew(object any) bool {
	seen := c.seen[object]
	c.seen[object] = true
	return !seen
}

func (c *counter) addThread(t *thread) {
	c.bytes += t.registers.top * slotBytes
	for _, v := range t.registers.array[:t.registers.top] {
		c.add(v)
	}
}

func (c *counter) add(v Value) {
	const worthSharing = 256
	type span struct {
		start  *byte
		length int
	}
	switch v := v.(type) {
	case String:
		if len(v) < worthSharing || c.isNew(span{unsafe.StringData(string(v)), len(v)}) {
			c.bytes += len(v)
		}
	case *Table, *Function, *coroutine:
		if c.isNew(v) {
			c.queue = append(c.queue, v)
		}
	case *annex:
		c.add(v.bound)
	}
}

func (c *counter) open(object Value) {
	const functionBytes, upvalueBytes = 96, 64
	switch object := object.(type) {
	case *Table:
		c.bytes += tableBytes + len(object.array)*slotBytes + len(object.nodes)*nodeBytes
		if object.meta != nil {
			c.add(object.meta)
		}
		for _, v := range object.array {
			c.add(v)
		}
		for _, n := range object.nodes {
			c.add(n.key)
			c.add(n.value)
		}
	case *Function:
		c.bytes += functionBytes + len(object.Upvalues)*upvalueBytes
		if !object.IsG && c.isNew(originOf(object).chunk) {
			c.bytes += originOf(object).chunk.Bytes()
		}
		for _, upvalue := range object.Upvalues {
			c.add(upvalue.Value())
		}
	case *coroutine:
		c.bytes += int(unsafe.Sizeof(*object))
		c.add(object.body)
	}
}

// buffer builds a string within the script's memory.
type buffer struct {
	vm    *VM
	bytes []byte
}

func (b *buffer) grow(n int) {
	if need := len(b.bytes) + n; need > cap(b.bytes) {
		size := max(need, 2*cap(b.bytes), 32)
		b.vm.Allocate(size)
		b.bytes = append(make([]byte, 0, size), b.bytes...)
	}
}

func (b *buffer) add(s string) {
	b.grow(len(s))
	b.bytes = append(b.bytes, s...)
}

func (b *buffer) addByte(c byte) {
	b.grow(1)
	b.bytes = append(b.bytes, c)
}

func (b *buffer) fill(c byte, n int) {
	for b.grow(n); n > 0; n-- {
		b.bytes = append(b.bytes, c)
	}
}

// during counts the buffer as held while Lua code runs.
func (b *buffer) during(run func()) {
	size := cap(b.bytes)
	b.vm.buffered += size
	defer func() { b.vm.buffered -= size }()
	run()
}

// value ends the use of the buffer.
func (b *buffer) value() Value { return String(unsafe.String(unsafe.SliceData(b.bytes), len(b.bytes))) }
