package lua

// gopher-lua compiles to Lua 5.1's register code. Its instructions are unpacked
// here once, so that running one takes no shifts and no search for a constant.

import (
	"cmp"
	"strings"

	gopher "github.com/yuin/gopher-lua"

	"github.com/kvplay/kvplay/engine/internal/lua/syntax"
)

// code is a compiled function.
type code struct {
	chunk        *Chunk
	index        int // among the chunk's functions
	instructions []instruction
	sites        []int // for each instruction, a position in the chunk's
	inner        []*code
	parameters   int
	registers    int
	upvalues     int
	variadic     bool
}

// An instruction works on registers a, b and c. A constant may stand in for either of the last two.
type instruction struct {
	op, a, b, c uint8
	n           int32 // how far to jump, which inner function, or the hash of a constant key
	kb, kc      *Value
	after       int32 // the position of next
	next        *instruction
	target      *instruction // where it goes if it jumps
}

const maxJump = 1<<17 - 1

// registers is a function's window on the stack. No uint8 can point outside it.
type registers [256]Value

func (r *registers) b(in *instruction) *Value {
	if in.kb != nil {
		return in.kb
	}
	return &r[in.b]
}

func (r *registers) c(in *instruction) *Value {
	if in.kc != nil {
		return in.kc
	}
	return &r[in.c]
}

// The operations that the interpreter knows.
const (
	opMove       = uint8(gopher.OP_MOVE)       // a = b
	opLoadBool   = uint8(gopher.OP_LOADBOOL)   // a = (b is 1), and skip c instructions
	opLoadNil    = uint8(gopher.OP_LOADNIL)    // registers a to b = nil
	opGetUpvalue = uint8(gopher.OP_GETUPVAL)   // a = upvalue b
	opSetUpvalue = uint8(gopher.OP_SETUPVAL)   // upvalue b = a
	opGetGlobal  = uint8(gopher.OP_GETGLOBAL)  // a = _G[c]
	opSetGlobal  = uint8(gopher.OP_SETGLOBAL)  // _G[c] = a
	opGet        = uint8(gopher.OP_GETTABLE)   // a = b[c]
	opGetField   = uint8(gopher.OP_GETTABLEKS) // the same, for a constant string
	opSelf       = uint8(gopher.OP_SELF)       // a, a+1 = b[c], b
	opSet        = uint8(gopher.OP_SETTABLE)   // a[b] = c
	opAdd        = uint8(gopher.OP_ADD)        // a = b + c, and so on
	opSubtract   = uint8(gopher.OP_SUB)
	opMultiply   = uint8(gopher.OP_MUL)
	opDivide     = uint8(gopher.OP_DIV)
	opModulo     = uint8(gopher.OP_MOD)
	opPower      = uint8(gopher.OP_POW)
	opNegate     = uint8(gopher.OP_UNM) // a = -b, and so on
	opNot        = uint8(gopher.OP_NOT)
	opLength     = uint8(gopher.OP_LEN)
	opConcat     = uint8(gopher.OP_CONCAT) // a = registers b to c, joined
	opJump       = uint8(gopher.OP_JMP)
	opEqual      = uint8(gopher.OP_EQ) // skip the next unless (b == c) is a, and so on
	opLess       = uint8(gopher.OP_LT)
	opAtMost     = uint8(gopher.OP_LE)
	opTest       = uint8(gopher.OP_TEST)    // skip the next unless a's truth is c
	opTestSet    = uint8(gopher.OP_TESTSET) // the same for b, and if not skipping, a = b
	opCall       = uint8(gopher.OP_CALL)    // call a with b-1 arguments for c-1 results; 0 means all there are
	opTailCall   = uint8(gopher.OP_TAILCALL)
	opReturn     = uint8(gopher.OP_RETURN)   // b-1 values from a on
	opForPrepare = uint8(gopher.OP_FORPREP)  // a, a+1 and a+2 are the start, the limit and the step
	opForLoop    = uint8(gopher.OP_FORLOOP)  // a+3 is the script's variable
	opIterate    = uint8(gopher.OP_TFORLOOP) // c values from a+3 on = a(a+1, a+2); skip the next at the end
	opClose      = uint8(gopher.OP_CLOSE)    // the upvalues from a on
	opClosure    = uint8(gopher.OP_CLOSURE)  // a = a new function; one instruction follows for each upvalue
	opVarargs    = uint8(gopher.OP_VARARG)   // b-1 values from a on = ...
)

