package tighten

// This file reads and writes the instructions that Go emits.

import (
	"encoding/binary"
	"fmt"
)

type opcode byte

const (
	opUnreachable  opcode = 0x00
	opNop          opcode = 0x01
	opBlock        opcode = 0x02
	opLoop         opcode = 0x03
	opIf           opcode = 0x04
	opEnd          opcode = 0x0b
	opBr           opcode = 0x0c
	opBrIf         opcode = 0x0d
	opBrTable      opcode = 0x0e
	opReturn       opcode = 0x0f
	opCall         opcode = 0x10
	opCallIndirect opcode = 0x11
	opLocalGet     opcode = 0x20
	opLocalSet     opcode = 0x21
	opLocalTee     opcode = 0x22
	opGlobalGet    opcode = 0x23
	opGlobalSet    opcode = 0x24
	opFirstAccess  opcode = 0x28
	opI64Load      opcode = 0x29
	opFirstStore   opcode = 0x36
	opI64Store     opcode = 0x37
	opLastAccess   opcode = 0x3e
	opMemorySize   opcode = 0x3f
	opMemoryGrow   opcode = 0x40
	opI32Const     opcode = 0x41
	opI64Const     opcode = 0x42
	opF32Const     opcode = 0x43
	opF64Const     opcode = 0x44
	opI32Eqz       opcode = 0x45
	opI64Eqz       opcode = 0x50
	opI32Add       opcode = 0x6a
	opI32Sub       opcode = 0x6b
	opI64Add       opcode = 0x7c
	opI64And       opcode = 0x83
	opI64ShrU      opcode = 0x88
	opI32Wrap      opcode = 0xa7
	opI64Extend    opcode = 0xad
	opLastPlain    opcode = 0xc4
	opPrefix       opcode = 0xfc
)

// What may follow opPrefix, besides the saturating conversions before them.
const (
	memoryCopy = 10
	memoryFill = 11
)

const (
	noResult = 0x40
	typeI32  = 0x7f
)

// An instruction has at most one number that matters here. Any other immediates stay bytes.
type instruction struct {
	op    opcode
	n     int64   // an index, depth, constant or offset
	bytes []byte  // of a float, a type or an alignment
	table []int64 // the depths of a br_table, the default last
}

func op(code opcode) instruction            { return instruction{op: code} }
func with(code opcode, n int64) instruction { return instruction{op: code, n: n} }
func open(code opcode) instruction          { return instruction{op: code, bytes: []byte{noResult}} }

// access loads or stores a word.
func access(code opcode, offset int64) instruction {
	const alignment = 3
	return instruction{op: code, n: offset, bytes: []byte{alignment}}
}

func (i instruction) is(other instruction) bool { return i.op == other.op && i.n == other.n }
func (i instruction) opens() bool               { return opBlock <= i.op && i.op <= opIf }

type function struct {
	locals []localRun
	code   []instruction // without the last end
}

type localRun struct {
	count int64
	kind  byte
}

// addLocal declares one more i32 in a function of Go's one-parameter kind, and returns its index.
func (f *function) addLocal() (index int64) {
	f.locals = append(f.locals, localRun{1, typeI32})
	for _, run := range f.locals {
		index += run.count
	}
	return index
}

func decode(body []byte) (*function, error) {
	r, f := reader{body}, &function{}
	for range r.uint() {
		f.locals = append(f.locals, localRun{r.uint(), r.byte()})
	}
	for len(r.rest) > 1 {
		i := op(opcode(r.byte()))
		switch {
		case i.opens():
			i.bytes = r.take(1)
		case i.op == opBrTable:
			for range r.uint() + 1 {
				i.table = append(i.table, r.uint())
			}
		case i.op == opCallIndirect:
			i.n = r.uint()
			r.byte()
		case i.op == opI32Const || i.op == opI64Const:
			i.n = r.int()
		case i.op == opF32Const:
			i.bytes = r.take(4)
		case i.op == opF64Const:
			i.bytes = r.take(8)
		case i.op == opPrefix:
			i.n = r.uint()
			r.take(memoriesNamed(i.n))
		case isAccess(i.op):
			i.bytes, i.n = r.take(1), r.uint()
		case takesIndex(i.op):
			i.n = r.uint()
		case i.op > opLastPlain:
			return nil, fmt.Errorf("unknown opcode %#x", byte(i.op))
		}
		f.code = append(f.code, i)
	}
	return f, nil
}

func (f *function) encode() []byte {
	out := appendUint(nil, int64(len(f.locals)))
	for _, run := range f.locals {
		out = append(appendUint(out, run.count), run.kind)
	}
	for _, i := range f.code {
		out = append(append(out, byte(i.op)), i.bytes...)
		switch {
		case i.op == opBrTable:
			out = appendUint(out, int64(len(i.table)-1))
			for _, depth := range i.table {
				out = appendUint(out, depth)
			}
		case i.op == opCallIndirect:
			out = append(appendUint(out, i.n), 0)
		case i.op == opI32Const || i.op == opI64Const:
			out = appendInt(out, i.n)
		case i.op == opPrefix:
			out = append(appendUint(out, i.n), make([]byte, memoriesNamed(i.n))...)
		case isAccess(i.op) || takesIndex(i.op):
			out = appendUint(out, i.n)
		}
	}
	return append(out, byte(opEnd))
}

func isAccess(code opcode) bool { return opFirstAccess <= code && code <= opLastAccess }

func takesIndex(code opcode) bool {
	return code == opBr || code == opBrIf || code == opCall || opLocalGet <= code && code <= opGlobalSet ||
		code == opMemorySize || code == opMemoryGrow
}

func memoriesNamed(prefixed int64) int64 {
	return map[int64]int64{memoryCopy: 2, memoryFill: 1}[prefixed]
}

// A reader takes apart what Go's linker has just written, so it expects no damage.
type reader struct{ rest []byte }

func (r *reader) more() bool    { return len(r.rest) > 0 }
func (r *reader) byte() byte    { return r.take(1)[0] }
func (r *reader) sized() []byte { return r.take(r.uint()) }

func (r *reader) take(n int64) (taken []byte) {
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *reader) uint() int64 {
	n, size := binary.Uvarint(r.rest)
	r.take(int64(size))
	return int64(n)
}

// int reads signed LEB128, which extends a sign where encoding/binary zigzags.
func (r *reader) int() (n int64) {
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if b < 0x80 {
			return n | int64(int8(b<<1)>>1)<<shift
		}
		n |= int64(b&0x7f) << shift
	}
}

func appendUint(out []byte, n int64) []byte { return binary.AppendUvarint(out, uint64(n)) }
func appendSized(out, body []byte) []byte   { return append(appendUint(out, int64(len(body))), body...) }

func appendInt(out []byte, n int64) []byte {
	for ; n < -64 || n > 63; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n)&0x7f)
}
