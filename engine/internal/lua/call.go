package lua

// Calls and returns, whether Lua or Go makes them.

// maxDepth bounds the calls from Go into Lua, each of which deepens Go's stack.
const maxDepth = 197

// enter calls the function at a place in the stack. A Native runs at once; Lua only gets its frame.
func (vm *VM) enter(at, args, wanted int) {
	t := vm.thread
	function := t.stack[at].Function()
	if t.top = at + 1 + args; function == nil {
		function, args = vm.insertHandler(at), args+1
	}
	if len(t.frames) == maxCalls {
		vm.failHere("stack overflow")
	}
	vm.reach(at + wanted)
	code, base := function.code, at+1
	if code != nil && (code.variadic || args < code.parameters || base+code.registers > len(t.stack)) {
		base = vm.placeParameters(code, base, args)
	}
	t.addFrame(at, base, args, wanted)
	if code != nil {
		vm.Work(len(code.instructions))
		return
	}
	t.leave(at, wanted, function.native(vm))
}

func (t *thread) addFrame(at, base, args, wanted int) {
	t.frames = append(t.frames, frame{})
	f := t.frame()
	f.at, f.base, f.args, f.wanted = at, base, args, wanted
}

// leave ends the call of a Native, whose results are on top of the stack.
func (t *thread) leave(at, wanted, results int) {
	t.frames = t.frames[:len(t.frames)-1]
	t.give(at, wanted, t.top-results, results)
}

// insertHandler puts an object's __call before it, so that it becomes the first argument.
func (vm *VM) insertHandler(at int) *Function {
	handler := vm.metamethod(vm.stack[at], "__call").Function()
	if handler == nil {
		vm.failOperand("call", vm.stack[at], -1)
	}
	vm.push(Nil)
	copy(vm.stack[at+1:vm.top], vm.stack[at:])
	vm.stack[at] = handler.Value()
	return handler
}

// placeParameters returns where a function's registers start: at its first argument, or past the last if it is variadic.
func (vm *VM) placeParameters(code *code, first, args int) (base int) {
	if base = first; code.variadic {
		base += max(args, code.parameters)
	}
	vm.reach(base + code.registers)
	for i := args; i < code.parameters; i++ {
		vm.stack[first+i] = Value{}
	}
	if code.variadic {
		copy(vm.stack[base:], vm.stack[first:first+code.parameters])
		vm.stack[base+code.parameters] = Nil // arg
	}
	return base
}

// give copies values, cut or padded with nil to the number wanted, and puts the top after them.
func (t *thread) give(to, wanted, from, count int) {
	if wanted == all {
		wanted = count
	}
	stack := t.stack
	for i := range wanted {
		if i < count {
			stack[to+i] = stack[from+i]
		} else {
			stack[to+i] = Value{}
		}
	}
	t.top = to + wanted
}

// tailCall gives the running function's frame to the one that it calls. A Native needs none.
func (vm *VM) tailCall(at, args int) {
	t := vm.thread
	function := t.stack[at].Function()
	if t.top = at + 1 + args; function == nil {
		function, args = vm.insertHandler(at), args+1
	}
	if function.code == nil {
		vm.enter(at, args, all)
		return
	}
	old := *t.frame()
	t.close(old.base)
	t.frames = t.frames[:len(t.frames)-1]
	t.give(old.at, all, at, 1+args)
	vm.enter(old.at, args, old.wanted)
	t.frame().tails = old.tails + 1
}

// varargs is "...".
func (vm *VM) varargs(f *frame, to, wanted int) {
	from := f.at + 1 + vm.functionOf(f).code.parameters
	count := f.base - from
	vm.reach(to + max(count, wanted))
	vm.give(to, wanted, from, count)
	vm.Work(count / 4)
}

// call calls a function from Go, and leaves the results that are wanted on the stack.
func (vm *VM) call(wanted int, function Value, args ...Value) {
	t := vm.thread
	at := t.top
	vm.reach(at + 1) // how much is counted depends on the step at which the stack grows
	vm.reach(at + 1 + len(args))
	t.stack[at], t.top = function, at+1+len(args)
	for i, v := range args {
		t.stack[at+1+i] = v
	}
	vm.callPushed(len(args), wanted)
}

// callPushed is call for a function and arguments that are on top of the stack.
func (vm *VM) callPushed(args, wanted int) {
	if vm.depth > maxDepth {
		vm.failHere("C stack overflow")
	}
	vm.depth++
	calls := len(vm.frames)
	if vm.enter(vm.top-args-1, args, wanted); len(vm.frames) > calls {
		vm.run()
	}
	vm.depth--
}

// Apply calls a function, and returns its first result.
func (vm *VM) Apply(function Value, args ...Value) Value {
	vm.call(1, function, args...)
	return vm.pop()
}

// callAll pushes every result of a call, and counts them.
func (vm *VM) callAll(function Value, args ...Value) int {
	top := vm.top
	vm.call(all, function, args...)
	return vm.top - top
}

// Return pushes results, and counts them.
func (vm *VM) Return(results ...Value) int {
	t := vm.thread
	vm.reach(t.top + len(results))
	for i, v := range results {
		t.stack[t.top+i] = v
	}
	t.top += len(results)
	return len(results)
}

// Ignored reports whether the running Native was called as a statement, so that it need make no result.
func (vm *VM) Ignored() bool { return vm.frame().wanted == 0 }
