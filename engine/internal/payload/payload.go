// Package payload is what DUMP gives and RESTORE takes: a value as Redis
// writes it to disk, then the format's version and a checksum.
package payload

import (
	"encoding/binary"
	"hash/crc64"
	"sync"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/rdb"
	"github.com/kvplay/kvplay/engine/internal/valuetype"
	"github.com/kvplay/kvplay/engine/resp"
)

// Version is what Redis 8.8 writes, and the newest that it reads.
const Version = 14

const errSeal = resp.Fault("ERR DUMP payload version or checksum are wrong")

// ErrModule is for a value of a module that this build lacks.
const ErrModule = resp.Fault("ERR The payload is of a module type that is not available in kvplay")

// Dump returns the payload of a key that exists.
func Dump(it keyspace.Item, now int64, uncompressed bool) string {
	w := &rdb.Writer{Uncompressed: uncompressed, Now: now}
	valuetype.Of(it.Type()).Dump(w, it)
	return Seal(w)
}

// Rewrite writes a key as RESTORE, for a value that no other commands would make again.
func Rewrite(w *valuetype.Rewriter, it keyspace.Item) {
	w.Write("RESTORE", it.Key(), "0", Dump(it, w.Now, false))
}

// Restore reads a payload. Store the value with DB.PutValue.
func Restore(payload string, now int64, limits *ds.Limits, reserve func(bytes int64) error) (ds.Value, error) {
	r, err := Open(payload, reserve)
	if err != nil {
		return nil, err
	}
	r.Now, r.Limits = now, limits
	return Value(r)
}

// Value offers what comes next to each type in turn.
func Value(r *rdb.Reader) (ds.Value, error) {
	start := *r
	for _, d := range valuetype.All {
		if value := d.Restore(r); value != nil || r.Err() != nil {
			if r.Err() == nil && r.Require(value.Len() > 0 || value.Type().Traits().KeepsEmpty) {
				r.Holds(value)
			}
			return value, r.Err()
		}
		*r = start
	}
	if r.Byte() == rdb.Module {
		return nil, ErrModule
	}
	return nil, rdb.ErrFormat
}

// Seal adds the version and checksum to what has been written.
func Seal(w *rdb.Writer) string {
	w.Int(Version, 2)
	return string(binary.LittleEndian.AppendUint64(w.Bytes(), Checksum(w.Bytes())))
}

// Open checks the version and checksum, and returns a reader of what comes before them; see rdb.NewReader.
func Open(payload string, reserve func(bytes int64) error) (*rdb.Reader, error) {
	end := len(payload) - 10
	if end < 0 {
		return nil, errSeal
	}
	seal := []byte(payload[end:])
	written, sum := binary.LittleEndian.Uint16(seal), binary.LittleEndian.Uint64(seal[2:])
	if written > Version || sum != 0 && sum != Checksum([]byte(payload[:end+2])) { // 0 means unchecked
		return nil, errSeal
	}
	return rdb.NewReader(payload[:end], reserve), nil
}

const jonesPolynomial = 0x95ac9329ac4bc9b5

var crcTable = sync.OnceValue(func() *crc64.Table { return crc64.MakeTable(jonesPolynomial) })

// Checksum is Jones's CRC-64, which unlike Go's inverts neither its start nor its result.
func Checksum(data []byte) uint64 { return ^crc64.Update(^uint64(0), crcTable(), data) }
