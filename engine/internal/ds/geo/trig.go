package geo

// STOREDIST shows every bit of a distance, and Go's sine and arcsine often differ
// from the C library's in the last one. These work in twice the precision and
// round once, which gives the true nearest double on every platform.
//
// Throughout this package, float64(a*b) keeps a compiler from fusing the product with a sum.

import "math"

// wide is the sum of a double and a much smaller one.
type wide struct{ high, low float64 }

func exactSum(a, b float64) wide {
	sum := a + b
	fromB := sum - a
	return wide{sum, (a - (sum - fromB)) + (b - fromB)}
}

// halves splits a double into two of 26 bits, whose products are exact.
func halves(a float64) (high, low float64) {
	scaled := float64(a * (1<<27 + 1))
	high = scaled - (scaled - a)
	return high, a - high
}

func (a wide) add(b wide) wide {
	sum := exactSum(a.high, b.high)
	return exactSum(sum.high, sum.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	a1, a2 := halves(a.high)
	b1, b2 := halves(b.high)
	product := float64(a.high * b.high)
	lost := a1*b1 - product + a1*b2 + a2*b1 + a2*b2
	return wide{product, lost + float64(a.high*b.low) + float64(a.low*b.high)}
}

// taylor holds 1/n!, with the sign that it has in the series for the cosine (even n) or sine (odd n).
var taylor = [...]wide{
	{1.0, 0.0},
	{1.0, 0.0},
	{-0.5, 0.0},
	{-0.16666666666666666, -9.25185853854297e-18},
	{0.041666666666666664, 2.3129646346357427e-18},
	{0.008333333333333333, 1.1564823173178714e-19},
	{-0.001388888888888889, 5.300543954373577e-20},
	{-0.0001984126984126984, -1.7209558293420705e-22},
	{2.48015873015873e-05, 2.1511947866775882e-23},
	{2.7557319223985893e-06, -1.858393274046472e-22},
	{-2.755731922398589e-07, -2.3767714622250297e-23},
	{-2.505210838544172e-08, 1.448814070935912e-24},
	{2.08767569878681e-09, -1.20734505911326e-25},
	{1.6059043836821613e-10, 1.2585294588752098e-26},
	{-1.1470745597729725e-11, -2.0655512752830745e-28},
	{-7.647163731819816e-13, -7.03872877733453e-30},
	{4.779477332387385e-14, 4.399205485834081e-31},
	{2.8114572543455206e-15, 1.6508842730861433e-31},
	{-1.5619206968586225e-16, -1.1910679660273754e-32},
	{-8.22063524662433e-18, -2.2141894119604265e-34},
	{4.110317623312165e-19, 1.4412973378659527e-36},
	{1.9572941063391263e-20, -1.3643503830087908e-36},
	{-8.896791392450574e-22, 7.911402614872376e-38},
	{-3.868170170630684e-23, 8.843177655482344e-40},
}

// sine returns sin(x + quarters × π/2).
func sine(x float64, quarters int) wide {
	if !(math.Abs(x) < 1e6) { // only the edge of a search far larger than the Earth
		return wide{high: math.Sin(x + float64(float64(quarters)*(math.Pi/2)))}
	}
	turns := math.Round(x * (2 / math.Pi))
	r := wide{high: x}
	for _, part := range [...]float64{math.Pi / 2, 6.123233995736766e-17, -1.4973849048591698e-33} {
		r = r.add(wide{high: -turns}.times(wide{high: part}))
	}
	quarters += int(turns)
	square, n := r.times(r), len(taylor)-1-quarters&1
	var sum wide
	for ; n > 11; n -= 2 { // these terms are too small to need the low half
		sum.high = float64(sum.high*square.high) + taylor[n].high
	}
	for ; n >= 0; n -= 2 {
		sum = sum.times(square).add(taylor[n])
	}
	if quarters&1 == 0 {
		sum = sum.times(r)
	}
	if quarters&2 != 0 {
		return wide{-sum.high, -sum.low}
	}
	return sum
}

func (a wide) rounded() float64 { return a.high + a.low }

func sin(x float64) float64 { return sine(x, 0).rounded() }
func cos(x float64) float64 { return sine(x, 1).rounded() }

// asin improves Go's arcsine by one step of Newton's method.
func asin(x float64) float64 {
	guess := math.Asin(x)
	if !(x < 1) {
		return guess
	}
	got := sine(guess, 0)
	return guess + (x-got.high-got.low)/math.Cos(guess)
}
