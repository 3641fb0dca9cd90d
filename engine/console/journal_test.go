package console

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/transcript"
)

// everyCommand calls visit with the lines of each of the engine's own transcripts.
func everyCommand(t *testing.T, visit func(t *testing.T, lines []string)) {
	files, _ := filepath.Glob("../internal/commands/*/testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("found no transcripts")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		for _, step := range transcript.Read(string(text)) {
			if step.Kind == transcript.Command || step.Kind == transcript.Directive {
				lines = append(lines, step.Conn+"> "+step.Text)
			}
		}
		t.Run(strings.TrimPrefix(file, "../internal/commands/"), func(t *testing.T) { visit(t, lines) })
	}
}

// advance runs a line, but leaves an endless script to a later line to kill.
func (r *rig) advance(line string) {
	r.Submit(&Job{Text: line})
	for steps := 0; r.Ready() && steps < 10; steps++ {
		r.Step()
		r.flush()
	}
}

func TestPatchesHoldEveryChangeWithoutAReplay(t *testing.T) {
	everyCommand(t, func(t *testing.T, lines []string) {
		r := newRig(t, Options{Record: true, Durable: true, MemoryLimit: 1 << 20})
		for i, line := range lines {
			if r.advance(line); r.Ready() || i%5 != 0 && i != len(lines)-1 {
				continue
			}
			restored := newConsole(r.options)
			if saved, err := restored.loadState(r.state); err != nil || saved != r.count {
				t.Fatalf("after %s, the state has %d of %d events: %v", line, saved, r.count, err)
			}
			if !bytes.Equal(restored.live.snapshot(), r.live.snapshot()) {
				t.Fatalf("after %s, the state came back otherwise", line)
			}
		}
	})
}

func TestAPasteCutShortAtAnyStepNeedsNoReplay(t *testing.T) {
	needsEveryFeature(t)
	r := newRig(t, Options{Record: true, Durable: true})
	r.Submit(&Job{Text: strings.Repeat("INCR n\n", 500) + "KEYS *\nRPUSH l a\nEVAL 'while true do end' 0"})
	for steps := 1; !r.Engine().Busy(); steps++ {
		r.Step()
		r.flush()
		saved, err := newConsole(r.options).loadState(r.state)
		if err != nil || saved != r.journal.settled {
			t.Fatalf("after step %d, the state has %d of %d finished events: %v", steps, saved, r.journal.settled, err)
		}
	}
	r.restart(Reopened)
	r.expect("GET n\nLLEN l", "\"500\"\n(integer) 1")
}

func TestReplayGivesTheSameStateAndReplies(t *testing.T) {
	everyCommand(t, func(t *testing.T, lines []string) {
		r := newRig(t, Options{Record: true, MemoryLimit: 1 << 20})
		r.live.clock = func() int64 { r.micros += 7001; return r.micros } // slow enough for SLOWLOG
		for _, line := range lines {
			r.advance(line)
		}
		c := r.recovered(Moved)
		if !bytes.Equal(c.live.snapshot(), r.live.snapshot()) || !reflect.DeepEqual(c.entries, r.entries) {
			t.Error("the recovered console differs")
		}
		if err := c.Seek(len(c.entries)); err != nil || len(c.Differing()) > 0 {
			t.Errorf("a replay answers otherwise at %v: %v", c.Differing(), err)
		}
	})
}

func TestSavingCostsWhatHasChanged(t *testing.T) {
	r := newRig(t, Options{Record: true, Durable: true})
	var push strings.Builder
	for i := range 50_000 {
		push.WriteString(" item" + strconv.Itoa(i*i))
	}
	r.play("DEBUG POPULATE 50000\nRPUSH list" + push.String())
	r.written = 0
	for _, line := range []string{"RPUSH list a", "LPOP list", "LSET list 20000 b", "SET key:7 b", "DEL key:8", "GET key:9", "EXPIRE key:10 99"} {
		r.play(line)
	}
	if r.written > 20_000 {
		t.Errorf("seven small changes wrote %d bytes", r.written)
	}
	r.restart(Reopened)
	r.expect("MGET key:7 key:8\nTTL key:10\nLINDEX list -1\nDBSIZE", "1) \"b\"\n2) (nil)\n(integer) 99\n\"a\"\n(integer) 50000")
}

