// Package keyspace holds the databases: keys, values and deadlines.
//
// A handler that changes a value calls DB.Changed once, in change.go. That
// accounts for memory, drops emptied collections, tells observers (WATCH, blocked
// clients, tracking, the console) and raises keyspace notifications. Removals,
// and the edits that Redis hides from WATCH, each do only a part of that.
// Package effects has the one notice that covers them all.
package keyspace

import (
	"math/rand/v2"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/deadline"
	"github.com/kvplay/kvplay/engine/internal/ds/dict"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// Databases is how many databases there are.
const Databases = 16

// ErrWrongType is the answer to using a key as the wrong type.
const ErrWrongType = resp.Fault("WRONGTYPE Operation against a key holding the wrong kind of value")

// Space is all the databases, and what they share.
type Space struct {
	DBs      [Databases]DB
	Now      int64 // Unix milliseconds; it stands still during a command
	Rand     *rand.Rand
	Settings *Settings
	Counters Counters
	Limit    int64 // the most bytes that the sandbox may hold
	// UsedElsewhere is how much of that the other servers of the sandbox hold.
	UsedElsewhere int64

	LazyExpiryOnly bool        // DEBUG SET-ACTIVE-EXPIRE 0
	Replaying      bool        // the commands are another server's effects, and it alone says what has expired
	Following      bool        // it is a replica, which hides what is due until its primary removes it
	NoTouch        bool        // the running client's reads leave access times alone
	Publish        func(Event) // receives the events of the classes in Settings.Notify

	used      int64
	observers []Observer
	listeners []*Listener
	changes   *changes // nil unless a patch is being gathered

	SavedTypes Types // Save and SavePatch add those that they write, strings apart

	// Given is an argument of the running command that has an allocation nearly to itself, so a key may hold it without a copy.
	Given string
}

// Settings are the parts of CONFIG that the keyspace obeys.
type Settings struct {
	ds.Limits
	Notify       Class
	Recency      Recency
	LFULogFactor int64
	LFUDecayTime int64 // minutes
}

// Counters are the keyspace's lines in INFO.
type Counters struct {
	Hits, Misses                       int64
	ExpiredKeys, ExpiredKeysActive     int64
	ExpiredFields, ExpiredFieldsActive int64
	Changes                            int64 // ever made; it only grows
	PeakBytes                          int64 // the most that Used has been
}

// DB is one numbered database.
type DB struct {
	Index int
	space *Space
	contents
}

// contents is what SWAPDB exchanges and FLUSHDB drops.
type contents struct {
	keys           dict.Dict[record]
	deadlines      deadline.Queue
	fieldDeadlines deadline.Queue // for each hash, its earliest
	used           int64
	sizes          *Sizes // nil until INFO asks
	recent         lookup
}

// New returns empty databases.
func New(settings *Settings, random *rand.Rand, now, limit int64) *Space {
	s := &Space{Settings: settings, Rand: random, Now: now, Limit: limit}
	for i := range s.DBs {
		s.DBs[i] = DB{Index: i, space: s}
	}
	return s
}

// Used estimates the bytes that the data takes.
func (s *Space) Used() int64 { return s.used }

// Reserve returns an OOM error unless that many more bytes fit in the sandbox.
// It holds nothing: call it before building something larger than the request.
func (s *Space) Reserve(bytes int64) error {
	if s.Fits(bytes) {
		return nil
	}
	return s.ErrFull()
}

// Fits reports whether the sandbox has room for that many more bytes.
func (s *Space) Fits(bytes int64) bool { return bytes >= 0 && bytes <= s.Limit-s.used-s.UsedElsewhere }

// ErrFull is the answer to a command that does not fit.
//
//go:noinline
func (s *Space) ErrFull() error {
	return resp.Fault("OOM command not allowed: it would take this sandbox past its memory limit of " + size(s.Limit))
}

// ReserveEach is Reserve for n items of one size, safe from overflow.
func (s *Space) ReserveEach(n, bytes int64) error {
	if n < 0 || bytes > 0 && n > s.Limit/bytes {
		return s.ErrFull()
	}
	return s.Reserve(n * bytes)
}

func size(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return num.Format(bytes>>20) + " MB"
	}
	return num.Format(bytes) + " bytes"
}

// Len counts the keys.
func (db *DB) Len() int { return db.keys.Len() }

// Used estimates the bytes that this database takes.
func (db *DB) Used() int64 { return db.used }

// At returns a key by position, from 0 to Len-1, for sampling. It changes nothing.
func (db *DB) At(position int) Item { return Item{db.keys.At(position)} }

// Each visits the live keys in the order that KEYS shows, until visit returns
// false. It changes nothing, and visit must not either.
func (db *DB) Each(visit func(Item) bool) {
	db.keys.Each(func(e *entry) bool { return e.Value.volatile && db.isDue(e) || visit(Item{e}) })
}

// Scan visits one page of keys, some of which may be due to expire, and returns
// the next cursor. It changes nothing, and visit must not either.
func (db *DB) Scan(cursor uint64, count int64, visit func(Item)) uint64 {
	return db.keys.Scan(cursor, count, func(e *entry) { visit(Item{e}) })
}

// Grow makes room for n more keys.
func (db *DB) Grow(n int) { db.keys.Reserve(db.Len() + n) }
