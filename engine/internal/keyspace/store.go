package keyspace

import (
	"runtime"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/num"
)

// Mode says how a stored value treats the one before it.
type Mode uint8

// The modes. Each store is followed by a call to Changed, which names the event.
const (
	Replace Mode = iota // as SET: the key is overwritten and loses its deadline
	KeepTTL             // as SET KEEPTTL
	Update              // as INCR: the same value, changed
)

// Put stores a collection in place of whatever the key held.
func (db *DB) Put(key string, value ds.Value) {
	db.store(key, valuePayload(value), formValue, Replace)
}

// PutValue is Put for a value of any type: it stores a string as SET does.
func (db *DB) PutValue(key string, value ds.Value) {
	if b, ok := value.(*buffer); ok {
		db.PutString(key, b.view(), Replace)
	} else {
		db.Put(key, value)
	}
}

// PutResult stores what a command such as SUNIONSTORE worked out, and calls
// Changed. An empty result deletes the key instead.
func (db *DB) PutResult(key string, value ds.Value, event string, changes int) {
	if value.Len() == 0 {
		db.Delete(key)
		return
	}
	db.Write(key)
	db.Put(key, value)
	db.Changed(key, event, changes)
}

// PutString stores a string, as an integer if it spells one.
func (db *DB) PutString(key, value string, mode Mode) {
	if n, ok := num.Int(value); ok {
		db.PutInt(key, n, mode)
	} else {
		db.PutText(key, value, mode)
	}
}

// PutText stores a string as text, even if it spells an integer.
func (db *DB) PutText(key, value string, mode Mode) {
	db.store(key, textPayload(value), formEmbedded, mode)
}

// PutInt stores an integer.
func (db *DB) PutInt(key string, n int64, mode Mode) {
	if e := db.entry(key); mode == Update && e != nil && e.Value.form == formInt && db.sizes == nil && !db.isDue(e) {
		e.Value.n = n // a counter takes the same bytes, and Changed notes the edit
		return
	}
	db.store(key, payload{n: n}, formInt, mode)
}

// AddText stores text under a key that is missing, keeping both strings as they
// are, and raises only the event "new". It is DEBUG POPULATE's short cut.
func (db *DB) AddText(key, text string) {
	if db.HasDue() {
		db.Find(key)
	}
	if e, added := db.insert(key); added {
		db.install(e, textPayload(text), formEmbedded)
		db.Notify(NewKey, "new", key)
		db.Signal(key)
	}
}

// store puts a value under a key, taking its own copy of the name and text.
func (db *DB) store(key string, p payload, f form, mode Mode) {
	old := db.Find(key)
	if !old.Exists() {
		e, _ := db.insert(key)
		db.install(e, db.own(e, p, f, true), f)
		db.Notify(NewKey, "new", key)
		return
	}
	oldType, e := old.Type(), old.e
	if mode == Replace {
		db.dropDeadline(e)
	}
	db.dropFieldDeadline(e)
	db.account(e, -1)
	db.install(e, db.own(e, p, f, false), f)
	if mode != Update {
		db.Overwritten(key, oldType)
	}
}

// maxShared is the most text that shares one allocation with its key. The name
// may be held elsewhere, as by a deadline, and must not keep a large value alive.
const maxShared = 128

// own copies a new key's name and any text, which are cut from a request.
func (db *DB) own(e *entry, p payload, f form, isNew bool) payload {
	isText := f == formEmbedded || f == formRaw
	if n := len(e.Key); isText && n > 0 && 0 < p.n && p.n <= maxShared {
		both := make([]byte, n+int(p.n))
		copy(both[copy(both, e.Key):], p.text())
		e.Key = codec.AsString(both[:n])
		return textPayload(codec.AsString(both[n:]))
	}
	if isNew {
		e.Key = strings.Clone(e.Key)
	}
	if isText && !db.space.IsGiven(p.text()) {
		return textPayload(strings.Clone(p.text()))
	}
	return p
}

