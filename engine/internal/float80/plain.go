package float80

// Prices and scores are short decimals. These read and print them exactly in machine words,
// many times sooner than math/big, and decline anything else.

import (
	"math/bits"
	"strconv"
	"strings"
)

// parsePlain reads up to 19 digits on each side of a point, with no exponent. It declines zero, which has a sign.
func parsePlain(s string) (*Float, bool) {
	unsigned, negative := strings.CutPrefix(s, "-")
	before, after, _ := strings.Cut(unsigned, ".")
	whole, _, wholeOK := readDigits(before)
	fraction, scale, fractionOK := readDigits(after)
	if !wholeOK || !fractionOK || whole|fraction == 0 {
		return nil, false
	}
	high, exp := whole, 0
	low, remainder := bits.Div64(fraction, 0, scale)
	if high == 0 {
		high, exp = low, -64
		low, remainder = bits.Div64(remainder, 0, scale)
	}
	shift := bits.LeadingZeros64(high)
	mantissa := high<<shift | low>>(64-shift)
	if roundsUp(mantissa, low<<shift, remainder) {
		if mantissa++; mantissa == 0 {
			mantissa, exp = 1<<63, exp+1
		}
	}
	f := &Float{}
	f.big.SetMantExp(f.big.SetUint64(mantissa), exp-shift)
	if negative {
		f.big.Neg(&f.big)
	}
	return f, true
}

func readDigits(s string) (n, scale uint64, ok bool) {
	scale, ok = 1, len(s) <= 19
	for i := 0; ok && i < len(s); i++ {
		digit := s[i] - '0'
		n, scale, ok = n*10+uint64(digit), scale*10, digit <= 9
	}
	return n, scale, ok
}

// roundsUp goes by the 64 bits after a number, and whether any follow those. A tie goes to the even one.
func roundsUp(n, next, more uint64) bool {
	return next > 1<<63 || next == 1<<63 && (more != 0 || n&1 == 1)
}

// plainText is big.Float's Text('f', 17), for a magnitude from 2^-64 up to 2^63.
func (f *Float) plainText() (string, bool) {
	const scale = 1e17
	var scaled Float
	exp := f.big.MantExp(&scaled.big)
	if exp <= -64 || exp >= 64 || f.IsInf() {
		return "", false
	}
	mantissa, _ := scaled.big.Abs(scaled.big.SetMantExp(&scaled.big, 64)).Uint64()
	var whole, high, low uint64 // with 128 bits of fraction
	if exp > 0 {
		whole, high = mantissa>>(64-exp), mantissa<<exp
	} else {
		high, low = mantissa>>-exp, mantissa<<(64+exp)
	}
	decimals, next := bits.Mul64(high, scale)
	carried, more := bits.Mul64(low, scale)
	next, carry := bits.Add64(next, carried, 0)
	if decimals += carry; roundsUp(decimals, next, more) {
		decimals++
	}
	text := make([]byte, 0, 40)
	if f.big.Signbit() {
		text = append(text, '-')
	}
	text = strconv.AppendUint(text, whole+decimals/scale, 10)
	point := len(text)
	text = strconv.AppendUint(text, scale+decimals%scale, 10)
	text[point] = '.'
	return string(text), true
}
