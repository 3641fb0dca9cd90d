package bitfield

import (
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// field is an integer inside a string.
type field struct {
	signed        bool
	width, offset int64 // in bits
}

func parseType(arg string) (f field, err error) {
	if arg != "" {
		width, ok := num.Int(arg[1:])
		if ok && width >= 1 && (arg[0] == 'i' && width <= 64 || arg[0] == 'u' && width <= 63) {
			return field{signed: arg[0] == 'i', width: width}, nil
		}
	}
	return f, resp.Fault("ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.")
}

func get[S string | []byte](f field, value S) int64 {
	var n int64
	for bit := f.offset; bit < f.offset+f.width; bit++ {
		n <<= 1
		if bit/8 < int64(len(value)) {
			n |= int64(value[bit/8] >> (7 - bit%8) & 1)
		}
	}
	return f.wrap(n)
}

func (f field) set(value []byte, n int64) {
	for bit := f.offset + f.width - 1; bit >= f.offset; bit-- {
		shift := 7 - bit%8
		value[bit/8] = value[bit/8]&^(1<<shift) | byte(n&1)<<shift
		n >>= 1
	}
}

// wrap keeps the low bits of n.
func (f field) wrap(n int64) int64 {
	spare := 64 - f.width
	if f.signed {
		return n << spare >> spare
	}
	return int64(uint64(n) << spare >> spare)
}

func (f field) bounds() (low, high int64) {
	if f.signed {
		return -1 << (f.width - 1), ^(-1 << (f.width - 1))
	}
	return 0, ^(-1 << f.width)
}

// add returns n+amount under an overflow policy, and false if it fails.
func (f field) add(n, amount int64, overflow string) (int64, bool) {
	low, high := f.bounds()
	sum, fits := num.Add(n, amount)
	switch {
	case fits && low <= sum && sum <= high:
		return sum, true
	case overflow == "WRAP":
		return f.wrap(sum), true
	case fits && sum < low || !fits && amount < 0:
		return low, overflow == "SAT"
	}
	return high, overflow == "SAT"
}

// fit is add for a value to be stored. An unsigned field takes a negative one for a huge one.
func (f field) fit(n int64, overflow string) (int64, bool) {
	if _, high := f.bounds(); !f.signed && n < 0 && overflow == "SAT" {
		return high, true
	}
	return f.add(0, n, overflow)
}
