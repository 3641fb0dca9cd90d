package export

// The data is read with ordinary commands, on a copy, and written as the
// commands that would make it. TTLs are written as the time that remains, since
// the sandbox's clock need not be the real one.

import (
	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// perCommand is how many arguments go in one command. It is even, as some come in pairs.
const perCommand = 512

type writer struct {
	server *call.Server
	client *call.Client
	out    []byte
}

// Commands returns the data of every database in the protocol that redis-cli --pipe reads.
func Commands(original *engine.Engine) ([]byte, error) {
	snapshot, err := original.Snapshot()
	if err != nil {
		return nil, err
	}
	e, err := engine.Restore(snapshot, engine.Options{MemoryLimit: original.Server().Limit})
	if err != nil {
		return nil, err
	}
	w := writer{server: e.Server(), client: e.Server().Client(int64(e.Connect("")))}
	selected := 0
	for i := range original.Server().DBs {
		db := &original.Server().DBs[i]
		db.Each(func(item keyspace.Item) bool {
			if w.client.DB = i; selected != i {
				selected = i
				w.write("SELECT", num.Format(int64(i)))
			}
			w.key(item)
			if at, ok := db.ExpiresAt(item.Key()); ok {
				w.write("PEXPIRE", item.Key(), num.Format(at-w.server.Now))
			}
			return true
		})
	}
	return w.out, nil
}

func (w *writer) write(args ...string) { w.out = resp.AppendCommand(w.out, args...) }

// read calls a handler itself, whatever ACL and CLIENT PAUSE say.
func (w *writer) read(args ...string) resp.Reply {
	entry, err := w.server.Table.Resolve(args)
	if err != nil {
		return resp.Error(err)
	}
	return entry.Run(&call.Call{Entry: entry, Args: args, DB: &w.server.DBs[w.client.DB], Client: w.client, Server: w.server})
}

// words flattens a reply.
func words(list []string, reply resp.Reply) []string {
	switch reply.Kind() {
	case resp.KindInt:
		return append(list, num.Format(reply.Int()))
	case resp.KindArray, resp.KindMap, resp.KindSet:
		for _, elem := range reply.Elems() {
			list = words(list, elem)
		}
		return list
	default:
		return append(list, reply.Text())
	}
}

func (w *writer) fill(command, key string, args []string) {
	for len(args) > 0 {
		n := min(len(args), perCommand)
		w.write(append([]string{command, key}, args[:n]...)...)
		args = args[n:]
	}
}

func (w *writer) key(item keyspace.Item) {
	key := item.Key()
	if item.Type() == ds.String {
		w.write("SET", key, item.View())
		return
	}
	w.write("DEL", key)
	switch item.Type() {
	case ds.List:
		w.fill("RPUSH", key, words(nil, w.read("LRANGE", key, "0", "-1")))
	case ds.Set:
		w.fill("SADD", key, words(nil, w.read("SMEMBERS", key)))
	case ds.ZSet:
		pairs := words(nil, w.read("ZRANGE", key, "0", "-1", "WITHSCORES"))
		for i := 0; i+1 < len(pairs); i += 2 {
			pairs[i], pairs[i+1] = pairs[i+1], pairs[i]
		}
		w.fill("ZADD", key, pairs)
	case ds.Hash:
		w.hash(key, item.Value().(ds.FieldExpirer))
	case ds.Stream:
		w.stream(key)
	case ds.Array:
		w.array(key)
	default:
	}
}

func (w *writer) hash(key string, value ds.FieldExpirer) {
	pairs := words(nil, w.read("HGETALL", key))
	w.fill("HSET", key, pairs)
	_, volatile := value.NextExpiry()
	for i := 0; volatile && i < len(pairs); i += 2 {
		if ttl := w.read("HPTTL", key, "FIELDS", "1", pairs[i]).Elems(); len(ttl) == 1 && ttl[0].Int() > 0 {
			w.write("HPEXPIRE", key, num.Format(ttl[0].Int()), "FIELDS", "1", pairs[i])
		}
	}
}

func (w *writer) array(key string) {
	w.fill("ARMSET", key, words(nil, w.read("ARSCAN", key, "0", "18446744073709551614")))
	if next := words(nil, w.read("ARNEXT", key))[0]; next != "0" && next != "" {
		w.write("ARSEEK", key, next)
	}
}

// field returns a value of a map reply.
func field(reply resp.Reply, name string) resp.Reply {
	pairs := reply.Elems()
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i].Text() == name {
			return pairs[i+1]
		}
	}
	return resp.Nil
}

func word(reply resp.Reply, name string) string { return words(nil, field(reply, name))[0] }

func (w *writer) stream(key string) {
	info := w.read("XINFO", "STREAM", key, "FULL", "COUNT", "0")
	entries := field(info, "entries").Elems()
	for _, entry := range entries {
		w.write(words([]string{"XADD", key}, entry)...)
	}
	if len(entries) == 0 { // only a group can make a stream that has never had an entry
		w.write("XGROUP", "CREATE", key, "kvplay", "0", "MKSTREAM")
		w.write("XGROUP", "DESTROY", key, "kvplay")
	}
	w.write("XSETID", key, word(info, "last-generated-id"),
		"ENTRIESADDED", word(info, "entries-added"), "MAXDELETEDID", word(info, "max-deleted-entry-id"))
	for _, group := range field(info, "groups").Elems() {
		w.group(key, group)
	}
}

func (w *writer) group(key string, group resp.Reply) {
	name, read := word(group, "name"), word(group, "entries-read")
	if read == "" {
		read = "-1"
	}
	w.write("XGROUP", "CREATE", key, name, word(group, "last-delivered-id"), "ENTRIESREAD", read)
	for _, consumer := range field(group, "consumers").Elems() {
		owner := word(consumer, "name")
		w.write("XGROUP", "CREATECONSUMER", key, name, owner)
		for _, pending := range field(consumer, "pending").Elems() {
			id, delivered, count := pending.Elems()[0].Text(), pending.Elems()[1].Int(), pending.Elems()[2].Int()
			w.write("XCLAIM", key, name, owner, "0", id,
				"IDLE", num.Format(w.server.Now-delivered), "RETRYCOUNT", num.Format(count), "FORCE", "JUSTID")
		}
	}
}
