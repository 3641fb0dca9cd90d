package call

import (
	"math"
	"slices"

	"github.com/kvplay/kvplay/engine/resp"
)

// Signed reads an integer argument whose sign is a direction, so that it must be safe to negate.
func Signed(arg string) (int64, error) { return IntBetween(arg, -math.MaxInt64, math.MaxInt64) }

// ParsePick reads the "count [option]" of ZRANDMEMBER and HRANDFIELD.
func ParsePick(args []string, option string) (count int64, withOption bool, err error) {
	count, err = Signed(args[0])
	switch withOption = len(args) > 1; {
	case err != nil || !withOption:
	case len(args) > 2 || !Is(args[1], option):
		err = ErrSyntax
	case max(count, -count) > math.MaxInt64/2:
		err = resp.Fault("ERR value is out of range")
	}
	return count, withOption, err
}

// Pick chooses fairly among n positions: up to count distinct ones, in rising
// order, or for a negative count exactly that many, which may repeat.
func (c *Call) Pick(n int, count int64) ([]int, error) {
	if count >= 0 {
		return c.Distinct(n, int(min(count, int64(n)))), nil
	}
	const replyBytes = 96 // for a position, and a pair of replies
	if err := c.Server.ReserveEach(-count, replyBytes); err != nil {
		return nil, err
	}
	picks := make([]int, -count)
	for i := range picks {
		picks[i] = c.Server.Rand.IntN(n)
	}
	return picks, nil
}

// Distinct chooses count of n positions fairly, and returns them in rising order.
func (c *Call) Distinct(n, count int) []int {
	picks := make([]int, 0, count)
	if count*8 > n {
		for position := 0; len(picks) < count; position++ {
			if c.Server.Rand.IntN(n-position) < count-len(picks) {
				picks = append(picks, position)
			}
		}
	}
	for len(picks) < count { // among so many, few draws repeat
		for len(picks) < count {
			picks = append(picks, c.Server.Rand.IntN(n))
		}
		slices.Sort(picks)
		picks = slices.Compact(picks)
	}
	return picks
}
