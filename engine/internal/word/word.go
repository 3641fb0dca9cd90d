// Package word reads strings several bytes at a time. Go's WASM pays dearly for
// each turn of a loop, so the loops that every command passes take eight bytes a turn.
package word

// Each returns a word with every byte set to b.
func Each(b byte) uint64 { return uint64(b) * 0x0101010101010101 }

// First returns the first eight bytes of s, lowest first.
func First(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// Ends returns a word made only of bytes from the two ends of s, which must not be
// empty. If s has at most eight bytes, that is all of them.
func Ends(s string) uint64 {
	n := len(s)
	if n < 4 {
		return (uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])*0x01010000) * (1<<32 + 1)
	}
	return half(s) | half(s[n-4:])<<32
}

func half(s string) uint64 {
	_ = s[3]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24
}
