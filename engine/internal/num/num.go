// Package num reads numbers by the rules that Redis applies to its arguments.
package num

import (
	"math"
	"strconv"
	"strings"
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
	s, _, _ = strings.Cut(strings.TrimLeft(s, spaces), "\x00")
	sign, digits := cutSign(s)
	n, err := strconv.ParseUint(digits, 10, 64)
	if sign == "-" {
		n = -n
	}
	return n, err == nil
}

// Add returns a+b, and whether it fits in 64 bits.
func Add(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum > a) == (b > 0)
}

// Format writes an integer in decimal.
func Format[N ~int | ~int64](n N) string { return strconv.FormatInt(int64(n), 10) }

// Float reads a whole string as a double. It refuses NaN, leading spaces, and
// numbers too large or too small to hold.
func Float(s string) (float64, bool) {
	if n, ok := Int(s); ok {
		return float64(n), true
	}
	if s == "" || strings.IndexByte(spaces, s[0]) >= 0 {
		return 0, false
	}
	f, rest, inRange := LeadingFloat(s)
	return f, rest == "" && inRange && !math.IsNaN(f)
}

// WideFloat is Float for what Redis reads as a long double. A number that only
// a long double holds comes back as the nearest double that is not zero.
func WideFloat(s string) (float64, bool) {
	f, ok := Float(s)
	if ok || f != 0 && !math.IsInf(f, 0) {
		return f, ok
	}
	const widestExponent = 4932
	lit, rest := ScanFloat(s)
	_, digits, _ := strings.Cut(lit.Text, "e")
	exponent, err := strconv.Atoi(digits)
	if err != nil || rest != "" || s[0] <= ' ' || max(exponent, -exponent) > widestExponent {
		return 0, false
	}
	return math.Copysign(max(math.Abs(f), math.SmallestNonzeroFloat64), f), true
}

// LeadingFloat reads the longest double at the start of s, by the grammar of
// C's strtod. With no number there, it returns 0 and all of s.
func LeadingFloat(s string) (f float64, rest string, inRange bool) {
	lit, rest := ScanFloat(s)
	if lit.Text == "" {
		return 0, s, true
	}
	f, err := strconv.ParseFloat(lit.Text, 64)
	return f, rest, err == nil && (f != 0 || lit.Zero)
}
