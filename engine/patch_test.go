package engine_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine"
)

// An archive keeps an engine's records as a console does.
type archive struct {
	t       *testing.T
	options engine.Options
	records [][]byte
}

func (a *archive) save(e *engine.Engine) (written int) {
	if patch, ok := e.Patch(); ok {
		a.records = append(a.records, patch)
	} else {
		a.records = [][]byte{e.Checkpoint()}
	}
	return len(a.records[len(a.records)-1])
}

// reopen returns the engine that the records hold, which must be e exactly.
func (a *archive) reopen(e *engine.Engine, after any) *engine.Engine {
	a.t.Helper()
	restored, err := engine.Restore(a.records[0], a.options, a.records[1:]...)
	if err != nil {
		a.t.Fatalf("after %.200v: %v", after, err)
	}
	restored.TrackChanges()
	want, _ := e.Snapshot()
	if got, _ := restored.Snapshot(); !bytes.Equal(got, want) || restored.Server().Used() != e.Server().Used() {
		a.t.Fatalf("after %.200v, %d records hold another state", after, len(a.records))
	}
	return restored
}

func TestPatchesAreExact(t *testing.T) {
	for seed := range uint64(*programs) {
		s, a := simulate(t, engine.New(simulationOptions)), archive{t: t, options: simulationOptions}
		for i, e := range randomProgram(seed) {
			if s.step(e); s.Busy() {
				break
			}
			if uint64(i)%(1+seed%5) > 0 {
				continue
			}
			if a.save(s.Engine); i%12 == 0 {
				if restored := a.reopen(s.Engine, fmt.Sprint("seed ", seed, e.args)); i%60 == 0 {
					s.Engine = restored
				}
			}
		}
	}
}

// A large value is made by running fill for each number #. In an edit, # is a
// random one of those or a little more, and ? is one below 10. A bulk edit may change much.
type largeValue struct {
	setup, fill, edits, bulk string
}

var largeValues = map[string]largeValue{
	"list": {
		setup: "CONFIG SET list-max-listpack-size 100", fill: "RPUSH k item#",
		edits: "LPUSH k #; RPUSH k # #; LPOP k; RPOP k ?; LSET k # #; LINSERT k BEFORE item# #; LINSERT k AFTER item# #; LREM k 1 item#; LMOVE k k LEFT RIGHT",
		bulk:  "LTRIM k ?? -?1; LSET k # LONG; LINSERT k AFTER item# LONG; LPUSH k LONG; LREM k 0 LONG; LREM k -3 #",
	},
	"hash": {
		fill:  "HSET k f# #; HPEXPIRE k 1#00 FIELDS 1 f#",
		edits: "HSET k f# ?; HDEL k f#; HINCRBY k f# 1; HEXPIRE k 9# FIELDS 1 f#; HPERSIST k FIELDS 1 f#; HGETDEL k FIELDS 1 f#",
		bulk:  "wait ?00",
	},
	"set": {fill: "SADD k m#", edits: "SADD k m#; SREM k m#; SPOP k; SMOVE k other m#", bulk: "SPOP k ??"},
	"sorted set": {
		fill:  "ZADD k # m#",
		edits: "ZADD k # m#; ZINCRBY k ? m#; ZREM k m#; ZPOPMIN k; ZPOPMAX k", bulk: "ZREMRANGEBYRANK k ? ??; ZADD k -0 m#",
	},
	"stream": {
		setup: "XGROUP CREATE k g 0 MKSTREAM", fill: "XADD k #-1 f #; XREADGROUP GROUP g c1 STREAMS k >",
		edits: "XADD k * f #; XDEL k #-1; XACK k g #-1; XCLAIM k g c# 0 #-1; XREADGROUP GROUP g c? COUNT 1 STREAMS k >; XTRIM k MINID ?; XNACK k g FAIL IDS 1 #-1",
		bulk: "XTRIM k MINID ???; XTRIM k MINID ~ ??? DELREF; XGROUP DELCONSUMER k g c?; XCLAIM k g c? 0 #-1; XAUTOCLAIM k g c? 0 #; XSETID k 9999999-?; " +
			"XDELEX k DELREF IDS 1 #-1; wait ?000; XGROUP SETID k g #",
	},
	"producers": {
		fill:  "XADD k IDMP p# m * f v",
		edits: "XADD k IDMP p# m? * f v", bulk: "wait ?00; XTRIM k MINID ???; XSETID k 99999999-?",
	},
	"array": {fill: "ARSET k # v#", edits: "ARSET k # #; ARDEL k #; ARINSERT k ?", bulk: "ARDELRANGE k ??? ???; ARSET k #0 a b c"},
	"sparse array": {
		fill:  "ARSET k #0000 v#",
		edits: "ARSET k #000? #; ARSET k #5000 x; ARDEL k #0000", bulk: "ARDELRANGE k ???0000 ???0000; ARSET k #0000 1 2 3 4 5 6 7 8 9 10 11",
	},
	"string": {
		fill:  "APPEND k 0123456789abcdef0123456789abcdef#",
		edits: "APPEND k #; SETBIT k #?? 1; SETRANGE k #? x#; BITFIELD k INCRBY u13 #?? 1 SET i64 #?? #", bulk: "SETRANGE k #? LONG; SETRANGE k #00 x",
	},
}

