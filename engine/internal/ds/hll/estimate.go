package hll

// The estimator is the improved one of Otmar Ertl, "New cardinality estimation
// algorithms for HyperLogLog sketches" (2017). Each product is converted to
// float64 before it is added, which stops a compiler from fusing the two steps
// and rounding differently on some processors.

import "math"

// Count estimates how many distinct elements made these registers.
func (r *Registers) Count() int64 {
	const m, alpha = registerCount, 1 / (2 * math.Ln2)
	var histogram [registerMask + 1]int
	for _, value := range r {
		histogram[value]++
	}
	z := float64(m * tau(float64(m-histogram[longestRun])/m))
	for value := longestRun - 1; value >= 1; value-- {
		z = float64((z + float64(histogram[value])) / 2)
	}
	z += float64(m * sigma(float64(histogram[0])/m))
	estimate := math.Round(alpha * m * m / z)
	if estimate >= math.MaxInt64 { // only handmade registers get here
		return math.MinInt64
	}
	return int64(estimate)
}

// sigma corrects for the share x of registers that are still zero.
func sigma(x float64) float64 {
	if x == 1 {
		return math.Inf(1)
	}
	sum := x
	for weight, last := 1.0, -1.0; sum != last; weight *= 2 {
		x *= x
		last, sum = sum, sum+float64(x*weight)
	}
	return sum
}

// tau corrects for the registers that are full, given the share x that are not.
func tau(x float64) float64 {
	if x == 0 || x == 1 {
		return 0
	}
	sum := 1 - x
	for weight, last := 0.5, -1.0; sum != last; weight /= 2 {
		x = math.Sqrt(x)
		last, sum = sum, sum-float64((1-x)*(1-x)*weight)
	}
	return sum / 3
}
