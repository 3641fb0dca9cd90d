package console

// A console that is not Durable takes a snapshot once replaying its log would
// cost more than that does. A Durable one writes a patch of the changed keys
// at every Flush, as its difference from the patch before, and a snapshot once
// the patches have outgrown the last one.

import (
	"github.com/kvplay/kvplay/engine/internal/codec"
)

type saver struct {
	saved    int    // how many events the state includes; 0 asks for a snapshot
	work     int64  // microseconds spent on the events since
	logged   int    // bytes that they took
	size     int    // of the last snapshot
	patched  int    // bytes of the patches since, before their differences were taken
	previous []byte // the last of them
}

const (
	replayWork  = 500_000 // microseconds that a replay may take, however little data there is
	logBytes    = 8 << 20
	patchBytes  = 1 << 20
	patchGrowth = 8
	// Reading one more record from storage takes as long as reading this many bytes.
	patchOverhead = 8 << 10
	// A snapshot takes about a microsecond for this many bytes of data, and should take a twentieth of the time.
	bytesPerMicro = 200 / 20
)

func (s *saver) patchRoom() int { return patchBytes + patchGrowth*s.size }

func (c *Console) saveState() {
	s, e := &c.journal.saver, c.live.engine
	if s.saved == c.count || e.Busy() {
		return
	}
	used := e.Server().Used()
	switch {
	case s.saved == 0:
	case !c.options.Durable:
		if !c.stalled && s.work < replayWork+used/bytesPerMicro && int64(s.logged) < logBytes+used {
			return
		}
	case s.patched < s.patchRoom():
		if patch, ok := e.Patch(); ok {
			patch = c.live.withConns(patch)
			c.update.Patch = c.stamp(codec.Diff(s.previous, patch))
			s.saved, s.patched, s.previous = c.count, s.patched+len(patch)+patchOverhead, patch
			return
		}
	}
	if c.options.Durable {
		c.update.Snapshot = c.stamp(c.live.withConns(e.Checkpoint()))
	} else {
		c.update.Snapshot = c.stamp(c.live.snapshot())
	}
	*s = saver{saved: c.count, size: len(c.update.Snapshot)}
}

// stamp ends a snapshot or patch with the number of events that it includes.
func (c *Console) stamp(state []byte) []byte {
	return append(state, byte(c.count), byte(c.count>>8), byte(c.count>>16), byte(c.count>>24))
}

// loadState restores the live machine, and returns how many events it includes.
func (c *Console) loadState(records [][]byte) (events int, err error) {
	const stampBytes = 4
	s := &c.journal.saver
	states := make([][]byte, len(records))
	for i, record := range records {
		if len(record) < stampBytes {
			return 0, errDamaged
		}
		stamp := record[len(record)-stampBytes:]
		events = int(stamp[0]) | int(stamp[1])<<8 | int(stamp[2])<<16 | int(stamp[3])<<24
		if states[i] = record[:len(record)-stampBytes]; i == 0 {
			s.size = len(record)
			continue
		}
		if s.patched > 2*s.patchRoom() { // each small difference can repeat a large patch
			return 0, errDamaged
		}
		if states[i], err = codec.Undiff(s.previous, states[i]); err != nil {
			return 0, err
		}
		s.patched, s.previous = s.patched+len(states[i])+patchOverhead, states[i]
	}
	if c.live, err = c.restore(states...); err != nil {
		return 0, err
	}
	s.saved = events
	if c.options.Durable {
		c.live.engine.TrackChanges()
	}
	return events, nil
}
