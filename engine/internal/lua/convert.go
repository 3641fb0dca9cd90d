package lua

// Conversions between strings and numbers, as C makes them on x86-64.

import (
	"math"
	"strconv"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/num"
)

const (
	shownDigits = 14
	numberRoom  = 32 // bytes that hold any number as text
)

// ToString converts a string or a number, as concatenation does.
func ToString(v Value) (string, bool) {
	if v.isNumber() {
		return string(appendNumber(make([]byte, 0, numberRoom), v.float(), shownDigits)), true
	}
	return v.Text()
}

// ToNumber converts a number or a numeral, as arithmetic does.
func ToNumber(v Value) (float64, bool) {
	text, ok := v.Text()
	if !ok {
		return v.Number()
	}
	if n, ok := num.Int(text); ok {
		return float64(n), true
	}
	text = chars.CString(text)
	n, rest, _ := num.LeadingFloat(text)
	return n, len(rest) < len(text) && chars.TrimStart(rest) == ""
}

// appendNumber is C's %.*g.
func appendNumber(dst []byte, f float64, digits int) []byte {
	switch {
	case digits >= shownDigits && f != 0 && math.Abs(f) < 1e14 && f == math.Trunc(f):
		return strconv.AppendInt(dst, int64(f), 10)
	case math.IsNaN(f):
		return append(dst, "-nan"...) // 0/0 on x86-64. The sign that a NaN really has depends on the processor.
	case math.IsInf(f, 1):
		return append(dst, "inf"...)
	case math.IsInf(f, -1):
		return append(dst, "-inf"...)
	}
	return strconv.AppendFloat(dst, f, 'g', digits, 64)
}

// floatBits is math.Float64bits with one NaN for every processor.
func floatBits(f float64) uint64 {
	if math.IsNaN(f) {
		return 0xfff8 << 48
	}
	return math.Float64bits(f)
}

// Truncate converts to an integer as x86-64 does: what does not fit becomes the lowest.
func Truncate(f float64) int64 {
	if f >= -(1<<63) && f < 1<<63 {
		return int64(f)
	}
	return math.MinInt64
}

// truncate32 is Truncate for 32 bits.
func truncate32(f float64) int32 {
	if f > math.MinInt32 && f < 1<<31 {
		return int32(f)
	}
	return math.MinInt32
}

// unsigned converts to an unsigned integer as C does on x86-64.
func unsigned(f float64) uint64 {
	if f >= 1<<63 {
		return uint64(Truncate(f-(1<<63))) ^ 1<<63
	}
	return uint64(Truncate(f))
}

// Describe is tostring, without __tostring.
func (vm *VM) Describe(v Value) string {
	switch v.Kind() {
	case KindNil:
		return "nil"
	case KindBool:
		return strconv.FormatBool(v.IsTrue())
	case KindNumber, KindString:
		s, _ := ToString(v)
		return s
	case kindNull:
		return "userdata: (nil)"
	default:
		return v.typeName() + ": 0x" + strconv.FormatUint(0x7f0000000000+uint64(vm.identify(v))*0x40, 16)
	}
}
