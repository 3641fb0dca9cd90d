package console

import (
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/commands"
	"github.com/kvplay/kvplay/engine/session"
)

const start = 1_700_000_000_000

func needsEveryFeature(t *testing.T) {
	t.Helper()
	if commands.Missing != 0 {
		t.Skip("this build lacks some features")
	}
}

// rig is a console with what its owner keeps: the journal, and a clock to set.
type rig struct {
	*Console
	t          *testing.T
	log, state []Piece
	micros     int64
	written    int // bytes of state
}

func newRig(t *testing.T, options Options) *rig {
	r := &rig{t: t}
	options.Now, options.Clock = start, func() int64 { return r.micros }
	r.Console = New(options)
	r.flush()
	return r
}

func (r *rig) flush() []Line {
	update := r.Flush()
	if update.Log.Len() > 0 {
		r.log = append(r.log, update.Log)
	}
	if update.Snapshot.Len() > 0 {
		r.state = []Piece{update.Snapshot}
		if !r.options.Record {
			r.log = r.log[len(r.log)-1:]
		}
	}
	r.state = append(r.state, update.Patches...)
	for _, piece := range append(update.Patches, update.Snapshot) {
		r.written += piece.Len()
	}
	return update.Entries
}

// play runs a text as the worker does, and returns what it prints. Notices are given by their codes.
func (r *rig) play(text string) string {
	r.Submit(&Job{Text: text})
	return r.settle()
}

func (r *rig) settle() string {
	var printed []string
	for more := true; more; more = r.Ready() {
		r.Step()
		for _, line := range r.flush() {
			switch line.Kind {
			case session.Command, session.Comment:
			case session.Notice:
				printed = append(printed, "["+line.Code+"]")
			default:
				printed = append(printed, line.Text)
			}
		}
	}
	return strings.Join(printed, "\n")
}

func (r *rig) expect(text, want string) {
	r.t.Helper()
	if got := r.play(text); got != want {
		r.t.Errorf("%q printed\n%s\nwant\n%s", text, got, want)
	}
}

func (r *rig) recovered(reason Reason) *Console {
	r.t.Helper()
	c, err := Recover(r.options, r.log, r.state, reason, 0)
	if err != nil {
		r.t.Fatal(err)
	}
	return c
}

// restart throws the console away, and goes on from its journal.
func (r *rig) restart(reason Reason) {
	r.t.Helper()
	r.Console = r.recovered(reason)
	r.flush()
}

func (r *rig) last() session.Entry { return r.entries[len(r.entries)-1] }

// index finds a command in the transcript.
func (r *rig) index(line string) int {
	r.t.Helper()
	for i, entry := range r.entries {
		if entry.Kind == session.Command && entry.Text == line {
			return i
		}
	}
	r.t.Fatalf("the transcript lacks %q", line)
	return 0
}
