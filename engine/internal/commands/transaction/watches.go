package transaction

import (
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
)

type watchedKey struct {
	db   int
	name string
}

// watches observes the keyspace while any key is watched. A change marks the
// key's watchers as broken, and they need watch nothing from then on.
type watches struct {
	server   *call.Server
	byKey    map[watchedKey][]*call.Client
	byClient map[*call.Client][]watchedKey
	names    call.Names
}

func newWatches(s *call.Server) call.State {
	return &watches{server: s, byKey: map[watchedKey][]*call.Client{}, byClient: map[*call.Client][]watchedKey{}}
}

func (w *watches) add(client *call.Client, db int, name string) {
	key := watchedKey{db, strings.Clone(name)}
	if !w.has(client, key) {
		w.byKey[key] = append(w.byKey[key], client)
		w.byClient[client] = append(w.byClient[client], key)
		w.names.Add(name)
		w.server.Observe(w, true)
	}
}

// has searches the shorter list: one client may watch many keys, and many clients one key.
func (w *watches) has(client *call.Client, key watchedKey) bool {
	keys, clients := w.byClient[client], w.byKey[key]
	if len(keys) < len(clients) {
		return slices.Contains(keys, key)
	}
	return slices.Contains(clients, client)
}

func (w *watches) forget(client *call.Client) {
	client.Set(call.WatchBroken, false)
	for _, key := range w.byClient[client] {
		w.names.Remove(key.name)
		if w.byKey[key] = call.Without(w.byKey[key], client); len(w.byKey[key]) == 0 {
			delete(w.byKey, key)
		}
	}
	delete(w.byClient, client)
	w.server.Observe(w, len(w.byKey) > 0)
}

// isBroken first expires the watched keys that are due, since that is a change too.
func (w *watches) isBroken(client *call.Client) bool {
	for _, key := range w.byClient[client] {
		w.server.DBs[key.db].Find(key.name)
	}
	return client.Is(call.WatchBroken)
}

func (w *watches) Release(client *call.Client) {
	w.server.EndMulti(client)
	w.forget(client)
}

func (w *watches) KeyChanged(db *keyspace.DB, name string) {
	for len(w.byKey[watchedKey{db.Index, name}]) > 0 {
		w.spoil(w.byKey[watchedKey{db.Index, name}][0])
	}
}

func (w *watches) spoil(client *call.Client) {
	w.forget(client)
	client.Set(call.WatchBroken, true)
}

func (w *watches) Flushing(dbs []keyspace.DB) {
	for i := range dbs {
		w.replace(&dbs[i], &dbs[i])
	}
}

func (w *watches) Swapped(a, b *keyspace.DB) {
	w.replace(a, b)
	w.replace(b, a)
}

// replace breaks the watches on those keys of db that exist in it or in other.
func (w *watches) replace(db, other *keyspace.DB) {
	for _, client := range w.server.Clients {
		for _, key := range w.byClient[client] {
			if key.db == db.Index && (db.Peek(key.name).Exists() || other.Peek(key.name).Exists()) {
				w.spoil(client)
				break
			}
		}
	}
}

func (w *watches) Gauge(name string, client *call.Client) (int64, bool) {
	switch name {
	case "watch":
		return int64(len(w.byClient[client])), true
	case "watching_clients":
		return int64(len(w.byClient)), true
	case "total_watched_keys":
		return int64(len(w.byKey)), true
	}
	return 0, false
}

func (w *watches) Save(out *codec.Writer) {
	for _, client := range w.server.Clients {
		for _, key := range w.byClient[client] {
			out.Int(client.ID)
			out.Count(key.db)
			out.String(key.name)
		}
	}
}

func (w *watches) Load(r *codec.Reader) {
	for w.names.Loading(w.server, r) {
		if client, db, name := w.server.LoadClientID(r), r.Below(keyspace.Databases), r.String(); client != nil {
			w.add(client, db, name)
		}
	}
}
