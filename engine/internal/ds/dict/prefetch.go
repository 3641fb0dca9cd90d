package dict

// MaxPrefetch is about how many reads from memory a processor can wait for at once.
const MaxPrefetch = 16

// Prefetch brings into the processor's cache what finding these keys will read. One lookup
// waits for a bucket, then an entry, then its key; this waits for each of those of all keys at once.
// The result means nothing, but keeps the reads from being optimised away.
//
//go:noinline
func (d *Dict[V]) Prefetch(keys []string) (sum byte) {
	const cached = 4096 // a smaller table is likely to be there already
	if d.count < cached {
		return 0
	}
	var hashes [MaxPrefetch]uint32
	var links [MaxPrefetch]link
	for i, key := range keys {
		hashes[i] = hashOf(key)
	}
	for i := range keys {
		links[i] = d.buckets[hashes[i]>>d.shift]
	}
	for range 2 { // few chains are longer
		for _, at := range links[:len(keys)] {
			if at != 0 {
				sum += byte(d.At(int(at) - 1).hash)
			}
		}
		for i, at := range links[:len(keys)] {
			if links[i] = 0; at == 0 {
				continue
			}
			if entry := d.At(int(at) - 1); entry.hash < hashes[i] {
				links[i] = entry.next
			} else if entry.Key != "" {
				sum += entry.Key[0]
			}
		}
	}
	return sum
}
