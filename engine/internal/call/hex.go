package call

import (
	"math/rand/v2"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// RandomHex draws n hexadecimal digits.
func RandomHex(random *rand.Rand, n int) string {
	digits := make([]byte, n)
	for i := range digits {
		digits[i] = chars.LowerHex[random.IntN(16)]
	}
	return string(digits)
}
