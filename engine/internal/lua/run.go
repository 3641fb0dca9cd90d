package lua

// The interpreter has two gears. sprint runs the instructions that can neither
// fail, call nor allocate, such as adding two numbers, and stops at the first
// that might. step runs that one by Lua's full rules. A call from Lua to Lua
// only pushes a frame, so it does not deepen Go's stack.
//
// A function is charged its length as work when it is called, and a loop its
// length at each turn, which is never less than what they run.

// run carries on the function on top of the stack until it returns.
func (vm *VM) run() {
	t := vm.thread
	for floor := len(t.frames); len(t.frames) >= floor; {
		f := t.frame()
		in := vm.sprint(f, t.functionOf(f), t.window(f))
		vm.pending = 0
		switch a := f.base + int(in.a); in.op {
		case opCall:
			vm.enter(a, t.count(a+1, in.b), int(in.c)-1)
		case opTailCall:
			vm.tailCall(a, t.count(a+1, in.b))
		case opReturn:
			t.close(f.base)
			t.leave(a, t.count(a, in.b))
		default:
			vm.step(f, in)
		}
	}
}

// sprint returns the instruction that it could not run.
func (vm *VM) sprint(f *frame, function *Function, r *registers) *instruction {
	instructions := function.code.instructions
	for pc := f.pc; ; {
		in := &instructions[pc]
		pc++
		switch in.op {
		case opMove:
			r[in.a] = r.b(in)
			continue
		case opLoadBool:
			r[in.a] = Bool(in.b != 0)
			pc += int(in.c)
			continue
		case opLoadNil:
			for i := in.a; i <= in.b; i++ {
				r[i] = Value{}
			}
			continue
		case opGetUpvalue:
			r[in.a] = *function.upvalues[in.b].place
			continue
		case opSetUpvalue:
			*function.upvalues[in.b].place = r[in.a]
			continue
		case opGetGlobal:
			if v := vm.globals.field(*in.kc, uint32(in.n)); !v.IsNil() {
				r[in.a] = v
				continue
			}
		case opGetField:
			if t := r[in.b].Table(); t != nil {
				if v := t.field(*in.kc, uint32(in.n)); t.meta == nil || !v.IsNil() {
					r[in.a] = v
					continue
				}
			}
		case opSelf:
			if object := r[in.b]; in.kc != nil {
				if v := vm.method(object, *in.kc, uint32(in.n)); !v.IsNil() {
					r[in.a], r[in.a+1] = v, object
					continue
				}
			}
		case opGet:
			if slot := r[in.b].Table().plainSlot(r.c(in)); slot != nil {
				r[in.a] = *slot
				continue
			}
		case opSet:
			if t := r[in.a].Table(); t != nil && !t.locked {
				if slot := t.plainSlot(r.b(in)); slot != nil {
					*slot = r.c(in)
					continue
				}
			}
		case opAdd:
			if b, c := r.b(in), r.c(in); b.isNumber() && c.isNumber() {
				r[in.a] = Number(b.float() + c.float())
				continue
			}
		case opSubtract, opMultiply, opDivide, opModulo:
			if b, c := r.b(in), r.c(in); b.isNumber() && c.isNumber() {
				r[in.a] = Number(calculate(in.op, b.float(), c.float()))
				continue
			}
		case opNot:
			r[in.a] = Bool(!r[in.b].IsTrue())
			continue
		case opEqual:
			if b, c := r.b(in), r.c(in); b.isNumber() || b.word != c.word { // otherwise it may take a metamethod, or a long look
				pc += skipUnless(same(b, c), in.a)
				continue
			}
		case opLess:
			if b, c := r.b(in), r.c(in); b.isNumber() && c.isNumber() {
				pc += skipUnless(b.float() < c.float(), in.a)
				continue
			}
		case opAtMost:
			if b, c := r.b(in), r.c(in); b.isNumber() && c.isNumber() {
				pc += skipUnless(b.float() <= c.float(), in.a)
				continue
			}
		case opTest:
			pc += skipUnless(r[in.a].IsTrue(), in.c)
			continue
		case opTestSet:
			if skipUnless(r[in.b].IsTrue(), in.c) == 0 {
				r[in.a] = r[in.b]
			} else {
				pc++
			}
			continue
		case opJump:
			if vm.fuel >= 0 {
				vm.fuel += min(int(in.n), 0)
				pc += int(in.n)
				continue
			}
		case opForLoop:
			if vm.fuel >= 0 {
				limit, step := r[in.a+1].float(), r[in.a+2].float()
				if i := r[in.a].float() + step; step > 0 && i <= limit || !(step > 0) && i >= limit {
					r[in.a], r[in.a+3] = Number(i), Number(i)
					vm.fuel += int(in.n)
					pc += int(in.n)
				}
				continue
			}
		}
		f.pc = pc
		return in
	}
}

