// Package float80 is x86's 80-bit long double, in which Redis does INCRBYFLOAT:
// 1.1 + 2.2 is 3.3 there, and 3.3000000000000003 in a double.
package float80

import (
	"math"
	"math/big"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/num"
)

const (
	precision = 64
	maxExp    = 16384  // numbers are below 2 to this power
	minExp    = -16445 // and, unless 0, above half of 2 to this one
	maxText   = 5119   // the longest spelling that Redis reads
)

// Float is an immutable number or infinity, never NaN. The zero Float is 0.
type Float struct {
	big big.Float
}

// Max is the largest finite Float.
var Max, _ = Parse("0xffffffffffffffffp16320")

// Parse reads a whole string by the rules of num.Float, with this type's range.
func Parse(s string) (f *Float, ok bool) {
	if f, ok := parsePlain(s); ok {
		return f, true
	}
	lit, rest := num.ScanFloat(s)
	if len(s) > maxText || lit.Text == "" || lit.Text == "NaN" || rest != "" || s[0] <= ' ' {
		return nil, false
	}
	f = &Float{}
	if lit.Zero {
		if s[0] == '-' {
			f = f.Neg()
		}
		return f, true
	}
	// Parsing rounds more than once, so it gets spare bits and one last rounding.
	wide, _, err := big.ParseFloat(lit.Text, 0, 4*precision, big.ToNearestEven)
	if err != nil {
		return nil, false
	}
	f.big.SetPrec(precision).Set(wide)
	if strings.HasSuffix(lit.Text, "Inf") {
		return f, true
	}
	exp := f.big.MantExp(nil)
	return f, f.big.Sign() != 0 && !f.IsInf() && minExp <= exp && exp <= maxExp
}

// IsInf reports whether f is an infinity.
func (f *Float) IsInf() bool { return f.big.IsInf() }

// Cmp returns -1, 0 or 1 as f is below, at or above g.
func (f *Float) Cmp(g *Float) int { return f.big.Cmp(&g.big) }

// Neg returns -f.
func (f *Float) Neg() *Float {
	var negated Float
	negated.big.Neg(&f.big)
	return &negated
}

// Add returns f+g, and whether both they and the sum are finite.
func (f *Float) Add(g *Float) (sum *Float, finite bool) {
	if f.IsInf() || g.IsInf() {
		return nil, false
	}
	sum = &Float{}
	sum.big.SetPrec(precision).Add(&f.big, &g.big)
	return sum, sum.big.MantExp(nil) <= maxExp
}

// String prints 17 decimals and drops the trailing zeros.
func (f *Float) String() string {
	s, ok := f.plainText()
	if !ok {
		s = f.big.Text('f', 17)
	}
	if s = strings.TrimSuffix(strings.TrimRight(s, "0"), "."); s == "-0" {
		return "0"
	}
	return s
}

// Significant prints 17 significant digits, with an exponent where C's %g has one.
func (f *Float) Significant() string {
	return strings.ToLower(strings.TrimPrefix(f.big.Text('g', 17), "+"))
}

// Int64 drops the fraction, and reports whether f lies within the range of an int64.
func (f *Float) Int64() (n int64, ok bool) {
	n, accuracy := f.big.Int64()
	return n, accuracy == big.Exact || n != math.MinInt64 && n != math.MaxInt64
}
