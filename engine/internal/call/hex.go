package call

import "math/rand/v2"

// RandomHex draws n hexadecimal digits.
func RandomHex(random *rand.Rand, n int) string {
	digits := make([]byte, n)
	for i := range digits {
		digits[i] = "0123456789abcdef"[random.IntN(16)]
	}
	return string(digits)
}
