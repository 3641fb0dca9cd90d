package export

// The data is written as the commands that would make it. TTLs are written as
// the time that remains, since the sandbox's clock need not be the real one.

import (
	"strconv"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/ds/array"
	"github.com/kvplay/kvplay/engine/internal/ds/hash"
	"github.com/kvplay/kvplay/engine/internal/ds/list"
	"github.com/kvplay/kvplay/engine/internal/ds/set"
	"github.com/kvplay/kvplay/engine/internal/ds/stream"
	"github.com/kvplay/kvplay/engine/internal/ds/zset"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// perCommand is how many arguments go in one command. It is even, as some come in pairs.
const perCommand = 512

type writer struct {
	now int64
	out []byte
}

// Commands returns the data of every database in the protocol that redis-cli --pipe reads.
func Commands(e *engine.Engine) ([]byte, error) {
	if e.Busy() {
		return nil, engine.ErrBusy
	}
	server := e.Server()
	w, selected := writer{now: server.Now}, 0
	for i := range server.DBs {
		db := &server.DBs[i]
		db.Each(func(item keyspace.Item) bool {
			if selected != i {
				selected = i
				w.write("SELECT", num.Format(i))
			}
			w.key(item)
			if at, ok := db.ExpiresAt(item.Key()); ok {
				w.write("PEXPIRE", item.Key(), num.Format(at-w.now))
			}
			return true
		})
	}
	return w.out, nil
}

func (w *writer) write(args ...string) { w.out = resp.AppendCommand(w.out, args...) }

func (w *writer) fill(command, key string, args []string) {
	for len(args) > 0 {
		n := min(len(args), perCommand)
		w.write(append([]string{command, key}, args[:n]...)...)
		args = args[n:]
	}
}

func (w *writer) key(item keyspace.Item) {
	key := item.Key()
	if item.Value() == nil {
		w.write("SET", key, item.View())
		return
	}
	w.write("DEL", key)
	switch value := item.Value().(type) {
	case *list.List:
		w.list(key, value)
	case *set.Set:
		w.fill("SADD", key, value.Members())
	case *zset.ZSet:
		w.zset(key, value)
	case *hash.Hash:
		w.hash(key, value)
	case *stream.Stream:
		w.stream(key, value)
	case *array.Array:
		w.array(key, value)
	}
}

func (w *writer) list(key string, l *list.List) {
	elements := make([]string, l.Len())
	for i := range elements {
		elements[i] = l.At(i)
	}
	w.fill("RPUSH", key, elements)
}

func (w *writer) zset(key string, z *zset.ZSet) {
	var pairs []string
	cursor := z.Seek(0, false)
	for range z.Len() {
		entry := cursor.Next()
		pairs = append(pairs, resp.FormatDouble(entry.Score), entry.Member)
	}
	w.fill("ZADD", key, pairs)
}

func (w *writer) hash(key string, h *hash.Hash) {
	var pairs []string
	h.Each(func(field, value string) bool {
		if at, volatile := h.Deadline(field); !volatile || at > w.now {
			pairs = append(pairs, field, value)
		}
		return true
	})
	w.fill("HSET", key, pairs)
	for i := 0; i < len(pairs); i += 2 {
		if at, volatile := h.Deadline(pairs[i]); volatile {
			w.write("HPEXPIRE", key, num.Format(at-w.now), "FIELDS", "1", pairs[i])
		}
	}
}

func (w *writer) array(key string, a *array.Array) {
	var pairs []string
	a.Walk(0, array.MaxIndex, func(index uint64, value string) bool {
		pairs = append(pairs, strconv.FormatUint(index, 10), value)
		return true
	})
	if w.fill("ARMSET", key, pairs); a.Next != 0 {
		w.write("ARSEEK", key, strconv.FormatUint(a.Next, 10))
	}
}
