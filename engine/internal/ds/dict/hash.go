package dict

// hashOf mixes a key eight bytes at a time, with only the 64-bit multiply that
// WASM has. It fixes the order of KEYS and SCAN and the meaning of a saved
// cursor, so it must give the same value everywhere and in every release.
func hashOf(key string) uint32 {
	const odd = 0x9e3779b97f4a7c15
	h := uint64(len(key)+1) * odd
	for ; len(key) >= 8; key = key[8:] {
		word := uint64(key[0]) | uint64(key[1])<<8 | uint64(key[2])<<16 | uint64(key[3])<<24 |
			uint64(key[4])<<32 | uint64(key[5])<<40 | uint64(key[6])<<48 | uint64(key[7])<<56
		h = (h ^ word) * odd
		h ^= h >> 32
	}
	var tail uint64
	for i := range len(key) {
		tail = tail<<8 | uint64(key[i])
	}
	h = (h ^ tail) * odd
	return uint32((h ^ h>>32) * odd >> 32)
}
