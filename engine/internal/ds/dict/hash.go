package dict

import "github.com/kvplay/kvplay/engine/internal/word"

// hashOf mixes a key eight bytes at a time, with only the 64-bit multiply that
// WASM has. It fixes the order of KEYS and SCAN and the meaning of a saved
// cursor, so it must give the same value everywhere and in every release.
func hashOf(key string) uint32 {
	const odd = 0x9e3779b97f4a7c15
	h := uint64(len(key)+1) * odd
	for ; len(key) >= 8; key = key[8:] {
		h = (h ^ word.First(key)) * odd
		h ^= h >> 32
	}
	var tail uint64
	for i := range len(key) {
		tail = tail<<8 | uint64(key[i])
	}
	h = (h ^ tail) * odd
	return uint32((h ^ h>>32) * odd >> 32)
}
