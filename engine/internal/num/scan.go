package num

import (
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// Literal is a float found by ScanFloat.
type Literal struct {
	Text string // in Go's syntax, or "Inf", "-Inf" or "NaN"; empty if there was none
	Zero bool   // every digit before the exponent is 0
}

func (lit Literal) value() (f float64, inRange bool) {
	f, err := strconv.ParseFloat(lit.Text, 64)
	return f, err == nil && (f != 0 || lit.Zero)
}

// scale describes a decimal literal as a whole number of so many digits, times a power of ten. Any other has none.
func (lit Literal) scale() (digits, power int) {
	mantissa, exponent, _ := strings.Cut(lit.Text, "e")
	n, err := strconv.ParseInt(exponent, 10, 32)
	if err != nil {
		return 0, 0
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	return len(strings.TrimLeft(whole+fraction, "+-0")), int(n) - len(fraction)
}

// ScanFloat cuts a C floating-point literal, decimal or hexadecimal, off the start of s.
func ScanFloat(s string) (lit Literal, rest string) {
	sign, body := cutSign(chars.TrimStart(s))
	switch {
	case chars.HasPrefixFold(body, "infinity"):
		return Literal{Text: sign + "Inf"}, body[len("infinity"):]
	case chars.HasPrefixFold(body, "inf"):
		return Literal{Text: sign + "Inf"}, body[len("inf"):]
	case chars.HasPrefixFold(body, "nan"):
		return Literal{Text: "NaN"}, body[len("nan"):]
	}
	if len(body) > 2 && body[0] == '0' && chars.HasPrefixFold(body[1:], "x") {
		if mantissa, after := cutMantissa(body[2:], chars.HexDigits); mantissa != "" {
			exponent, rest := cutExponent(after, "p")
			return literal(sign+"0x", mantissa, "p"+exponent), rest
		}
	}
	mantissa, after := cutMantissa(body, chars.Digits)
	if mantissa == "" {
		return Literal{}, s
	}
	exponent, rest := cutExponent(after, "e")
	return literal(sign, mantissa, "e"+exponent), rest
}

func literal(prefix, mantissa, exponent string) Literal {
	return Literal{Text: prefix + mantissa + exponent, Zero: strings.TrimLeft(mantissa, "0.") == ""}
}

func cutSign(s string) (sign, rest string) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[:1], s[1:]
	}
	return "", s
}

// cutMantissa takes digits with at most one point among them.
func cutMantissa(s, digits string) (mantissa, rest string) {
	rest = strings.TrimLeft(s, digits)
	if strings.HasPrefix(rest, ".") {
		rest = strings.TrimLeft(rest[1:], digits)
	}
	if mantissa = s[:len(s)-len(rest)]; mantissa == "." {
		return "", s
	}
	return mantissa, rest
}

// cutExponent takes a marked exponent, or gives "0" and leaves s whole.
func cutExponent(s, marker string) (exponent, rest string) {
	if chars.HasPrefixFold(s, marker) {
		_, digits := cutSign(s[1:])
		if rest = strings.TrimLeft(digits, chars.Digits); len(rest) < len(digits) {
			return s[1 : len(s)-len(rest)], rest
		}
	}
	return "0", s
}