// adopt unpacks a function and those inside it. It returns nil if one is too large.
func (c *Chunk) adopt(proto *gopher.FunctionProto, names map[string]Value) *code {
	own := &code{
		chunk: c, index: len(c.functions), sites: fillSites(proto.DbgSourcePositions),
		parameters: int(proto.NumParameters), upvalues: int(proto.NumUpvalues), variadic: proto.IsVarArg != 0,
		registers: int(proto.NumUsedRegisters) + 1, instructions: make([]instruction, len(proto.Code)),
	}
	c.functions = append(c.functions, own)
	constants := unpackConstants(proto.Constants, names)
	for pc, packed := range proto.Code {
		if own.instructions[pc] = unpackInstruction(packed, constants); !own.admit(&own.instructions[pc]) {
			return nil
		}
	}
	link(own.instructions)
	own.inner = make([]*code, len(proto.FunctionPrototypes))
	for i, inner := range proto.FunctionPrototypes {
		if own.inner[i] = c.adopt(inner, names); own.inner[i] == nil {
			return nil
		}
	}
	return own
}

// admit makes up for what the compiler overlooks: the registers of new closures
// and of loops' variables, and that a backward jump may not fit in its instruction.
func (c *code) admit(in *instruction) bool {
	c.registers = max(c.registers, int(in.a)+1)
	if in.op == opForLoop || in.op == opIterate {
		c.registers = max(c.registers, int(in.a)+4+int(in.c))
	}
	jumps := in.op == opJump || in.op == opForPrepare
	return c.registers < len(registers{}) && (!jumps || len(c.instructions) <= maxJump)
}

// link points each instruction at those that can follow it. A test passes over its jump if that is forwards, and so costs no work.
func link(instructions []instruction) {
	for pc := len(instructions) - 1; pc >= 0; pc-- {
		in := &instructions[pc]
		if in.after = int32(pc + 1); in.op == opReturn {
			continue
		}
		in.next = &instructions[pc+1]
		switch in.target = in.next; {
		case in.op == opJump || in.op == opForLoop:
			in.target = &instructions[in.after+in.n]
		case in.op == opLoadBool && in.c != 0:
			in.target = in.next.next
		case in.op != opLoadBool && in.next.op == opJump && in.next.n >= 0:
			in.target = in.next.target
		}
	}
}

// unpackConstants gives all of a chunk's functions the same copy of a short string.
func unpackConstants(packed []gopher.LValue, names map[string]Value) []Value {
	constants := make([]Value, len(packed))
	for i, constant := range packed {
		if n, ok := constant.(gopher.LNumber); ok {
			constants[i] = Number(float64(n))
		} else if text := constant.String(); len(text) >= worthSharing {
			constants[i] = String(text)
		} else if constants[i], ok = names[text]; !ok {
			constants[i] = String(strings.Clone(text)) // a table may keep it, and must not keep the source
			names[text] = constants[i]
		}
	}
	return constants
}

func unpackInstruction(packed uint32, constants []Value) instruction {
	const isConstant = 0x100
	op, a, b, c, wide := int(packed>>26), uint8(packed>>18), packed&0x1ff, packed>>9&0x1ff, int32(packed&0x3ffff)
	in := instruction{op: uint8(op), a: a}
	switch op {
	case gopher.OP_NOP:
		in.op = opJump
	case gopher.OP_JMP, gopher.OP_FORPREP, gopher.OP_FORLOOP:
		in.n = wide - maxJump
	case gopher.OP_CLOSURE:
		in.n = wide
	case gopher.OP_LOADK:
		in.op, in.kb = opMove, &constants[wide]
	case gopher.OP_MOVEN: // the moves that it stands for still follow it
		in.op, in.b = opMove, uint8(b)
	case gopher.OP_GETGLOBAL, gopher.OP_SETGLOBAL:
		if in.kc = &constants[wide]; in.kc.text() == syntax.HookTable {
			in.op, in.kb = opMove, new(hook(construct).Value())
		} else if in.kc.text() == syntax.HookArg {
			in.op, in.kb = opMove, new(hook(argTable).Value())
		}
	default:
		if in.b, in.c = uint8(b), uint8(c); b&isConstant != 0 {
			in.kb = &constants[in.b]
		}
		if c&isConstant != 0 {
			in.kc = &constants[in.c]
		}
	}
	switch {
	case op == gopher.OP_SETTABLEKS:
		in.op = opSet
	case in.op == opGetField && in.kc == nil:
		in.op = opGet
	case in.kc != nil && (in.op == opGetField || in.op == opGetGlobal || in.op == opSelf):
		in.n = int32(hashString(in.kc.text()))
	}
	return in
}

// fillSites lends a neighbour's site to each instruction that cannot fail, since a script can be killed anywhere.
func fillSites(sites []int) []int {
	for pc := 1; pc < len(sites); pc++ {
		sites[pc] = cmp.Or(sites[pc], sites[pc-1])
	}
	for pc := len(sites) - 2; pc >= 0; pc-- {
		sites[pc] = cmp.Or(sites[pc], sites[pc+1])
	}
	return sites
}
