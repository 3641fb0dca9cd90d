// Package wide computes in pairs of doubles, which have about twice the precision.
// A result that is rounded only once, at the end, is the nearest double on every
// platform, and so almost always what Redis gets from the C library.
//
// Each product is converted to float64, which keeps a compiler from fusing it with a sum.
package wide

// Float is the unevaluated sum of a double and a much smaller one.
type Float struct{ High, Low float64 }

// Of widens a double.
func Of(x float64) Float { return Float{High: x} }

// Sum adds two doubles exactly. Its High, like that of every result, is the nearest double.
func Sum(a, b float64) Float {
	sum := a + b
	fromB := sum - a
	return Float{sum, (a - (sum - fromB)) + (b - fromB)}
}

// Plus returns a+b.
func (a Float) Plus(b Float) Float {
	sum := Sum(a.High, b.High)
	return Sum(sum.High, sum.Low+(a.Low+b.Low))
}

// Times returns a×b. It does without math.FMA, which WASM has only in software.
func (a Float) Times(b Float) Float {
	a1, a2 := halves(a.High)
	b1, b2 := halves(b.High)
	product := float64(a.High * b.High)
	lost := float64(a1*b1) - product + float64(a1*b2) + float64(a2*b1) + float64(a2*b2)
	return Sum(product, lost+(float64(a.High*b.Low)+float64(a.Low*b.High)))
}

// halves splits a double into two of 26 bits, whose products are exact.
func halves(a float64) (high, low float64) {
	scaled := float64(a * (1<<27 + 1))
	high = scaled - (scaled - a)
	return high, a - high
}

// Scaled is Times for a double.
func (a Float) Scaled(by float64) Float { return a.Times(Of(by)) }

// Over returns a/b.
func (a Float) Over(b Float) Float {
	quotient := a.High / b.High
	return Sum(quotient, a.Plus(b.Scaled(-quotient)).High/b.High)
}
