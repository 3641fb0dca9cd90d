package call

import "math/bits"

// Histogram counts calls by how long they took. Each bucket is twice as wide
// as the one before, from a microsecond up to a second and over.
type Histogram [21]int64

// CountDuration adds one call to its command's histogram.
func (s *Server) CountDuration(entry *Entry, microseconds int64) {
	if !s.Config.LatencyTracking {
		return
	}
	if entry.Stats.Durations == nil {
		entry.Stats.Durations = new(Histogram)
	}
	h := entry.Stats.Durations
	h[min(bits.Len64(uint64(microseconds)*1000>>10), len(h)-1)]++
}

// BucketNanoseconds is the time that the calls in a bucket stayed below. The
// margin over a power of two gives the labels that Redis shows: 16, 33, 66, 132.
func BucketNanoseconds(bucket int) int64 { return (1024+8)<<bucket - 1 }
