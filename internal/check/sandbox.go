package check

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/kvplay/kvplay/engine/console"
	"github.com/kvplay/kvplay/engine/console/lesson"
	"github.com/kvplay/kvplay/engine/console/load"
	"github.com/kvplay/kvplay/engine/session"
)

// sandbox plays transcripts as a widget does: on the engine, with the clock stopped.
type sandbox struct{ console *console.Console }

func (s *sandbox) reset(exercise bool, files load.Files) error {
	if s.console != nil {
		s.console.Close()
	}
	s.console = console.New(console.Options{Now: time.Now().UnixMilli()})
	if exercise {
		s.console = lesson.Start(0)
	}
	s.console.Files = files
	return nil
}

func (s *sandbox) play(ctx context.Context, text string) ([]result, error) {
	outcomes := lesson.Play(s.console, text)
	results := make([]result, len(outcomes))
	for i, outcome := range outcomes {
		results[i] = resultOf(outcome)
	}
	// A hint belongs to the command shown last before it.
	last := -1
	for _, entry := range s.console.Flush().Entries {
		if entry.Kind == session.Command {
			last += 1 + slices.IndexFunc(results[last+1:], func(res result) bool { return res.Step.Text == entry.Text })
		}
		if last >= 0 && !strings.HasPrefix(entry.Code, "load-") {
			results[last].hints = append(results[last].hints, entry.Hints...)
		}
	}
	return results, ctx.Err()
}

// resultOf refuses a reply that is too large to print, as the console does.
func resultOf(outcome lesson.Outcome) result {
	if console.Size(outcome.Reply) > console.MaxReply {
		outcome.Err = errTooLarge
	}
	return result{Outcome: outcome}
}
