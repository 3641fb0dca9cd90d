package internals

import (
	"crypto/sha1"
	"crypto/subtle"
	"encoding/hex"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds/hash"
	"github.com/kvplay/kvplay/engine/internal/ds/list"
	"github.com/kvplay/kvplay/engine/internal/ds/set"
	"github.com/kvplay/kvplay/engine/internal/ds/zset"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// digest sums up facts in any order, so it depends on the data and not on its encoding.
type digest [sha1.Size]byte

func (d *digest) add(fact ...string) {
	var w codec.Writer
	w.Strings(fact)
	sum := sha1.Sum(w.Bytes())
	subtle.XORBytes(d[:], d[:], sum[:])
}

func (d digest) String() string { return hex.EncodeToString(d[:]) }

func digestAll(s *call.Server) (d digest) {
	for i := range s.DBs {
		db := &s.DBs[i]
		db.Each(func(it keyspace.Item) bool {
			d.add(num.Format(i), it.Key(), digestOf(db, it).String())
			return true
		})
	}
	return d
}

func digestValues(db *keyspace.DB, keys []string) resp.Reply {
	replies := make([]resp.Reply, len(keys))
	for i, key := range keys {
		replies[i] = resp.Simple(digestOf(db, db.Peek(key)).String())
	}
	return resp.Array(replies...)
}

// digestOf notes whether there is a deadline, but not when, and is zero for a missing key.
func digestOf(db *keyspace.DB, it keyspace.Item) (d digest) {
	if !it.Exists() {
		return d
	}
	d.add("type", it.Type().String())
	if _, volatile := db.ExpiresAt(it.Key()); volatile {
		d.add("volatile")
	}
	switch v := it.Value().(type) {
	case nil:
		d.add("text", it.View())
	case *list.List:
		for i := range v.Len() {
			d.add(num.Format(i), v.At(i))
		}
	case *set.Set:
		for i := range v.Len() {
			d.add("member", v.At(i))
		}
	case *zset.ZSet:
		for i := range v.Len() {
			entry := v.At(i)
			d.add(resp.FormatDouble(entry.Score), entry.Member)
		}
	case *hash.Hash:
		for i := range v.Len() {
			field, value := v.At(i)
			_, volatile := v.Deadline(field)
			d.add(field, value, num.Format(resp.Flag(volatile).Int()))
		}
	default:
		var w codec.Writer
		v.Save(&w)
		d.add("saved", string(w.Bytes()))
	}
	return d
}
