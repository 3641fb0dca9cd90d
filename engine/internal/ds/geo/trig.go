package geo

// STOREDIST shows every bit of a distance, and Go's sine and arcsine often differ
// from the C library's in the last one. These work in twice the precision and
// round once, which gives the true nearest double on every platform.
//
// Throughout this package, float64(a*b) keeps a compiler from fusing the product with a sum.

import (
	"math"

	"github.com/kvplay/kvplay/engine/internal/wide"
)

// taylor holds 1/n!, with the sign that it has in the series for the cosine (even n) or sine (odd n).
var taylor = [...]wide.Float{
	{High: 1.0},
	{High: 1.0},
	{High: -0.5},
	{High: -0.16666666666666666, Low: -9.25185853854297e-18},
	{High: 0.041666666666666664, Low: 2.3129646346357427e-18},
	{High: 0.008333333333333333, Low: 1.1564823173178714e-19},
	{High: -0.001388888888888889, Low: 5.300543954373577e-20},
	{High: -0.0001984126984126984, Low: -1.7209558293420705e-22},
	{High: 2.48015873015873e-05, Low: 2.1511947866775882e-23},
	{High: 2.7557319223985893e-06, Low: -1.858393274046472e-22},
	{High: -2.755731922398589e-07, Low: -2.3767714622250297e-23},
	{High: -2.505210838544172e-08, Low: 1.448814070935912e-24},
	{High: 2.08767569878681e-09, Low: -1.20734505911326e-25},
	{High: 1.6059043836821613e-10, Low: 1.2585294588752098e-26},
	{High: -1.1470745597729725e-11, Low: -2.0655512752830745e-28},
	{High: -7.647163731819816e-13, Low: -7.03872877733453e-30},
	{High: 4.779477332387385e-14, Low: 4.399205485834081e-31},
	{High: 2.8114572543455206e-15, Low: 1.6508842730861433e-31},
	{High: -1.5619206968586225e-16, Low: -1.1910679660273754e-32},
	{High: -8.22063524662433e-18, Low: -2.2141894119604265e-34},
	{High: 4.110317623312165e-19, Low: 1.4412973378659527e-36},
	{High: 1.9572941063391263e-20, Low: -1.3643503830087908e-36},
	{High: -8.896791392450574e-22, Low: 7.911402614872376e-38},
	{High: -3.868170170630684e-23, Low: 8.843177655482344e-40},
}

// sine returns sin(x + quarters × π/2).
func sine(x float64, quarters int) wide.Float {
	if !(math.Abs(x) < 1e6) { // only the edge of a search far larger than the Earth
		return wide.Of(math.Sin(x + float64(float64(quarters)*(math.Pi/2))))
	}
	turns := math.Round(x * (2 / math.Pi))
	r := wide.Of(x)
	for _, part := range [...]float64{math.Pi / 2, 6.123233995736766e-17, -1.4973849048591698e-33} {
		r = r.Plus(wide.Of(-turns).Scaled(part))
	}
	quarters += int(turns)
	square, n := r.Times(r), len(taylor)-1-quarters&1
	var sum wide.Float
	for ; n > 11; n -= 2 { // these terms are too small to need the low half
		sum.High = float64(sum.High*square.High) + taylor[n].High
	}
	for ; n >= 0; n -= 2 {
		sum = sum.Times(square).Plus(taylor[n])
	}
	if quarters&1 == 0 {
		sum = sum.Times(r)
	}
	if quarters&2 != 0 {
		return wide.Float{High: -sum.High, Low: -sum.Low}
	}
	return sum
}

func sin(x float64) float64 { return sine(x, 0).High }
func cos(x float64) float64 { return sine(x, 1).High }

// asin improves Go's arcsine by one step of Newton's method.
func asin(x float64) float64 {
	guess := math.Asin(x)
	if !(x < 1) {
		return guess
	}
	got := sine(guess, 0)
	return guess + (x-got.High-got.Low)/math.Cos(guess)
}
