package transcript

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// ErrWait says how to write a :wait.
var ErrWait = errors.New("give :wait a time with its unit, such as 500ms, 3s, 10m, 2h or 1d, of at most 100 years")

const maxWait = 100 * 365 * 86_400_000

// Wait returns the milliseconds that the arguments of a Directive, ":wait" first, ask for.
func Wait(args []string) (int64, error) {
	if len(args) != 2 || chars.Lower(args[0]) != ":wait" {
		return 0, ErrWait
	}
	unit := strings.TrimLeft(args[1], chars.Digits+".")
	n, err := strconv.ParseFloat(strings.TrimSuffix(args[1], unit), 64)
	switch chars.Lower(unit) {
	case "ms":
	case "s":
		n *= 1000
	case "m":
		n *= 60_000
	case "h":
		n *= 3_600_000
	case "d":
		n *= 86_400_000
	default:
		return 0, ErrWait
	}
	if err != nil || n > maxWait {
		return 0, ErrWait
	}
	return int64(math.Round(n)), nil
}
