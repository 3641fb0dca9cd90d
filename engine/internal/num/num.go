// Package num reads numbers by the rules that Redis applies to its arguments.
package num

import (
	"math"
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// Int reads a 64-bit integer in its one canonical spelling: no plus sign,
// spaces or leading zeros.
func Int(s string) (int64, bool) {
	digits, negative := s, false
	if len(s) > 1 && s[0] == '-' {
		digits, negative = s[1:], true
	}
	if len(digits) == 0 || len(digits) > 19 || digits[0] == '0' && len(s) > 1 {
		return 0, false
	}
	var n uint64
	for i := range len(digits) {
		d := digits[i] - '0'
		if d > 9 {
			return 0, false
		}
		n = n*10 + uint64(d)
	}
	if negative {
		return -int64(n), n <= 1<<63
	}
	return int64(n), n <= math.MaxInt64
}

// Uint reads an unsigned 64-bit integer leniently, as cursors are read: leading
// spaces, a plus sign and leading zeros pass.
func Uint(s string) (uint64, bool) {
	if n, ok := Int(s); ok {
		return uint64(n), n >= 0
	}
	sign, digits := cutSign(chars.CString(chars.TrimStart(s)))
	n, err := strconv.ParseUint(digits, 10, 64)
	if sign == "-" {
		n = -n
	}
	return n, err == nil
}

// Atoi reads the digits at the start of s as C's atoi does: none give 0, and only 32 bits are kept.
func Atoi(s string) int32 {
	sign, rest := cutSign(chars.TrimStart(s))
	n, _ := strconv.ParseInt(sign+rest[:len(rest)-len(strings.TrimLeft(rest, chars.Digits))], 10, 64)
	return int32(n)
}

// Add returns a+b, and whether it fits in 64 bits.
func Add(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum > a) == (b > 0)
}

// Format writes an integer in decimal.
func Format[N ~int | ~int64](n N) string { return strconv.FormatInt(int64(n), 10) }

// Float reads a whole string as a double. It refuses NaN, leading spaces, and
// numbers too large or too small to hold. Redis overlooks the range when it can
// take a short cut, so 9e308 is infinity although 1e309 is refused.
func Float(s string) (float64, bool) {
	if n, ok := Int(s); ok {
		return float64(n), true
	}
	if f, ok := shortDecimal(s); ok {
		return f, true
	}
	f, lit, inRange := wholeFloat(s)
	if !inRange {
		digits, power := lit.scale()
		inRange = 0 < digits && digits <= 19 && -342 <= power && power <= 308
	}
	return f, inRange
}

// shortDecimal reads the likes of -12.5 with no allocation. Its digits and its power of ten are exact as doubles, so it rounds only once.
func shortDecimal(s string) (float64, bool) {
	const mostDigits = 15
	sign, digits := cutSign(s)
	point := strings.IndexByte(digits, '.')
	if point < 1 || len(digits) > mostDigits+1 {
		return 0, false
	}
	n, scale := 0.0, 1.0
	for i := range len(digits) {
		if i == point {
			continue
		} else if !chars.IsDigit(digits[i]) {
			return 0, false
		}
		if n = n*10 + float64(digits[i]-'0'); i > point {
			scale *= 10
		}
	}
	if sign == "-" {
		n = -n
	}
	return n / scale, true
}

// WideFloat is Float for what Redis reads as a long double, of which only the
// size matters. Past a double's range it gives infinity, or the least above zero.
func WideFloat(s string) (float64, bool) {
	f, lit, inRange := wholeFloat(s)
	if inRange {
		return f, true
	}
	if f == 0 {
		f = math.Copysign(math.SmallestNonzeroFloat64, f)
	}
	digits, power := lit.scale()
	return f, digits > 0 && -4950 < digits+power && digits+power <= 4932
}

// wholeFloat gives an empty Literal unless all of s is one number.
func wholeFloat(s string) (f float64, lit Literal, inRange bool) {
	lit, rest := ScanFloat(s)
	if lit.Text == "" || lit.Text == "NaN" || rest != "" || chars.IsSpace(s[0]) {
		return 0, Literal{}, false
	}
	f, inRange = lit.value()
	return f, lit, inRange
}

// LeadingFloat reads the longest double at the start of s, by the grammar of
// C's strtod. With no number there, it returns 0 and all of s.
func LeadingFloat(s string) (f float64, rest string, inRange bool) {
	lit, rest := ScanFloat(s)
	if lit.Text == "" {
		return 0, s, true
	}
	f, inRange = lit.value()
	return f, rest, inRange
}
