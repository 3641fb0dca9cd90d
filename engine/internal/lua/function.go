package lua

import "slices"

const functionBytes, upvalueBytes = 96, 48

// Native is a function written in Go. It reads vm.Arg, and ends in vm.Return.
type Native func(vm *VM) int

// Function is a closure of Lua code, or else a Native.
type Function struct {
	code     *code
	upvalues []*upvalue

	native     Native
	nativeName string // by which a snapshot refers to it
	bound      Value  // the state of an iterator, a wrapped coroutine or a cjson.new function
	identity
}

// An upvalue is a local that closures share. It is open while the local is in the stack, and holds it afterwards.
type upvalue struct {
	place *Value
	at    int
	held  Value
}

func closedUpvalue() *upvalue {
	u := &upvalue{}
	u.place = &u.held
	return u
}

// Load returns a chunk as a function.
func Load(chunk *Chunk) Value { return (&Function{code: chunk.functions[0]}).Value() }

// closure makes one of the running function's inner functions.
func (vm *VM) closure(f *frame, index int) *Function {
	outer := vm.functionOf(f)
	code := outer.code.inner[index]
	vm.Allocate(functionBytes + code.upvalues*upvalueBytes)
	function := &Function{code: code, upvalues: make([]*upvalue, code.upvalues)}
	for i := range function.upvalues {
		if in := &outer.code.instructions[f.pc+i]; in.op == opMove {
			function.upvalues[i] = vm.capture(f.base + int(in.b))
		} else {
			function.upvalues[i] = outer.upvalues[in.b]
		}
	}
	f.pc += code.upvalues
	return function
}

// capture returns the upvalue for a place in the stack.
func (t *thread) capture(at int) *upvalue {
	i := len(t.open)
	for i > 0 && t.open[i-1].at >= at {
		i--
	}
	if i == len(t.open) || t.open[i].at != at {
		t.open = slices.Insert(t.open, i, &upvalue{place: &t.stack[at], at: at})
	}
	return t.open[i]
}

// close moves the captured locals from a place on out of the stack.
func (t *thread) close(from int) {
	for last := len(t.open) - 1; last >= 0 && t.open[last].at >= from; last-- {
		u := t.open[last]
		u.held, u.place = *u.place, &u.held
		t.open[last], t.open = nil, t.open[:last]
	}
}

// bind makes a function of a registered Native, with state of its own.
func (vm *VM) bind(native string, state Value) Value {
	vm.Allocate(functionBytes)
	return (&Function{native: vm.natives[native], nativeName: native, bound: state}).Value()
}

// bound returns the state of the running Native.
func (vm *VM) bound() Value { return vm.functionOf(vm.frame()).bound }

// A hook is a Native that stands for a piece of syntax. No script can get hold of it, and no error shows it.
func hook(run Native) *Function { return &Function{native: run} }

func (f *Function) isHook() bool { return f.code == nil && f.nativeName == "" }