func TestStopKeepsTheLinesBeforeTheCommand(t *testing.T) {
	for _, options := range []Options{{}, {Record: true, Durable: true}} {
		r := newRig(t, options)
		r.Submit(&Job{Text: "SET a 1\nINCR a\nDEBUG POPULATE 10\nSET b 1"})
		r.Step()
		r.flush()
		r.Step() // never flushed, as when the worker is ended
		r.restart(Stopped)
		if options.Record && (r.last().Code != "stopped" || r.index("DEBUG POPULATE 10") != 4) {
			t.Errorf("the transcript is %+v", r.entries)
		}
		r.expect("DBSIZE\nGET a", "(integer) 1\n\"2\"")
	}
}

func TestOnlyACommandThatMayTakeLongIsShownBeforeItRuns(t *testing.T) {
	const range3 = "LRANGE l 0 -1\nLRANGE l 0 -1\nLRANGE l 0 -1"
	for name, c := range map[string]struct {
		before, text string
		micros       int64 // that each command takes
		entries      int   // of the first step
	}{
		"little data":    {"", range3, 0, 6},
		"much data":      {"SET big " + strings.Repeat("x", 5<<20), range3, 0, 1},
		"a long line":    {"", "HSCAN h 0 MATCH " + strings.Repeat("*a", 200), 0, 1},
		"no keys":        {"", "KEYS *", 0, 1},
		"a step goes on": {"", range3, turn/2 + 1, 5},
	} {
		r := newRig(t, Options{Record: true})
		r.play(c.before)
		r.Submit(&Job{Text: c.text, Before: func() { r.micros += c.micros }})
		if r.Step(); len(r.flush()) != c.entries {
			t.Errorf("%s: the transcript has %d entries, want %d new ones", name, len(r.entries), c.entries)
		}
	}
}

func TestAJobGoesOnFromItsPositionAfterAMove(t *testing.T) {
	r := newRig(t, Options{Record: true})
	job := &Job{Text: "w> BLPOP q 0\n> INCR n\n> KEYS *\n> INCR n\n> RPUSH q a"}
	r.Submit(job)
	for job.Position < 5 {
		r.Step()
		r.flush()
	}
	r.restart(Moved)
	r.Submit(&Job{Text: job.Text, Position: job.Position})
	if got, want := r.settle(), "1) \"n\"\n(integer) 2\n(integer) 1\n1) \"q\"\n2) \"a\""; got != want || len(r.entries) != 10 {
		t.Errorf("got %q in %d entries, want %q", got, len(r.entries), want)
	}
}

func TestAttachmentsAndAPausedClockAreKept(t *testing.T) {
	r := newRig(t, Options{Record: true, Durable: true})
	for _, text := range []string{"first", "second"} {
		if err := r.Attach("sheet", text); err != nil {
			t.Fatal(err)
		}
		r.flush()
	}
	r.Pause(true)
	r.flush()
	c := r.recovered(Reopened)
	if update := c.Flush(); !c.Paused() || len(update.Attached) != 1 || update.Attached[0].Text != "second" || update.Log.Len() > 0 {
		t.Errorf("got %+v", update)
	}
}

func TestAJournalThatRepeatsALargePatchWithoutEndIsRefused(t *testing.T) {
	r := newRig(t, Options{Record: true, Durable: true})
	r.play("SET a " + strings.Repeat("x", 100_000))
	var again codec.Writer
	again.Diff(r.journal.previous, func(w *codec.Writer) { w.Raw(r.journal.previous) })
	state := slices.Concat(r.state, slices.Repeat([]Piece{r.stamp(&again)}, 1000))
	if _, err := newConsole(r.options).loadState(state); !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestADamagedJournalIsRefusedOrOpens(t *testing.T) {
	r := newRig(t, Options{Record: true, Durable: true})
	for _, line := range []string{"SET a 1 EX 9", "HSET h f v", "w> BLPOP q 0", "DEL a"} {
		r.play(line)
	}
	refused := 0
	for _, piece := range slices.Concat(r.log, r.state) {
		record := piece.Bytes()
		for i := range record {
			record[i] ^= 0x55
			if c, err := Recover(r.options, r.log, r.state, Reopened, 0); err != nil {
				refused++
			} else {
				_ = c.Seek(2) // it may refuse, but not panic
			}
			record[i] ^= 0x55
		}
	}
	if _, err := Recover(r.options, r.log[1:], r.state, Reopened, 0); err == nil || refused == 0 {
		t.Errorf("a missing piece gave %v, and %d changes were refused", err, refused)
	}
}
