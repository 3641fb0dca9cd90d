// Package rdb is the format of DUMP and RESTORE: one value as Redis writes it to
// disk, then the format's version and a checksum.
//
// Payloads are untrusted. A Reader checks every length against what is left, asks
// before it takes memory, and builds values only through their own methods.
package rdb

import (
	"encoding/binary"
	"math"

	"github.com/kvplay/kvplay/engine/internal/num"
)

// version is what Redis 8.8 writes, and the newest that it reads.
const version = 14

// The first byte of a length. Those from int8Mark on stand for a whole string instead.
const (
	length14Mark = 0x40
	length32Mark = 0x80
	length64Mark = 0x81
	int8Mark     = 0xc0
	int16Mark    = 0xc1
	int32Mark    = 0xc2
	lzfMark      = 0xc3
)

// Writer builds a payload. Its zero value is ready to use.
type Writer struct {
	Uncompressed bool // rdbcompression is off
	buf          []byte
}

// Byte writes a type or an opcode.
func (w *Writer) Byte(b byte) { w.buf = append(w.buf, b) }

func (w *Writer) length(n uint64) {
	switch {
	case n < 1<<6:
		w.Byte(byte(n))
	case n < 1<<14:
		w.buf = append(w.buf, length14Mark|byte(n>>8), byte(n))
	case n <= math.MaxUint32:
		w.buf = binary.BigEndian.AppendUint32(append(w.buf, length32Mark), uint32(n))
	default:
		w.buf = binary.BigEndian.AppendUint64(append(w.buf, length64Mark), n)
	}
}

func (w *Writer) count(n int) { w.length(uint64(n)) }

// appendInt adds the low bytes of n, the lowest first.
func appendInt(buf []byte, n int64, width int) []byte {
	for i := range width {
		buf = append(buf, byte(n>>(8*i)))
	}
	return buf
}

// String writes a string: as an integer or compressed, where that is shorter.
func (w *Writer) String(s string) {
	const minCompressed = 21
	if n, ok := num.Int(s); ok {
		for i, width := range [...]int{1, 2, 4} {
			if fits(n, 8*width) {
				w.buf = appendInt(append(w.buf, int8Mark+byte(i)), n, width)
				return
			}
		}
	}
	if len(s) >= minCompressed && !w.Uncompressed {
		if packed := compress(s, len(s)-4); packed != nil {
			w.Byte(lzfMark)
			w.count(len(packed))
			w.count(len(s))
			w.buf = append(w.buf, packed...)
			return
		}
	}
	w.count(len(s))
	w.buf = append(w.buf, s...)
}

// fits reports whether n is a signed integer of that many bits.
func fits(n int64, bits int) bool { return n == signed(n, bits) }

// signed reads the low bits of n as a signed integer.
func signed(n int64, bits int) int64 { return n << (64 - bits) >> (64 - bits) }

// Seal adds the version and checksum, and returns the payload.
func (w *Writer) Seal() string {
	w.buf = appendInt(w.buf, version, 2)
	return string(appendInt(w.buf, checksum(w.buf), 8))
}