const everyValue = "; PEXPIRE k 9#00000000; PERSIST k; RENAME k j\nRENAME j k"

var placeholder = regexp.MustCompile(`#|\?|LONG`)

// run sends lines, with a number from next in place of each #.
func (s session) run(lines string, random *rand.Rand, next func() int) {
	lines = placeholder.ReplaceAllStringFunc(lines, func(mark string) string {
		return map[string]string{"#": strconv.Itoa(next()), "?": strconv.Itoa(random.IntN(10)), "LONG": megabyte[:9000]}[mark]
	})
	for line := range strings.Lines(lines) {
		if args := strings.Fields(line); args[0] == "wait" {
			ms, _ := strconv.ParseInt(args[1], 10, 64)
			s.Advance(ms)
		} else {
			s.Exec(s.ID, args...)
		}
	}
}

// make returns an engine that holds the value, and a function that runs one of some edits.
func (v largeValue) make(size int) (s *session, edit func(choices string) string) {
	s = new(open(engine.Options{}))
	random := rand.New(rand.NewPCG(1, uint64(size)))
	s.run(v.setup, random, func() int { return 0 })
	for i := range size {
		s.run(strings.ReplaceAll(v.fill, "; ", "\n"), random, func() int { return i })
	}
	return s, func(choices string) string {
		lines := pick(random, strings.Split(choices, "; "))
		s.run(lines, random, func() int { return random.IntN(size + size/8) })
		return lines
	}
}

func TestEditsToALargeValueAreSavedExactly(t *testing.T) {
	for name, v := range largeValues {
		t.Run(name, func(t *testing.T) {
			for _, size := range []int{130, 1200} {
				s, edit := v.make(size)
				a := archive{t: t}
				for i := range *programs {
					lines := edit(v.edits + "; " + v.edits + "; " + v.bulk + everyValue + "; COPY k copy REPLACE")
					if i%7 == 1 {
						continue
					}
					if i%100 == 99 {
						a.records = [][]byte{s.Checkpoint()}
					}
					if a.save(s.Engine); i%3 == 0 {
						if restored := a.reopen(s.Engine, lines); i%150 == 0 {
							s.Engine = restored
						}
					}
				}
			}
		})
	}
}

func TestAPatchFollowsTheEditAndNotTheValue(t *testing.T) {
	const size, most = 20_000, 20 << 10
	for name, v := range largeValues {
		t.Run(name, func(t *testing.T) {
			s, edit := v.make(size)
			a := archive{t: t}
			if whole := a.save(s.Engine); whole < 3*most {
				t.Fatalf("the value takes only %d bytes", whole)
			}
			for range 60 {
				if lines := edit(v.edits + everyValue); a.save(s.Engine) > most {
					t.Fatalf("%s wrote %d bytes", lines, len(a.records[len(a.records)-1]))
				}
			}
			a.reopen(s.Engine, "them all")
		})
	}
}
