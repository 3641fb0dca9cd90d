package resp

// Redis prints a double with Loitsch's Grisu2. Its digits always read back as the
// same double, but about once in a thousand they are not the fewest or the nearest
// that would, so strconv can't stand in for it.

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// FormatDouble prints a float as Redis prints a score.
func FormatDouble(f float64) string {
	switch {
	case math.IsNaN(f):
		return "nan"
	case f != 0 && math.Abs(f) <= 1<<62 && f == math.Trunc(f):
		return strconv.FormatInt(int64(f), 10)
	case math.Signbit(f):
		return "-" + FormatDouble(-f)
	case f == 0:
		return "0"
	case math.IsInf(f, 1):
		return "inf"
	}
	digits, power := grisu(f)
	return placePoint(strconv.FormatUint(digits, 10), power)
}

// placePoint writes digits × 10^power, with an exponent only where Redis uses one.
func placePoint(digits string, power int) string {
	whole := len(digits) + power
	switch exponent := whole - 1; {
	case 0 <= power && power < 8:
		return digits + strings.Repeat("0", power)
	case power >= 0 || power <= -7 && max(exponent, -exponent) >= 4:
		mark := "e"
		if exponent > 0 {
			mark = "e+"
		}
		return placePoint(digits, 1-len(digits)) + mark + strconv.Itoa(exponent)
	case whole > 0:
		return digits[:whole] + "." + digits[whole:]
	}
	return "0." + strings.Repeat("0", -whole) + digits
}

// grisu returns digits × 10^power that lies nearer to f, which is positive, than to any other double.
func grisu(f float64) (digits uint64, power int) {
	const hiddenBit = 1 << 52
	mantissa, exponent := math.Float64bits(f)&(hiddenBit-1), int(math.Float64bits(f)>>52)
	if exponent > 0 {
		mantissa |= hiddenBit
	}
	// f and the points halfway to its neighbours, with the highest filling 64 bits.
	shift := bits.LeadingZeros64(mantissa)
	exponent = max(exponent, 1) - 1075 - shift
	value, half := mantissa<<shift, uint64(1)<<(shift-1)
	low, high := value-half, value+half
	if mantissa == hiddenBit {
		low += half / 2
	}
	// Scale by a power of ten that leaves from 32 to 60 bits after the binary point.
	const log10Of2 = 0.30102999566398114
	index := (int(float64(-exponent-87)*log10Of2) - firstPower) / powerStep
	pointAt := func() int { return -(exponent + binaryExponent(firstPower+index*powerStep) + 64) }
	for pointAt() > 60 {
		index++
	}
	scale := powersOfTen[index]
	low, value, high = multiply(low, scale)+1, multiply(value, scale), multiply(high, scale)-1
	digits, power = shorten(high, high-low, high-value, pointAt())
	return digits, power - firstPower - index*powerStep
}

// multiply returns the upper half of a product, rounded.
func multiply(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high + low>>63
}

// shorten takes digits from high, which has point bits of fraction, until what it
// leaves out is within room. Then it steps down towards the value, which is gap below high.
func shorten(high, room, gap uint64, point int) (digits uint64, power int) {
	var rest, unit uint64
	whole, one := high>>point, uint64(1)<<point
	power = 9
	for ten := uint64(1e9); ten > 0; ten, power = ten/10, power-1 {
		digits, unit = whole/ten, ten<<point
		if rest = high - digits*unit; rest <= room {
			return approach(digits, rest, unit, room, gap), power
		}
	}
	for ; ; power-- {
		rest, room, gap = rest*10, room*10, gap*10
		digits, rest = digits*10+rest>>point, rest&(one-1)
		if rest < room {
			return approach(digits, rest, one, room, gap), power
		}
	}
}

func approach(digits, rest, unit, room, gap uint64) uint64 {
	for rest < gap && room-rest >= unit && (rest+unit < gap || gap-rest > rest+unit-gap) {
		digits--
		rest += unit
	}
	return digits
}
