package lua

// The interpreter has two gears. The first switch in run takes the usual case of an
// instruction, such as adding two numbers, where nothing can fail or allocate. It
// calls as little as it can, since in WASM a call costs more than most instructions.
// What it leaves is run by Lua's full rules. A call from Lua to Lua only pushes a
// frame, so it does not deepen Go's stack.
//
// A function is charged its length as work when it is called, and a loop its
// length at each turn, which is never less than what they run.

// run carries on the function on top of the stack until it returns.
func (vm *VM) run() {
	t := vm.thread
	floor := len(t.frames)
resume: // the stack and the frames may have moved
	f := t.frame()
	function, r := t.functionOf(f), t.window(f)
	_ = r[0] // checked for nil here, and not at each use
	for next := &function.code.instructions[f.pc]; ; {
		in := next
		next = in.next
		if in.op == opMove { // the commonest, and a switch is a search in WASM
			r[in.a] = *r.b(in)
			continue
		}
		switch in.op {
		case opLoadBool:
			r[in.a] = Bool(in.b != 0)
			next = in.target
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
		case opGetGlobal, opGetField:
			table := vm.globals
			if in.op == opGetField {
				table = r[in.b].Table()
			}
			if table != nil {
				slot := table.sharedSlot(in.kc, in.n)
				if slot == nil {
					slot = table.fieldSlot(in.kc, in.n)
				}
				if table.meta == nil || !slot.IsNil() {
					r[in.a] = *slot
					continue
				}
			}
		case opSelf:
			if object := r[in.b]; in.kc != nil {
				if slot := vm.method(object, in.kc, in.n); !slot.IsNil() {
					r[in.a], r[in.a+1] = *slot, object
					continue
				}
			}
		case opGet:
			if table := r[in.b].Table(); table != nil {
				slot := table.itemSlot(r.c(in))
				if slot == nil {
					slot = table.keySlot(r.c(in))
				}
				if slot != nil && (table.meta == nil || !slot.IsNil()) {
					r[in.a] = *slot
					continue
				}
			}
		case opSet:
			if table := r[in.a].Table(); table != nil && !table.locked {
				slot := table.itemSlot(r.b(in))
				if slot == nil {
					slot = table.keySlot(r.b(in))
				}
				if slot != nil && (table.meta == nil || !slot.IsNil()) {
					*slot = *r.c(in)
					continue
				}
			}
		case opAdd:
			if b, c := r.b(in), r.c(in); b.isNumber() && c.isNumber() {
				r[in.a].setNumber(*b.number() + *c.number())
				continue
			}
		case opSubtract, opMultiply, opDivide, opModulo:
			if b, c := r.b(in), r.c(in); b.isNumber() && c.isNumber() {
				r[in.a].setNumber(calculate(in.op, *b.number(), *c.number()))
				continue
			}
		case opNot:
			r[in.a] = Bool(!r[in.b].IsTrue())
			continue
		case opEqual:
			if b, c := r.b(in), r.c(in); b.isNumber() {
				next = vm.branch(in, (c.isNumber() && *b.number() == *c.number()) == (in.a != 0))
				continue
			} else if b.word != c.word { // otherwise it may take a metamethod, or a long look
				next = vm.branch(in, in.a == 0)
				continue
			}
		case opLess:
			if b, c := r.b(in), r.c(in); b.isNumber() && c.isNumber() {
				next = vm.branch(in, (*b.number() < *c.number()) == (in.a != 0))
				continue
			}
		case opAtMost:
			if b, c := r.b(in), r.c(in); b.isNumber() && c.isNumber() {
				next = vm.branch(in, (*b.number() <= *c.number()) == (in.a != 0))
				continue
			}
		case opTest:
			next = vm.branch(in, r[in.a].IsTrue() == (in.c != 0))
			continue
		case opTestSet:
			taken := r[in.b].IsTrue() == (in.c != 0)
			if taken {
				r[in.a] = r[in.b]
			}
			next = vm.branch(in, taken)
			continue
		case opJump:
			if vm.fuel >= 0 {
				vm.fuel += min(int(in.n), 0)
				next = in.target
				continue
			}
		case opCall:
			if callee := r[in.a].Function(); callee != nil && callee.code != nil {
				code, at, calls := callee.code, f.base+int(in.a), len(t.frames)
				if int(in.b) > code.parameters && !code.variadic && at+max(1+code.registers, int(in.c)) <= len(t.stack) &&
					calls < min(cap(t.frames), maxCalls) && vm.fuel >= len(code.instructions) {
					vm.fuel -= len(code.instructions)
					f.pc = int(in.after)
					t.frames = t.frames[:calls+1]
					f = &t.frames[calls]
					f.at, f.base, f.pc, f.args, f.wanted, f.tails = at, at+1, 0, int(in.b)-1, int(in.c)-1, 0
					function, r, next = callee, t.window(f), &code.instructions[0]
					_ = r[0]
					continue
				}
			}
		case opReturn:
			if in.b == 2 && f.wanted == 1 && (len(t.open) == 0 || t.open[len(t.open)-1].at < f.base) {
				t.stack[f.at], t.top, vm.pending = r[in.a], f.at+1, 0
				if t.frames = t.frames[:len(t.frames)-1]; len(t.frames) < floor {
					return
				}
				goto resume
			}
		case opForLoop:
			if vm.fuel >= 0 {
				limit, step := *r[in.a+1].number(), *r[in.a+2].number()
				if i := *r[in.a].number() + step; step > 0 && i <= limit || !(step > 0) && i >= limit {
					r[in.a].setNumber(i)
					r[in.a+3].setNumber(i)
					vm.fuel += int(in.n)
					next = in.target
				}
				continue
			}
		}
		f.pc, vm.pending = int(in.after), 0
		switch a := f.base + int(in.a); in.op {
		case opCall:
			args, wanted := t.count(a+1, in.b), int(in.c)-1
			if callee := r[in.a].Function(); callee != nil && callee.code == nil && len(t.frames) < maxCalls && a+wanted <= len(t.stack) {
				t.top = a + 1 + args // as enter would, without the call
				t.addFrame(a, a+1, args, wanted)
				t.leave(a, wanted, callee.native(vm))
			} else {
				vm.enter(a, args, wanted)
			}
		case opTailCall:
			vm.tailCall(a, t.count(a+1, in.b))
		case opReturn:
			t.close(f.base)
			t.frames = t.frames[:len(t.frames)-1]
			if t.give(f.at, f.wanted, a, t.count(a, in.b)); len(t.frames) < floor {
				return
			}
		case opIterate:
			vm.iterate(a, int(in.c))
		case opConcat:
			t.top = f.base + function.code.registers
			t.store(a, vm.concat(f.base+int(in.b), f.base+int(in.c)))
		default:
			vm.step(f, in)
		}
		goto resume
	}
}

