package dict

import "math/bits"

const hashSpace = 1 << 32

// Each visits the entries in hash order until visit returns false. The table
// must not change meanwhile.
func (d *Dict[V]) Each(visit func(*Entry[V]) bool) {
	// Entries lie all over memory. Fetching many before any is visited lets the processor wait for them together.
	var fetched [64]struct {
		entry *Entry[V]
		next  link
	}
	for rest := d.buckets; len(rest) > 0; {
		n := 0
		for ; len(rest) > 0 && n < len(fetched); rest = rest[1:] {
			if rest[0] != 0 {
				entry := d.At(int(rest[0]) - 1)
				fetched[n].entry, fetched[n].next = entry, entry.next
				n++
			}
		}
		for i := range n {
			for entry, next := fetched[i].entry, fetched[i].next; ; next = entry.next {
				if !visit(entry) {
					return
				}
				if next == 0 {
					break
				}
				entry = d.At(int(next) - 1)
			}
		}
	}
}

// Scan visits about count entries from a cursor on, and returns the next
// cursor, or 0 at the end. An entry that stays in the table is visited exactly
// once between cursor 0 and cursor 0, whatever else changes between calls.
//
// The hash space is cut into about as many slots as there are entries, and a
// page is a run of whole slots: at most ten for each entry asked for. The cursor
// is the next slot's first hash with its bits reversed, which keeps it short.
func (d *Dict[V]) Scan(cursor uint64, count int64, visit func(*Entry[V])) uint64 {
	if d.count == 0 {
		return 0
	}
	slot := uint64(hashSpace) >> bits.Len(uint(d.count-1))
	from := uint64(bits.Reverse32(uint32(cursor)))
	left := min(count, int64(d.count))
	end := min(from&^(slot-1)+slot*10*uint64(left), hashSpace)
	stop := end // lowered to the end of the slot in which the count is reached
	for bucket := from >> d.shift; bucket<<d.shift < end; bucket++ {
		for at := d.buckets[bucket]; at != 0; {
			entry := d.At(int(at) - 1)
			at = entry.next
			switch hash := uint64(entry.hash); {
			case hash >= stop:
				return cursorAt(min(hash&^(slot-1), end))
			case hash >= from:
				visit(entry)
				if left--; left == 0 {
					stop = hash&^(slot-1) + slot
				}
			}
		}
	}
	return cursorAt(end)
}

func cursorAt(hash uint64) uint64 { return uint64(bits.Reverse32(uint32(hash))) }
