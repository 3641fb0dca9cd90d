// Package word reads strings several bytes at a time. Go's WASM pays dearly for
// each turn of a loop, so the loops that every command passes take eight bytes a turn.
package word

import "unsafe"

// Same reports whether two strings are the very same bytes in memory, without reading them.
func Same(a, b string) bool { return len(a) == len(b) && unsafe.StringData(a) == unsafe.StringData(b) }

// Each returns a word with every byte set to b.
func Each(b byte) uint64 { return uint64(b) * 0x0101010101010101 }

// First returns the first eight bytes of s, lowest first.
func First(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// Ends returns the first four and the last four bytes of s, which may overlap.
func Ends(s string) uint64 {
	end := s[len(s)-4:]
	return uint64(s[3])<<24 | uint64(s[2])<<16 | uint64(s[1])<<8 | uint64(s[0]) |
		(uint64(end[3])<<24|uint64(end[2])<<16|uint64(end[1])<<8|uint64(end[0]))<<32
}

// Short fills a word with the bytes of s, which has one, two or three.
func Short(s string) uint64 {
	return (uint64(s[0]) | uint64(s[len(s)/2])<<8 | uint64(s[len(s)-1])*0x01010000) * (1<<32 + 1)
}

// IsPlain reports whether s is printable ASCII with no quote or backslash, and so needs no escapes.
func IsPlain(s string) bool {
	for ; len(s) > 8; s = s[8:] {
		if !isPlain(First(s)) {
			return false
		}
	}
	if len(s) >= 4 {
		return isPlain(Ends(s))
	}
	return s == "" || isPlain(Short(s))
}

func isPlain(w uint64) bool {
	const ones = 0x0101010101010101
	// A byte that is below a space, or is 0 once a quote or backslash is taken out, borrows and so sets its top bit. DEL carries into it.
	return (w|(w+ones)|(w-' '*ones)|((w^'"'*ones)-ones)|((w^'\\'*ones)-ones))&(0x80*ones) == 0
}

// IsASCII reports whether no byte of s has its top bit set.
func IsASCII(s string) bool {
	var all uint64
	for ; len(s) >= 8; s = s[8:] {
		all |= First(s)
	}
	for i := range len(s) {
		all |= uint64(s[i])
	}
	return all&Each(0x80) == 0
}
