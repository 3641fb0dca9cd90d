package keyspace

// A patch holds what has changed since the last one, so that saving costs that
// and not what there is. For each database it lists the keys and deadlines that
// came and went, in order, which brings each back to its position. Then it has
// the present state of each key that was used or edited.
//
// A value quotes its unchanged parts from earlier records (see codec.Run), so
// only the last state of each key is ever decoded.

import (
	"unsafe"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds/dict"
)

// What a patch says of a key. The numbers are stored.
const (
	keyUsed  = iota // its access time
	keyWhole        // that, its value and its deadline; only in journals of version 1
	keyGone
	keyAdded
	keyExpires
	keyPersists
	keyEdited       // its access time and its value
	keyResized = -1 // keyEdited, unless it is text, which only install changes
)

// formQuoting is a string that codec.Quoting wrote. It lasts only until the patches are loaded.
const formQuoting = formCount

type changes struct {
	dbs   [Databases]dbChanges
	bytes int64 // as if each change were a key
}

type dbChanges struct {
	steps codec.Writer
	count int              // of steps
	keys  dict.Dict[int64] // keyUsed or keyEdited
}

// Track starts to note changes for the next patch.
func (s *Space) Track() { s.changes = &changes{} }

// Tracking reports whether a patch can be made. Tracking ends by itself when a snapshot would do as well.
func (s *Space) Tracking() bool { return s.changes != nil }

func (db *DB) note(e *entry, change int64) {
	if db.space.changes != nil {
		db.noteTracked(e, change)
	}
}

func (db *DB) noteTracked(e *entry, change int64) {
	const few = 256 << 10
	all := db.space.changes
	noted := &all.dbs[db.Index]
	switch change {
	case keyUsed, keyEdited, keyResized:
		position, added := noted.keys.Insert(e.Key)
		if change == keyEdited || change == keyResized && e.Value.form >= formInt {
			noted.keys.At(position).Value = keyEdited
		}
		if !added {
			return
		}
	default:
		noted.count++
		noted.steps.String(e.Key)
		if noted.steps.Count(int(change)); change == keyExpires {
			at, _ := db.ExpiresAt(e.Key)
			noted.steps.Int(at)
		}
	}
	if all.bytes += KeyOverhead + int64(len(e.Key)); all.bytes > few+db.space.used/4 {
		db.space.changes = nil
	}
}

// SavePatch writes the changes since Track.
func (s *Space) SavePatch(w *codec.Writer) {
	for i := range s.DBs {
		noted := &s.changes.dbs[i]
		w.Count(noted.count + noted.keys.Len())
		w.Raw(noted.steps.Bytes())
		for position := range noted.keys.Len() {
			key := noted.keys.At(position)
			w.String(key.Key)
			e := s.DBs[i].entry(key.Key)
			if e == nil {
				w.Count(keyGone)
				continue
			}
			w.Count(int(key.Value))
			w.Uint(uint64(e.Value.touched))
			if w.Count(int(e.Value.frequency)); key.Value == keyEdited {
				w.Quoting(func(w *codec.Writer) { new(previous).saveValue(w, &e.Value) })
			}
		}
	}
}

// LoadPatch applies what SavePatch wrote, and keeps r's bytes. Call LoadValues after the last.
func (s *Space) LoadPatch(r *codec.Reader, loaders *Loaders) {
	for i := range s.DBs {
		db := &s.DBs[i]
		last := previous{space: s, loaders: loaders}
		for n := r.Count(); n > 0 && r.Err() == nil; n-- {
			key, change := r.String(), r.Below(keyEdited+1)
			switch e := db.entry(key); {
			case change == keyWhole:
				db.loadWhole(r, key, &last)
			case change == keyAdded:
				db.addKey(r, key, record{form: formInt})
			case e != nil:
				db.loadChange(r, e, change)
			default:
				r.Require(change == keyGone, "a patch names a key that is missing")
			}
		}
	}
}

func (db *DB) loadChange(r *codec.Reader, e *entry, change int) {
	switch change {
	case keyGone:
		db.drop(e)
	case keyExpires:
		db.SetDeadline(e.Key, r.Int())
	case keyPersists:
		db.dropDeadline(e)
	default:
		e.Value.touched, e.Value.frequency = uint32(r.Uint()), uint8(r.Below(256))
		if change == keyEdited {
			db.dropFieldDeadline(e)
			db.account(e, -1)
			db.install(e, textPayload(codec.AsString(r.View())), formQuoting)
		}
	}
}

func (db *DB) loadWhole(r *codec.Reader, key string, last *previous) {
	last.key = key
	if e := db.entry(key); e != nil {
		db.drop(e)
	}
	last.load(r, db)
	if volatile, at := r.Bool(), r.Int(); r.Require(last.key == key, "a patch mixes up two keys") && volatile {
		db.SetDeadline(key, at)
	}
}

// LoadValues decodes the values that the patches of an archive have left.
func (s *Space) LoadValues(archive [][]byte, loaders *Loaders) error {
	var quotes codec.Reader
	quotes.Limit(2 * s.room())
	for i := range s.DBs {
		db := &s.DBs[i]
		for position := range db.Len() {
			e := db.keys.At(position)
			if e.Value.form != formQuoting {
				continue
			}
			quotes.Reset(unsafe.Slice((*byte)(e.Value.data), e.Value.n))
			r := codec.NewReader(quotes.Unquote(archive))
			r.Abort(quotes.Err())
			db.account(e, -1)
			(&previous{space: s, loaders: loaders}).loadValue(r, &e.Value)
			if db.settle(r, e); r.Err() != nil {
				return r.Err()
			}
		}
	}
	return nil
}