// branch returns what follows a test. It takes the test's jump too, unless that has to end the slice.
func (vm *VM) branch(in *instruction, taken bool) *instruction {
	if !taken {
		return in.next.next
	} else if vm.fuel < 0 {
		return in.next
	}
	return in.target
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
		t.store(a, vm.index(r[in.b], *r.c(in)))
	case opSelf:
		object, key := r[in.b], *r.c(in)
		r[in.a+1] = object
		t.store(a, vm.index(object, key))
	case opSet:
		vm.assign(r[in.a], *r.b(in), *r.c(in))
	case opAdd, opSubtract, opMultiply, opDivide, opModulo, opPower:
		t.store(a, vm.arithmetic(in.op, *r.b(in), *r.c(in)))
	case opNegate:
		t.store(a, vm.arithmetic(in.op, r[in.b], r[in.b]))
	case opLength:
		r[in.a] = vm.length(r[in.b])
	case opEqual:
		t.skip(skipUnless(vm.equal(*r.b(in), *r.c(in)), in.a))
	case opLess:
		t.skip(skipUnless(vm.less(*r.b(in), *r.c(in)), in.a))
	case opAtMost:
		t.skip(skipUnless(vm.atMost(*r.b(in), *r.c(in)), in.a))
	case opJump, opForLoop: // the slice is used up
		vm.endSlice()
		f.pc--
	case opForPrepare:
		vm.prepareLoop(r[in.a : in.a+3])
		f.pc += int(in.n)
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
	vm.reach(at + 6)
	s := (*[6]Value)(t.stack[at:])
	s[3], s[4], s[5], t.top = s[0], s[1], s[2], at+6
	vm.callPushed(2, variables)
	if t.stack[at+2] = t.stack[at+3]; t.stack[at+2].IsNil() {
		t.skip(1)
	}
}
