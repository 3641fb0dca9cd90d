package bitmaps

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/resp"
)

// bitop reads a short or missing source as padded with zeros.
func bitop(c *call.Call) resp.Reply {
	op, key, names := call.Upper(c.Args[1]), c.Args[2], c.Args[3:]
	if err := checkOperands(op, len(names)); err != nil {
		return resp.Error(err)
	}
	sources, size := make([]string, len(names)), 0
	for i, name := range names {
		value, _, err := c.DB.View(name)
		if err != nil {
			return resp.Error(err)
		}
		sources[i], size = value, max(size, len(value))
	}
	if size == 0 {
		c.DB.Delete(key)
		return resp.Int(0)
	}
	if err := c.Server.Reserve(int64(size)); err != nil {
		return resp.Error(err)
	}
	result := combine(op, sources, size)
	c.DB.Write(key)
	c.DB.PutBytes(key, result, keyspace.Replace)
	c.DB.Changed(key, "set", 1)
	return resp.Int(size)
}

func checkOperands(op string, sources int) error {
	switch op {
	case "AND", "OR", "XOR", "ONE":
	case "NOT":
		if sources != 1 {
			return resp.Fault("ERR BITOP NOT must be called with a single source key.")
		}
	case "DIFF", "DIFF1", "ANDOR":
		if sources < 2 {
			return resp.Fault("ERR BITOP " + op + " must be called with at least two source keys.")
		}
	default:
		return call.ErrSyntax
	}
	return nil
}

// truth is an operation on two bits: its results for 00, 01, 10 and 11, each spread over a byte.
type truth [4]byte

var (
	and     = truth{0, 0, 0, 0xff}
	or      = truth{0, 0xff, 0xff, 0xff}
	xor     = truth{0, 0xff, 0xff, 0}
	onlyB   = truth{0, 0xff, 0, 0}
	onlyA   = truth{0, 0, 0xff, 0}
	neither = truth{0xff, 0, 0, 0}
)

// apply sets each byte of a to the operation on it and b's.
func (t truth) apply(a []byte, b string) {
	for i := range len(b) {
		x, y := a[i], b[i]
		a[i] = ^x&^y&t[0] | ^x&y&t[1] | x&^y&t[2] | x&y&t[3]
	}
	if t[2] == 0 { // against the padding, ones are lost
		clear(a[len(b):])
	}
}

func combine(op string, sources []string, size int) []byte {
	result := make([]byte, size)
	first, others := sources[0], sources[1:]
	fold := func(t truth) {
		for _, source := range others {
			t.apply(result, source)
		}
	}
	switch op {
	case "NOT":
		neither.apply(result, first)
	case "ONE":
		exactlyOne(result, sources)
	case "AND", "OR", "XOR":
		copy(result, first)
		fold(map[string]truth{"AND": and, "OR": or, "XOR": xor}[op])
	default: // the first source against the union of the others
		fold(or)
		map[string]truth{"DIFF": onlyB, "DIFF1": onlyA, "ANDOR": and}[op].apply(result, first)
	}
	return result
}

func exactlyOne(result []byte, sources []string) {
	seen := make([]byte, len(result))
	for _, source := range sources {
		for i := range len(source) {
			result[i] = result[i]&^source[i] | source[i]&^seen[i]
			seen[i] |= source[i]
		}
	}
}
