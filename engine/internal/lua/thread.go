package lua

// A thread is a stack of values and a stack of calls: the main one, or a
// coroutine's. A call's function lies on the stack with its arguments above it,
// and its results take the function's place.

import "github.com/kvplay/kvplay/engine/internal/lua/syntax"

const (
	maxCalls   = 20_000
	maxStack   = 50 * maxCalls
	firstStack = 64
	frameBytes = 48
	all        = -1 // results
)

type thread struct {
	stack  []Value // as far as this run has reached; there is always room for a window past the end
	top    int     // the end of a Native's values, or of the last call's results
	frames []frame
	open   []*upvalue // in order of their place in the stack
}

type frame struct {
	at, base int // where its function and its first register are
	pc       int
	args     int
	wanted   int // results
	tails    int // calls that it has replaced
}

func newThread() *thread { return &thread{stack: make([]Value, 0, firstStack+len(registers{}))} }

// reset leaves nothing of a run, so that the next goes alike after a snapshot.
func (t *thread) reset() {
	if len(t.stack) > firstStack {
		*t = *newThread()
	}
	clear(t.stack)
	t.stack, t.top = t.stack[:0], 0
}

func (t *thread) frame() *frame { return &t.frames[len(t.frames)-1] }

func (t *thread) functionOf(f *frame) *Function { return (*Function)(t.stack[f.at].data) }

func (t *thread) window(f *frame) *registers {
	return (*registers)(t.stack[f.base : f.base+len(registers{})])
}

// store and skip look at the thread only after their arguments, which may have moved it, are worked out.
func (t *thread) store(at int, v Value) { t.stack[at] = v }

func (t *thread) skip(instructions int) { t.frame().pc += instructions }

// count reads an instruction's number of values: one more than it is, or 0 for all up to the top.
func (t *thread) count(from int, coded uint8) int {
	if coded == 0 {
		return t.top - from
	}
	return int(coded) - 1
}

// reach makes the stack at least that long.
func (vm *VM) reach(length int) {
	if length > len(vm.stack) {
		vm.lengthen(length)
	}
}

func (vm *VM) lengthen(length int) {
	t := vm.thread
	if length > maxStack {
		vm.failHere("stack overflow")
	}
	if length+len(registers{}) > cap(t.stack) {
		t.stack = append(make([]Value, 0, 2*length+len(registers{})), t.stack...)
		vm.allowance -= length * (slotBytes + frameBytes) // the next allocation may then call a census
		for _, u := range t.open {
			u.place = &t.stack[u.at]
		}
	}
	t.stack = t.stack[:length]
}

func (vm *VM) push(v Value) {
	t := vm.thread
	vm.reach(t.top + 1)
	t.stack[t.top] = v
	t.top++
}

func (t *thread) pop() Value {
	t.top--
	return t.stack[t.top]
}

// live returns the values that are in use, and lets go of those beyond.
func (t *thread) live() []Value {
	end := t.top
	for i := range t.frames {
		if f := &t.frames[i]; t.functionOf(f).code != nil {
			end = max(end, f.base+t.functionOf(f).code.registers)
		}
	}
	clear(t.stack[end:])
	return t.stack[:end]
}

// level returns the running function's frame for 0, its caller's for 1, and so
// on. It is nil past the end, and for a caller that a tail call has replaced.
func (t *thread) level(n int) *frame {
	for i := len(t.frames) - 1; i >= 0 && n >= 0; i-- {
		f := &t.frames[i]
		if t.functionOf(f).isHook() {
			continue
		}
		if n == 0 {
			return f
		}
		n -= 1 + f.tails
	}
	return nil
}

// site returns where a level is in its chunk, which is nil unless it runs Lua.
func (t *thread) site(level int) (*Chunk, syntax.Site) {
	f := t.level(level)
	if f == nil || t.functionOf(f).code == nil {
		return nil, syntax.Site{}
	}
	code := t.functionOf(f).code
	return code.chunk, code.chunk.sites[code.sites[max(f.pc-1, 0)]]
}
