package differ

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/transcript"
	"github.com/kvplay/kvplay/internal/oracle/play"
)

// confirm runs a program until Redis agrees with the engine once, or has
// differed several times. The engine is deterministic, so one agreement shows
// that the earlier differences came from a tick of Redis's clock.
func (t *tester) confirm(p program) (diff *difference, err error) {
	for attempt := range 4 {
		if diff, err = t.try(p); diff == nil || err != nil {
			if attempt > 0 {
				t.report.Retried++
			}
			break
		}
	}
	return diff, err
}

// shrink drops runs of moves, halving their length, while the same command still differs.
func (t *tester) shrink(p program, diff *difference) (*difference, error) {
	for size := max(len(p)/2, 1); size > 0; size /= 2 {
		for end := len(p); end > 0; end -= size {
			shorter := slices.Delete(slices.Clone(p), max(end-size, 0), end)
			found, err := t.confirm(shorter)
			if err != nil {
				return nil, err
			}
			if found != nil && found.blame == diff.blame {
				p, diff = shorter, found
			}
		}
	}
	return diff, nil
}

// transcript shows a difference as a test: Redis's replies, then the engine's in a comment.
func (d *difference) transcript() string {
	last := d.log[len(d.log)-1]
	ours := play.Result{Step: last.Step, Reply: d.ours}.Lines()
	switch {
	case len(ours) == 0:
		ours = []string{"nothing"}
	case slices.Equal(ours, last.Lines()):
		ours = []string{"the same text with other types: " + kinds(d.ours) + " for Redis's " + kinds(d.theirs)}
	}
	return script(d.log) + "# kvplay gave:\n# " + strings.Join(ours, "\n# ") + "\n"
}

func script(log []play.Result) string {
	var lines []string
	for _, r := range log {
		lines = append(append(lines, strings.TrimSpace(r.Conn+"> "+transcript.Join(r.Args))), r.Lines()...)
	}
	return strings.Join(lines, "\n") + "\n"
}

func kinds(r resp.Reply) string {
	if len(r.Elems()) == 0 {
		return fmt.Sprintf("%q", strings.TrimSpace(wire(r)))
	}
	var parts []string
	for _, elem := range r.Elems() {
		parts = append(parts, kinds(elem))
	}
	return "[" + strings.Join(parts, " ") + "]"
}
