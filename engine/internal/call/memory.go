package call

import (
	"strconv"

	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
)

// StartupMemory is about what an empty Redis takes. It counts towards maxmemory,
// so that a limit too low for Redis is too low here.
const StartupMemory = 700 << 10

// UsedMemory is the estimate that INFO shows and maxmemory bounds.
func (s *Server) UsedMemory() int64 { return StartupMemory + s.Used() }

// PeakMemory is the most that UsedMemory has been.
func (s *Server) PeakMemory() int64 { return StartupMemory + s.Counters.PeakBytes }

// DatasetMemory is the part of UsedMemory that names and values take.
func (s *Server) DatasetMemory() int64 { return s.Used() - s.KeyCount()*keyspace.KeyOverhead }

// KeyCount counts the keys of all databases.
func (s *Server) KeyCount() (n int64) {
	for i := range s.DBs {
		n += int64(s.DBs[i].Len())
	}
	return n
}

// Percent is part's share of whole, and 0 of nothing.
func Percent(part, whole int64) float64 { return float64(part) * 100 / float64(max(whole, 1)) }

// HumanBytes prints a size as INFO does, such as 1.50M.
func HumanBytes(bytes int64) string {
	const units = "KMGTP"
	size := float64(bytes)
	for i := 0; i < len(units) && size >= 1024; i++ {
		if size /= 1024; size < 1024 {
			return strconv.FormatFloat(size, 'f', 2, 64) + units[i:i+1]
		}
	}
	return num.Format(bytes) + "B"
}
