package keyspace

// Recency is what the eviction policy wants remembered about the use of a key.
type Recency uint8

// The kinds of Recency.
const (
	LastUse    Recency = iota // LRU, and every policy that needs nothing
	UseCount                  // LFU
	LastChange                // LRM
)

// newKeyFrequency gives a new key a chance to be used before LFU evicts it.
const newKeyFrequency = 5

func (s *Space) seconds() uint32 { return uint32(s.Now / 1000) }

// touch records an access. The LFU counter is logarithmic: the higher it
// stands, the less likely an access is to raise it.
func (db *DB) touch(it Item) Item {
	s := db.space
	if !it.Exists() || s.NoTouch || s.Settings.Recency == LastChange {
		return it
	}
	if s.Settings.Recency == UseCount {
		frequency := db.Frequency(it)
		odds := max(frequency-newKeyFrequency, 0)*s.Settings.LFULogFactor + 1
		if frequency < 255 && s.Rand.Int64N(odds) == 0 {
			frequency++
		}
		it.e.Value.frequency = uint8(frequency)
	}
	it.e.Value.touched = s.seconds()
	db.note(it.e, keyUsed)
	return it
}

// Idle returns the seconds since a key was last used.
func (db *DB) Idle(it Item) int64 { return int64(db.space.seconds() - it.e.Value.touched) }

// Frequency returns a key's LFU counter, less its decay.
func (db *DB) Frequency(it Item) int64 {
	frequency := int64(it.e.Value.frequency)
	if decay := db.space.Settings.LFUDecayTime; decay > 0 {
		frequency -= db.Idle(it) / 60 / decay
	}
	return max(frequency, 0)
}

// SetIdle backdates a key's last use.
func (db *DB) SetIdle(it Item, seconds int64) {
	it.e.Value.touched = db.space.seconds() - uint32(min(seconds, int64(db.space.seconds())))
}

// SetFrequency sets a key's LFU counter.
func (db *DB) SetFrequency(it Item, frequency uint8) { it.e.Value.frequency = frequency }