// IsGiven reports whether text is Given itself, and so needs no copy. Only the TCP server gives any.
func (s *Space) IsGiven(text string) bool {
	return runtime.GOARCH != "wasm" && s.Given != "" && textPayload(text) == textPayload(s.Given)
}

func (db *DB) install(e *entry, p payload, f form) {
	db.note(e, keyEdited)
	if f == formEmbedded && len(e.Key)+int(p.n) > maxEmbedded {
		f = formRaw
	}
	e.Value.payload, e.Value.form = p, f
	db.account(e, 1)
}

// Overwritten raises the events for a key that has replaced one of oldType, if there was one.
func (db *DB) Overwritten(key string, oldType ds.Type) {
	if oldType == ds.None || db.space.Settings.Notify == 0 {
		return
	}
	db.Notify(Overwrite, "overwritten", key)
	if db.Peek(key).Type() != oldType {
		db.Notify(TypeChange, "type_changed", key)
	}
}

// Delete removes a key with the event "del", and reports whether it was there.
func (db *DB) Delete(key string) bool {
	if !db.Discard(key) {
		return false
	}
	db.space.Counters.Changes++
	db.Notify(Generic, "del", key)
	return true
}

// Discard removes a key with no event, as the first half of replacing it.
func (db *DB) Discard(key string) bool {
	it := db.Find(key)
	if it.Exists() {
		db.drop(it.e)
	}
	return it.Exists()
}

// drop removes the entry that was found last, and tells the observers.
func (db *DB) drop(e *entry) {
	key := e.Key
	db.dropDeadline(e)
	db.note(e, keyGone)
	db.dropFieldDeadline(e)
	db.account(e, -1)
	db.keys.DeleteAt(db.recent.position)
	db.recent.entry = nil
	db.Signal(key)
}

// Move takes a key, with its deadline and history of use, to a name that is
// free. The caller raises the events: Notify here, and Changed there.
func (db *DB) Move(key string, to *DB, name string) {
	e := db.Find(key).e
	r := e.Value
	at, volatile := db.ExpiresAt(key)
	db.drop(e)
	to.adopt(name, r, at, volatile)
	moved := &to.entry(name).Value
	moved.touched, moved.frequency = r.touched, r.frequency
}

// Copy is Move, leaving the original in place.
func (db *DB) Copy(key string, to *DB, name string) {
	r := db.Find(key).e.Value
	r.unshare()
	at, volatile := db.ExpiresAt(key)
	to.adopt(name, r, at, volatile)
}

func (db *DB) adopt(key string, r record, at int64, volatile bool) {
	db.store(key, r.payload, r.form, Replace)
	if volatile {
		db.SetDeadline(key, at)
	}
}

// account adds a key to the totals, or with a sign of -1, takes it out of them.
func (db *DB) account(e *entry, sign int) {
	db.charge(Item{e}.Bytes() * int64(sign))
	if db.sizes != nil {
		db.sizes.add(e, sign)
	}
}

func (db *DB) charge(bytes int64) {
	db.used += bytes
	db.space.Charge(bytes)
}

// Charge counts memory as data. A family calls it for what grows with the keys and is none, such as an index.
func (s *Space) Charge(bytes int64) {
	s.used += bytes
	s.Counters.PeakBytes = max(s.Counters.PeakBytes, s.used)
}

// Flush empties databases.
func (s *Space) Flush(dbs []DB) {
	s.changes = nil
	for _, o := range s.observers {
		o.Flushing(dbs)
	}
	for i := range dbs {
		s.Counters.Changes += int64(dbs[i].Len())
		s.used -= dbs[i].used
		dbs[i].contents = contents{}
	}
}

// Swap exchanges the contents of two databases.
func (s *Space) Swap(a, b *DB) {
	s.Counters.Changes++
	if a == b {
		return
	}
	a.contents, b.contents, s.changes = b.contents, a.contents, nil
	for _, o := range s.observers {
		o.Swapped(a, b)
	}
}
