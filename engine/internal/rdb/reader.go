package rdb

import (
	"hash/crc64"
	"math/bits"
	"sync"

	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// The errors for a payload that can't be read.
const (
	ErrSeal   = resp.Fault("ERR DUMP payload version or checksum are wrong")
	ErrFormat = resp.Fault("ERR Bad data format")
)

const jonesPolynomial = 0x95ac9329ac4bc9b5

var crcTable = sync.OnceValue(func() *crc64.Table { return crc64.MakeTable(jonesPolynomial) })

// checksum is Jones's CRC-64, which unlike Go's inverts neither its start nor its result.
func checksum(data []byte) int64 { return int64(^crc64.Update(^uint64(0), crcTable(), data)) }

// Reader takes a payload apart. The first fault sticks, and every read after it gives zero.
type Reader struct {
	rest string
	*progress
}

// progress is shared by the readers of a payload and of the strings inside it.
type progress struct {
	err     error
	spent   int64
	reserve func(bytes int64) error
}

// Open checks a payload's version and checksum. The reader will ask reserve
// whether all that it has unpacked so far fits in memory.
func Open(payload string, reserve func(bytes int64) error) (*Reader, error) {
	end := len(payload) - 10
	if end < 0 {
		return nil, ErrSeal
	}
	r := &Reader{payload[end:], &progress{reserve: reserve}}
	written, sum := r.uint(2), r.uint(8)
	if written > version || sum != 0 && sum != checksum([]byte(payload[:end+2])) { // 0 means unchecked
		return nil, ErrSeal
	}
	r.rest = payload[:end]
	return r, nil
}

// Err returns the first fault.
func (r *Reader) Err() error { return r.err }

// More reports whether bytes remain and all is well.
func (r *Reader) More() bool { return r.rest != "" && r.err == nil }

// require stops the reading unless ok, and reports whether all is still well.
func (r *Reader) require(ok bool) bool {
	if !ok && r.err == nil {
		r.err = ErrFormat
	}
	return r.err == nil
}

func (r *Reader) spend(bytes int64) bool {
	if r.spent += bytes; r.err == nil {
		r.err = r.reserve(r.spent)
	}
	return r.err == nil
}

// inner reads a string that has a structure of its own.
func (r *Reader) inner() *Reader { return &Reader{r.String(), r.progress} }

func (r *Reader) take(n int64) string {
	if !r.require(0 <= n && n <= int64(len(r.rest))) {
		return ""
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// uint reads that many bytes, the lowest first.
func (r *Reader) uint(width int) (n int64) {
	taken := r.take(int64(width))
	for i := range len(taken) {
		n |= int64(taken[i]) << (8 * i)
	}
	return n
}

func (r *Reader) bigEndian(width int) int64 {
	return int64(bits.ReverseBytes64(uint64(r.uint(width))) >> (64 - 8*width))
}

func (r *Reader) int(width int) int64 { return signed(r.uint(width), 8*width) }

// digits reads a signed integer as the string that it stands for.
func (r *Reader) digits(width int) string { return num.Format(r.int(width)) }

// Byte reads a type or an opcode.
func (r *Reader) Byte() byte { return byte(r.uint(1)) }

func (r *Reader) length() int64 { return r.lengthAfter(r.Byte()) }

func (r *Reader) lengthAfter(first byte) (n int64) {
	switch {
	case first < length14Mark:
		return int64(first)
	case first < length32Mark:
		return int64(first-length14Mark)<<8 | r.uint(1)
	case first == length32Mark:
		return r.bigEndian(4)
	}
	if n = r.bigEndian(8); !r.require(first == length64Mark && n >= 0) {
		return 0
	}
	return n
}

// count reads the number of items that follow, each of one byte or more.
func (r *Reader) count() int {
	n := r.length()
	if !r.require(n <= int64(len(r.rest))) {
		return 0
	}
	return int(n)
}

// String reads a string. It may share memory with the payload.
func (r *Reader) String() string {
	switch first := r.Byte(); first {
	case int8Mark, int16Mark, int32Mark:
		return r.digits(1 << (first - int8Mark))
	case lzfMark:
		packedSize, size := r.length(), r.length()
		packed := r.take(packedSize)
		if !r.require(0 < size && size <= int64(len(packed))*maxExpansion) || !r.spend(size) {
			return ""
		}
		s, ok := expand(packed, int(size))
		r.require(ok)
		return s
	default:
		return r.take(r.lengthAfter(first))
	}
}

// keep adds an element to those that will make up a value.
func (r *Reader) keep(elements []string, s string) []string {
	const perElement = 16
	if !r.spend(perElement) {
		return nil
	}
	return append(elements, s)
}

// strings reads a count, and that many groups of strings.
func (r *Reader) strings(group int) (elements []string) {
	for n := r.count() * group; n > 0 && r.err == nil; n-- {
		elements = r.keep(elements, r.String())
	}
	return elements
}
