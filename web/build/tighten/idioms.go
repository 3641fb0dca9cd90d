package tighten

// Go computes everything in 64 bits, truth values and addresses too. These are shorter ways to say what it often says.

import "slices"

func (f *function) shorten() {
	var code []instruction
	for _, i := range f.code {
		code = append(code, i)
		for shortened := true; shortened; {
			code, shortened = shortenEnd(code)
		}
	}
	f.code = code
}

// shortenEnd replaces an idiom that the code ends with.
func shortenEnd(code []instruction) ([]instruction, bool) {
	n := len(code)
	switch {
	case endsWith(code, opI64Extend, opI32Wrap):
		return code[:n-2], true
	case endsWith(code, opI64Extend, opI64Eqz):
		return append(code[:n-2], op(opI32Eqz)), true
	case endsWith(code, opI32Eqz, opI32Eqz, opIf), endsWith(code, opI32Eqz, opI32Eqz, opBrIf), endsWith(code, opI32Eqz, opI32Eqz, opI32Eqz):
		return slices.Delete(code, n-3, n-1), true
	case endsWith(code, opLocalGet, opI32Const, opI32Add, opLocalTee, opGlobalSet, opLocalGet, opI32Const, opI32Add, opLocalTee, opGlobalSet) &&
		code[n-6].n == stackGlobal && code[n-5].n == stackLocal && code[n-1].n == stackGlobal:
		// Popping the frame, and then the return address.
		code[n-9].n += code[n-4].n
		return code[:n-5], true
	case isAccess(code[n-1].op):
		return foldStackOffset(code)
	}
	return code, false
}

func endsWith(code []instruction, want ...opcode) bool {
	return len(code) >= len(want) && slices.EqualFunc(code[len(code)-len(want):], want, func(i instruction, o opcode) bool { return i.op == o })
}

// foldStackOffset moves a constant that is added to the stack pointer into the load or store at the end.
func foldStackOffset(code []instruction) ([]instruction, bool) {
	last := len(code) - 1
	end := last // of the address
	for needed := count(code[last].op >= opFirstStore); needed > 0; end-- {
		switch o := code[end-1].op; {
		case o == opLocalGet || o == opI64Const || o == opI32Const:
			needed--
		case o == opI64Add:
			needed++
		case o != opI64Extend && o != opI32Wrap && (!isAccess(o) || o >= opFirstStore):
			return code, false
		}
	}
	if !endsWith(code[:end], opLocalGet, opI64Extend, opI64Const, opI64Add, opI32Wrap) || code[end-5].n != stackLocal || code[end-3].n < 0 {
		return code, false
	}
	code[last].n += code[end-3].n
	return slices.Delete(code, end-4, end), true
}
