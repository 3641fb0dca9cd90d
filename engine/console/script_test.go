package console

import (
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/codec"
)

const endless = `EVAL "redis.call('SET', 'half', 1) while true do end" 0`

// newScriptRig has a clock that moves whenever it is read, so that a script's turns end.
func newScriptRig(t *testing.T, options Options) *rig {
	r := newRig(t, options)
	r.options.Clock = func() int64 { r.micros += 20_000; return r.micros }
	return r
}

func TestStopUndoesAScriptWhoseSlicesWereFlushed(t *testing.T) {
	for _, options := range []Options{{}, {Record: true, Durable: true}} {
		r := newScriptRig(t, options)
		r.advance("SET kept 1\n" + endless)
		if moved := r.recovered(Moved); !moved.Engine().Busy() {
			t.Error("a move lost the running script")
		}
		r.restart(Stopped)
		r.restart(Reopened)
		r.expect("MGET kept half", "1) \"1\"\n2) (nil)")
	}
}

func TestStopKeepsWhatARecordedBatchFinishedBeforeAScript(t *testing.T) {
	r := newScriptRig(t, Options{Record: true, Durable: true})
	var batch codec.Writer
	batch.Strings([]string{"SET", "kept", "1"})
	batch.Strings([]string{"EVAL", "redis.call('SET', 'half', 1) while true do end", "0"})
	r.Submit(&Job{Conn: "js1", Batch: batch.Bytes()})
	r.Step()
	if lines := r.flush(); len(lines) != 3 || lines[1].Text != "OK" {
		t.Fatalf("the page was shown %+v", lines)
	}
	r.restart(Stopped)
	r.expect("MGET kept half", "1) \"1\"\n2) (nil)")
}

func TestAnotherConnectionCanKillAScriptWhileTheClockIsPaused(t *testing.T) {
	r := newScriptRig(t, Options{Record: true, Paused: true})
	r.advance("CONFIG SET busy-reply-threshold 100\nEVAL 'while true do end' 0")
	r.Submit(&Job{Conn: "other", Text: "GET a\nSCRIPT KILL"})
	printed := strings.Split(r.settle(), "\n")
	if len(printed) != 3 || !strings.HasPrefix(printed[0], "(error) BUSY") || !strings.Contains(printed[2], "Script killed") {
		t.Errorf("got %q", printed)
	}
	if err := r.Undo(); err != nil || r.Engine().Busy() || len(r.entries) != 2 {
		t.Errorf("undo gave %v, and left %+v", err, r.entries)
	}
}

func TestAPasteWaitsForItsOwnScriptOnAStoppedClock(t *testing.T) {
	r := newScriptRig(t, Options{Record: true})
	r.expect("> SET a 1 PX 50\n> EVAL 'for i = 1, 1e6 do end return 1' 0\nother> PTTL a", "OK\n(integer) 1\n(integer) 50")
}

func TestAFloodOfMessagesIsOneEntry(t *testing.T) {
	r := newScriptRig(t, Options{Record: true})
	r.play("w> SUBSCRIBE n\n> EVAL \"for i = 1, 500 do redis.call('PUBLISH', 'n', i) end\" 0")
	if len(r.entries) > 10 || r.last().Lines != 1500 {
		t.Errorf("there are %d entries, the last of %d lines", len(r.entries), r.last().Lines)
	}
}
