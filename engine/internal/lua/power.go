package lua

// Powers and logarithms. Go's own differ between processors in their last bits,
// and from the C library's, which are almost always the nearest double. These
// work in pairs of doubles, and round once. Each product is converted to
// float64, which keeps a compiler from fusing it with a sum.

import "math"

// wide is the unevaluated sum of a double and a much smaller one.
type wide struct{ high, low float64 }

var (
	ln2    = wide{math.Ln2, math.Ln2 - 0x1.62e42fefa39efp-1}
	log10E = wide{math.Log10E, math.Log10E - 0x1.bcb7b1526e50ep-2}
)

func exactSum(a, b float64) wide {
	sum := a + b
	part := sum - a
	return wide{sum, (a - (sum - part)) + (b - part)}
}

func (a wide) plus(b wide) wide {
	sum := exactSum(a.high, b.high)
	return exactSum(sum.high, sum.low+(a.low+b.low))
}

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high)
	return exactSum(product, math.FMA(a.high, b.high, -product)+(float64(a.high*b.low)+float64(a.low*b.high)))
}

func (a wide) scaled(by float64) wide { return a.times(wide{by, 0}) }

func (a wide) over(b wide) wide {
	quotient := a.high / b.high
	return exactSum(quotient, a.plus(b.scaled(-quotient)).high/b.high)
}

// expWide rounds e to the power x.
func expWide(x wide) float64 {
	const overflows = 1000
	if math.Abs(x.high) > overflows {
		return max(math.Copysign(math.Inf(1), x.high), 0)
	}
	twos := math.Round(x.high / math.Ln2)
	return math.Ldexp(expMinusOne(x.plus(ln2.scaled(-twos))).plus(wide{1, 0}).high, int(twos))
}

// expMinusOne sums the series, for x below 1.
func expMinusOne(x wide) wide {
	sum, term := x, x
	for n := 2.0; math.Abs(term.high) > math.Abs(x.high)*0x1p-80; n++ {
		term = term.times(x).over(wide{n, 0})
		sum = sum.plus(term)
	}
	return sum
}

// logWide takes a positive, finite x, and sums the series of the inverse hyperbolic tangent.
func logWide(x float64) wide {
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = fraction*2, twos-1
	}
	ratio := wide{fraction - 1, 0}.over(exactSum(fraction, 1))
	sum, power, square := ratio, ratio, ratio.times(ratio)
	for n := 3.0; math.Abs(power.high) > math.Abs(ratio.high)*0x1p-80; n += 2 {
		power = power.times(square)
		sum = sum.plus(power.over(wide{n, 0}))
	}
	return sum.scaled(2).plus(ln2.scaled(float64(twos)))
}

// isOrdinary is false for zero, the infinities and NaN, where Go's functions are exact.
func isOrdinary(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }

func exp(x float64) float64 {
	if !isOrdinary(x) {
		return math.Exp(x)
	}
	return expWide(wide{x, 0})
}

func log(x float64) float64 {
	if !isOrdinary(x) || x < 0 {
		return math.Log(x)
	}
	return logWide(x).high
}

func log10(x float64) float64 {
	if !isOrdinary(x) || x < 0 {
		return math.Log(x)
	}
	return logWide(x).times(log10E).high
}

func pow(x, y float64) float64 {
	whole := y == math.Trunc(y)
	switch {
	case y == 2:
		return x * x
	case !isOrdinary(x) || !isOrdinary(y) || math.Abs(y) > 1<<63 || y == 0.5 || x < 0 && !whole || x == 2 && whole:
		return math.Pow(x, y)
	case whole && y > 0 && x == math.Trunc(x):
		if exact := math.Pow(x, y); math.Abs(exact) < 1<<53 {
			return exact
		}
	}
	result := expWide(logWide(math.Abs(x)).scaled(y))
	if x < 0 && math.Mod(y, 2) != 0 {
		return -result
	}
	return result
}

func cosh(x float64) float64 { return (exp(x) + exp(-x)) / 2 }

func sinh(x float64) float64 {
	if math.Abs(x) < 1 && x != 0 {
		return expMinusOne(wide{x, 0}).plus(expMinusOne(wide{-x, 0}).scaled(-1)).high / 2
	}
	return (exp(x) - exp(-x)) / 2
}

func tanh(x float64) float64 {
	const saturates = 22
	if math.Abs(x) > saturates {
		return math.Copysign(1, x)
	}
	return sinh(x) / cosh(x)
}
