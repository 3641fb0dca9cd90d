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
