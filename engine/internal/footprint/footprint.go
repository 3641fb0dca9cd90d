// Package footprint estimates what a key would take in Redis, for MEMORY USAGE.
//
// It differs from Item.Bytes, which bounds kvplay's own memory: Redis packs small
// collections far more tightly, and that is what a learner is to see.
package footprint

import (
	"math/bits"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/hash"
	"github.com/kvplay/kvplay/engine/internal/ds/list"
	"github.com/kvplay/kvplay/engine/internal/ds/set"
	"github.com/kvplay/kvplay/engine/internal/ds/stream"
	"github.com/kvplay/kvplay/engine/internal/ds/zset"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// Of follows the sizes that Redis reports: one allocation for the header
// and the name, which also holds a short string, and others for any other value.
func Of(it keyspace.Item) int64 {
	const header = 17
	head := header + textBytes(len(it.Key()))
	if value := it.Value(); value != nil {
		return allocation(head) + collection(value)
	}
	switch n := len(it.View()); it.Encoding() {
	case "int":
		return allocation(head)
	case "embstr":
		return allocation(head + int64(n) + 4)
	default:
		return allocation(head) + allocation(textBytes(n))
	}
}

// The bytes that Redis spends around the elements.
const (
	listpackBytes    = 7
	intsetBytes      = 8
	quicklistBytes   = 40 // and as much again for each node
	streamBytes      = 200
	streamNodeBytes  = 60
	streamEntryBytes = 8 // its flags, its ID as a difference, and its count
)

// collection works out the packed encodings. A value's own figure is near enough for the others.
func collection(value ds.Value) int64 {
	n, encoding := value.Len(), value.Encoding()
	if encoding == "hashtable" || encoding == "skiplist" {
		return value.Bytes()
	}
	switch v := value.(type) {
	case *list.List:
		elements := total(n, func(i int) int { return ds.PackedSize(v.At(i)) })
		if encoding == "quicklist" {
			return quicklistBytes + int64(v.Nodes())*(quicklistBytes+listpackBytes) + elements
		}
		return listpackBytes + elements
	case *set.Set:
		if encoding == "intset" {
			return intsetBytes + int64(n)*max(intWidth(v.At(0)), intWidth(v.At(n-1)))
		}
		return listpackBytes + total(n, func(i int) int { return ds.PackedSize(v.At(i)) })
	case *hash.Hash:
		return listpackBytes + total(n, func(i int) int {
			field, text := v.At(i)
			return ds.PackedSize(field) + ds.PackedSize(text)
		})
	case *zset.ZSet:
		return listpackBytes + total(n, func(i int) int {
			e := v.At(i)
			return ds.PackedSize(e.Member) + ds.PackedSize(resp.FormatDouble(e.Score))
		})
	case *stream.Stream:
		nodes, _ := v.RadixTree()
		return streamBytes + int64(nodes)*streamNodeBytes + total(n, func(i int) int { return streamEntry(v, i) })
	}
	return value.Bytes()
}

// total adds up the sizes of n elements. Of many, it measures an even sample.
func total(n int, size func(i int) int) (sum int64) {
	samples := int64(min(n, 512))
	for i := range samples {
		sum += int64(size(int(i * int64(n) / samples)))
	}
	return sum * int64(n) / max(samples, 1)
}

func intWidth(member string) int64 {
	switch n, _ := num.Int(member); n {
	case int64(int16(n)):
		return 2
	case int64(int32(n)):
		return 4
	}
	return 8
}

// streamEntry counts only the values, since entries with the same fields share the names.
func streamEntry(s *stream.Stream, rank int) int {
	size := streamEntryBytes
	_, pairs := s.At(rank)
	for i := 1; i < len(pairs); i += 2 {
		size += ds.PackedSize(pairs[i])
	}
	return size
}

// textBytes adds the length prefix and terminator that n bytes of text need.
func textBytes(n int) int64 {
	switch {
	case n < 1<<5:
		return int64(n) + 2
	case n < 1<<8:
		return int64(n) + 4
	case n < 1<<16:
		return int64(n) + 6
	}
	return int64(n) + 10
}

// allocation rounds up to an allocator's size class: four to each doubling, and at least 8 apart.
func allocation(n int64) int64 {
	step := int64(1) << max(bits.Len64(uint64(n-1))-3, 3)
	return (n + step - 1) / step * step
}
