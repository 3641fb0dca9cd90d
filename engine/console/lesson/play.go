// Package lesson holds the rules that decide a lesson's results, for the widget
// and for kvplay check alike: how a block is played, and how an answer is judged.
// docs/authors/exercises.md states them for authors.
package lesson

import (
	"errors"
	"slices"

	"github.com/kvplay/kvplay/engine/console"
	"github.com/kvplay/kvplay/engine/console/help"
	"github.com/kvplay/kvplay/engine/console/load"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/transcript"
)

// maxSlices bounds the scripts of one text, at about five seconds of Redis's own Lua.
const maxSlices = 1000

// Why a step has no reply.
var (
	ErrNotCommand = errors.New("this line is not a Redis command")
	ErrUnprompted = errors.New("it has no prompt, so it was read as output or prose")
	ErrBlocked    = errors.New("it never ran: an earlier command is still blocked")
	ErrEndless    = errors.New("a script did not end")
)

// Outcome is what came of one step.
type Outcome struct {
	Step     transcript.Step
	Reply    resp.Reply // an empty sequence if nothing has come, as for :wait or a blocked command
	Protocol resp.Protocol
	Err      error // why the step was not carried out
}

// Play runs a text as far as it can go, and returns an outcome for each step that is not a
// comment. The console must have no Clock. Its entries are left for Flush.
func Play(c *console.Console, text string) []Outcome {
	job := &console.Job{Text: text}
	c.Submit(job)
	outcomes := make([]Outcome, 0, len(job.Steps))
	for _, step := range job.Steps {
		if step.Kind != transcript.Comment && step.Kind != transcript.Prose {
			outcomes = append(outcomes, Outcome{Step: step})
		}
	}
	awaited := outcomes
	job.Report = func(step transcript.Step, reply resp.Reply, protocol resp.Protocol) {
		for ; len(awaited) > 0 && awaited[0].Step.Line <= step.Line; awaited = awaited[1:] {
			if awaited[0].Step.Line == step.Line {
				awaited[0].Reply, awaited[0].Protocol = reply, protocol
			}
		}
	}
	unreached := settle(c)
	awaited = nil // a later text may let the job go on
	for i := range outcomes {
		if o := &outcomes[i]; o.Protocol == 0 {
			o.Reply, o.Protocol, o.Err = resp.Sequence(), resp.RESP2, whyNoReply(o.Step, unreached)
		}
	}
	return outcomes
}

// settle does all the work there is, and returns the reason for any that is left.
func settle(c *console.Console) error {
	for turns := 0; c.Ready(); c.Step() {
		if c.Busy() {
			if turns++; turns > maxSlices {
				return ErrEndless
			}
		}
	}
	return ErrBlocked
}

// lacks returns the features that a console waits for, as an error.
func lacks(c *console.Console) error {
	if c.Needs() != 0 {
		return c.Needs()
	}
	return nil
}

func whyNoReply(step transcript.Step, unreached error) error {
	switch {
	case step.Err != nil:
		return step.Err
	case step.Kind == transcript.NotCommand || step.Kind == transcript.Command && help.IsAsked(step.Args):
		return ErrNotCommand
	case step.Kind == transcript.Unprompted:
		return ErrUnprompted
	case step.Kind == transcript.Directive && !load.Is(step.Args):
		_, err := transcript.Wait(step.Args)
		return err
	default:
		return unreached
	}
}

// Got is the reply as redis-cli prints it on a terminal, or the reason that there is none.
func (o Outcome) Got() []string {
	if o.Err != nil {
		return []string{o.Err.Error()}
	}
	return transcript.Style{Protocol: o.Protocol, UTF8: true}.For(o.Step.Args).Lines(o.Reply)
}

// Worst is the reply, or the first error among those of a line that sends several commands.
func (o Outcome) Worst() resp.Reply {
	if i := slices.IndexFunc(o.Reply.Elems(), resp.Reply.IsError); i >= 0 && o.Reply.Kind() == resp.KindSequence {
		return o.Reply.Elems()[i]
	}
	return o.Reply
}

// Passed reports whether the reply is the one printed after the step. Where none is printed, any but an error will do.
func (o Outcome) Passed() bool {
	switch {
	case o.Err != nil:
		return false
	case len(o.Step.Expected()) == 0:
		return !o.Worst().IsError()
	}
	_, ok := transcript.Comparison{Protocol: o.Protocol}.Compare(o.Step, o.Reply)
	return ok
}
