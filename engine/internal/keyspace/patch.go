package keyspace

// A patch holds the keys that have changed since the last one, so that saving
// costs what changed and not what there is. Applied to a snapshot, patches give
// the same keys, values, deadlines and access times. Only the positions of keys
// may differ, and with them what a later random draw picks.

import (
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds/dict"
)

// What a patch says of a key. The numbers are stored.
const (
	keyUsed = iota // only its access time has changed
	keyEdited
	keyGone
)

type changes struct {
	keys [Databases]dict.Dict[int64]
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
	const few = 1000
	keys := &db.space.changes.keys[db.Index]
	position, _ := keys.Insert(e.Key)
	noted := keys.At(position)
	noted.Value = max(noted.Value, change)
	if keys.Len() > few+db.Len()/4 {
		db.space.changes = nil
	}
}

// SavePatch writes the changes since Track.
func (s *Space) SavePatch(w *codec.Writer) {
	for i := range s.DBs {
		db, keys := &s.DBs[i], &s.changes.keys[i]
		w.Count(keys.Len())
		var last previous
		for position := range keys.Len() {
			noted := keys.At(position)
			w.String(noted.Key)
			switch e := db.entry(noted.Key); {
			case e == nil:
				w.Count(keyGone)
			case noted.Value == keyUsed:
				w.Count(keyUsed)
				w.Uint(uint64(e.Value.touched))
				w.Count(int(e.Value.frequency))
			default:
				w.Count(keyEdited)
				last.key = e.Key
				last.save(w, e)
				at, volatile := db.ExpiresAt(e.Key)
				w.Bool(volatile)
				w.Int(at)
			}
		}
	}
}

// LoadPatch applies what SavePatch wrote.
func (s *Space) LoadPatch(r *codec.Reader, loaders *Loaders) {
	for i := range s.DBs {
		db := &s.DBs[i]
		var last previous
		for n := r.Count(); n > 0 && r.Err() == nil; n-- {
			key, change := r.String(), r.Below(keyGone+1)
			e := db.entry(key)
			switch {
			case change == keyUsed && r.Require(e != nil, "a patch names a key that is missing"):
				e.Value.touched, e.Value.frequency = uint32(r.Uint()), uint8(r.Below(256))
			case change == keyGone && e != nil:
				db.drop(e)
			case change == keyEdited:
				last.key = key
				db.patchKey(r, e, &last, loaders)
			}
		}
	}
}

// patchKey replaces a key where it stands, or adds it.
func (db *DB) patchKey(r *codec.Reader, e *entry, last *previous, loaders *Loaders) {
	key, saved := last.load(r, loaders)
	volatile, at := r.Bool(), r.Int()
	if !r.Require(e == nil || e.Key == key, "a patch mixes up two keys") {
		return
	}
	if e == nil {
		db.addKey(r, key, saved)
	} else {
		db.dropFieldDeadline(e)
		if !volatile {
			db.dropDeadline(e)
		}
		db.account(e, -1)
		db.settle(r, e, saved)
	}
	if volatile && r.Err() == nil {
		db.SetDeadline(key, at)
	}
}
