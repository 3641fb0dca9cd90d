// Package chars treats text as C does: byte by byte, with letters and case only in ASCII.
package chars

import (
	"math/rand/v2"
	"strings"
)

// Sets of bytes, for the functions of package strings.
const (
	Spaces    = " \t\n\v\f\r"
	Digits    = "0123456789"
	LowerHex  = Digits + "abcdef"
	HexDigits = LowerHex + "ABCDEF"
)

const caseBit = 'a' - 'A'

// IsDigit reports whether c is one of Digits.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsLetter reports whether c is a letter, of either case.
func IsLetter(c byte) bool { return 'a' <= c|caseBit && c|caseBit <= 'z' }

// Only reports whether s is one or more bytes of a set.
func Only(s, set string) bool { return s != "" && strings.TrimLeft(s, set) == "" }

// IsSpace reports whether a byte is one of Spaces.
func IsSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

// TrimStart is strings.TrimLeft for Spaces, without making a set of them at each call.
func TrimStart(s string) string {
	for s != "" && IsSpace(s[0]) {
		s = s[1:]
	}
	return s
}

// TrimEnd is TrimStart for the other end.
func TrimEnd(s string) string {
	for s != "" && IsSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// Trim is TrimStart and TrimEnd.
func Trim(s string) string { return TrimEnd(TrimStart(s)) }

// At returns a byte of s, or 0 outside it.
func At(s string, i int) byte {
	if 0 <= i && i < len(s) {
		return s[i]
	}
	return 0
}

// CString cuts s at its first NUL, which is as far as Redis reads an option or quotes an argument.
func CString(s string) string {
	s, _, _ = strings.Cut(s, "\x00")
	return s
}

// Lower returns s in lower case.
func Lower(s string) string { return flipCase(s, 'A', 'Z') }

// Upper returns s in upper case.
func Upper(s string) string { return flipCase(s, 'a', 'z') }

func flipCase(s string, from, to byte) string {
	var flipped []byte
	for i := range len(s) {
		if from <= s[i] && s[i] <= to {
			if flipped == nil {
				flipped = []byte(s)
			}
			flipped[i] ^= caseBit
		}
	}
	if flipped == nil {
		return s
	}
	return string(flipped)
}

// EqualFold reports whether two strings differ at most in case.
func EqualFold(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if x, y := a[i], b[i]; x != y && (x^y != caseBit || !IsLetter(x)) {
			return false
		}
	}
	return true
}

// HasPrefixFold is strings.HasPrefix in any case.
func HasPrefixFold(s, prefix string) bool { return EqualFold(s[:min(len(s), len(prefix))], prefix) }

// AppendHex adds a prefix such as `\x`, and a byte as two digits.
func AppendHex(dst []byte, prefix string, b byte) []byte {
	return append(append(dst, prefix...), LowerHex[b>>4], LowerHex[b&15])
}

// RuneStart moves a place in s back to the start of its UTF-8 sequence, so that a cut there splits none.
func RuneStart(s string, at int) int {
	for back := 0; back < 3 && at > 0 && at < len(s) && s[at]&0xc0 == 0x80; back++ {
		at--
	}
	return min(at, len(s))
}

// RandomHex draws n hexadecimal digits.
func RandomHex(random *rand.Rand, n int) string {
	digits := make([]byte, n)
	for i := range digits {
		digits[i] = LowerHex[random.IntN(16)]
	}
	return string(digits)
}
