package rdb

// Small values are written as the block of memory that Redis keeps them in: a
// listpack or an intset today, and a ziplist or a zipmap in older versions.

import (
	"encoding/binary"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/num"
)

const (
	endMark      = 0xff
	unknownCount = 0xffff
)

// The first byte of a listpack entry. Below shortString it is the integer itself.
const (
	shortString  = 0x80
	shortInt     = 0xc0
	mediumString = 0xe0
	longString   = 0xf0
	wideInt      = 0xf1 // and the next three, for each of wideInts
)

var wideInts = [...]int{2, 3, 4, 8}

func (w *Writer) listpack(elements []string) {
	block := appendInt(make([]byte, 4), int64(min(len(elements), unknownCount)), 2)
	for _, s := range elements {
		start := len(block)
		block = appendEntry(block, s)
		block = appendBackLength(block, len(block)-start)
	}
	block = append(block, endMark)
	binary.LittleEndian.PutUint32(block, uint32(len(block)))
	w.String(string(block))
}

func appendEntry(block []byte, s string) []byte {
	switch n, isInt := num.Int(s); {
	case isInt && 0 <= n && n < shortString:
		return append(block, byte(n))
	case isInt && fits(n, 13):
		return append(block, shortInt|byte(n>>8)&0x1f, byte(n))
	case isInt:
		i := 0
		for !fits(n, 8*wideInts[i]) {
			i++
		}
		return appendInt(append(block, wideInt+byte(i)), n, wideInts[i])
	case len(s) < 1<<6:
		block = append(block, shortString|byte(len(s)))
	case len(s) < 1<<12:
		block = append(block, mediumString|byte(len(s)>>8), byte(len(s)))
	default:
		block = appendInt(append(block, longString), int64(len(s)), 4)
	}
	return append(block, s...)
}

// appendBackLength writes an entry's size so that it can be read from the end.
func appendBackLength(block []byte, size int) []byte {
	var more byte
	for i := ds.BackLengthSize(size) - 1; i >= 0; i-- {
		block, more = append(block, byte(size>>(7*i))&0x7f|more), 0x80
	}
	return block
}

// block reads a listpack or a ziplist, given the bytes between its size and its count, and how to read an entry.
func (r *Reader) block(gap int64, entry func(*Reader) string) (elements []string) {
	in := r.inner()
	size := int64(len(in.rest))
	in.require(in.uint(4) == size)
	in.take(gap)
	count := in.uint(2)
	for in.More() && in.rest[0] != endMark {
		elements = in.keep(elements, entry(in))
	}
	if !in.require(len(in.rest) == 1 && (count == unknownCount || count == int64(len(elements)))) {
		return nil
	}
	return elements
}

func (r *Reader) listpack() []string { return r.block(0, (*Reader).listpackEntry) }
func (r *Reader) ziplist() []string  { return r.block(4, (*Reader).ziplistEntry) }

func (r *Reader) listpackEntry() (s string) {
	before := len(r.rest)
	switch first := r.uint(1); {
	case first < shortString:
		s = num.Format(first)
	case first < shortInt:
		s = r.take(first - shortString)
	case first < mediumString:
		s = num.Format(signed(first<<8|r.uint(1), 13))
	case first < longString:
		s = r.take((first-mediumString)<<8 | r.uint(1))
	case first == longString:
		s = r.take(r.uint(4))
	case r.require(int(first-wideInt) < len(wideInts)):
		s = r.digits(wideInts[first-wideInt])
	}
	back := appendBackLength(make([]byte, 0, 5), before-len(r.rest))
	r.require(r.take(int64(len(back))) == string(back))
	return s
}

const longLength = 254 // in a ziplist or zipmap, four more bytes have the length

func (r *Reader) oldLength() int64 {
	if n := r.uint(1); n != longLength {
		return n
	}
	return r.uint(4)
}

func (r *Reader) ziplistEntry() string {
	r.oldLength() // of the entry before
	switch first := r.Byte(); {
	case first <= length32Mark:
		return r.take(r.lengthAfter(first))
	case first == 0xfe:
		return r.digits(1)
	case first == 0xc0:
		return r.digits(2)
	case first == 0xf0:
		return r.digits(3)
	case first == 0xd0:
		return r.digits(4)
	case first == 0xe0:
		return r.digits(8)
	default:
		r.require(0xf0 < first && first < 0xfe)
		return num.Format(int(first) - 0xf1)
	}
}

func (r *Reader) zipmap() (elements []string) {
	in := r.inner()
	count := in.uint(1)
	for in.More() && in.rest[0] != endMark {
		elements = in.keep(elements, in.take(in.oldLength()))
		size, spare := in.oldLength(), in.uint(1)
		elements = in.keep(elements, in.take(size))
		in.take(spare)
	}
	in.require(len(in.rest) == 1 && (count == longLength || 2*count == int64(len(elements))))
	return elements
}
