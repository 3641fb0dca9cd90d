package ds

import (
	"math/bits"

	"github.com/kvplay/kvplay/engine/internal/num"
)

// PackedOverhead is the size of an empty listpack.
const PackedOverhead = 7

// PackedSize returns the bytes that s takes in one of Redis's listpacks.
func PackedSize(s string) int {
	if n, ok := num.Int(s); ok {
		return PackedIntSize(n)
	}
	size := len(s)
	switch {
	case size < 1<<6:
		return size + 2
	case size < 1<<12:
		size += 2
	default:
		size += 5
	}
	return size + BackLengthSize(size)
}

// BackLengthSize returns the bytes in which a listpack repeats an entry's size after it.
func BackLengthSize(size int) int { return (bits.Len(uint(size)) + 6) / 7 }

// PackedIntSize is PackedSize for an integer.
func PackedIntSize(n int64) int {
	switch width := bits.Len64(uint64(n^n>>63)) + 1; {
	case 0 <= n && n < 1<<7:
		return 2
	case width <= 13:
		return 3
	case width <= 32:
		return (width+7)/8 + 2
	default:
		return 10
	}
}