func skipUnless(truth bool, want uint8) int {
	if truth == (want != 0) {
		return 0
	}
	return 1
}

// step runs one instruction. A metamethod may move the stack and the frames, so neither r nor f outlasts a call.
func (vm *VM) step(f *frame, in *instruction) {
	t := vm.thread
	r, a := t.window(f), f.base+int(in.a)
	t.top = f.base + t.functionOf(f).code.registers
	switch in.op {
	case opGetGlobal:
		t.store(a, vm.index(vm.globals.Value(), *in.kc))
	case opSetGlobal:
		vm.assign(vm.globals.Value(), *in.kc, r[in.a])
	case opGet, opGetField:
		t.store(a, vm.index(r[in.b], r.c(in)))
	case opSelf:
		object, key := r[in.b], r.c(in)
		r[in.a+1] = object
		t.store(a, vm.index(object, key))
	case opSet:
		vm.assign(r[in.a], r.b(in), r.c(in))
	case opAdd, opSubtract, opMultiply, opDivide, opModulo, opPower:
		t.store(a, vm.arithmetic(in.op, r.b(in), r.c(in)))
	case opNegate:
		t.store(a, vm.arithmetic(in.op, r[in.b], r[in.b]))
	case opLength:
		r[in.a] = vm.length(r[in.b])
	case opConcat:
		t.store(a, vm.concat(f.base+int(in.b), f.base+int(in.c)))
	case opEqual:
		t.skip(skipUnless(vm.equal(r.b(in), r.c(in)), in.a))
	case opLess:
		t.skip(skipUnless(vm.less(r.b(in), r.c(in)), in.a))
	case opAtMost:
		t.skip(skipUnless(vm.atMost(r.b(in), r.c(in)), in.a))
	case opJump, opForLoop: // the slice is used up
		vm.endSlice()
		f.pc--
	case opForPrepare:
		vm.prepareLoop(r[in.a : in.a+3])
		f.pc += int(in.n)
	case opIterate:
		vm.iterate(a, int(in.c))
	case opClose:
		t.close(a)
	case opClosure:
		r[in.a] = vm.closure(f, int(in.n)).Value()
	case opVarargs:
		vm.varargs(f, a, int(in.b)-1)
	}
}

func (vm *VM) prepareLoop(bounds []Value) {
	for i, part := range [...]string{"initial value", "limit", "step"} {
		n, ok := vm.toNumber(bounds[i])
		if !ok {
			vm.failHere("'for' " + part + " must be a number")
		}
		bounds[i] = Number(n)
	}
	bounds[0] = Number(bounds[0].float() - bounds[2].float())
}

// iterate calls the iterator at a place in the stack, for that many variables.
func (vm *VM) iterate(at, variables int) {
	t := vm.thread
	t.top = at + 3
	vm.call(variables, t.stack[at], t.stack[at+1], t.stack[at+2])
	if t.stack[at+2] = t.stack[at+3]; t.stack[at+2].IsNil() {
		t.skip(1)
	}
}
