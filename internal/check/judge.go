package check

// Package lesson decides whether a reply is right. This file adds what only a
// file has: prose around the outputs, and the style that its author copied.

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kvplay/kvplay/engine/console"
	"github.com/kvplay/kvplay/engine/console/lesson"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/transcript"
	"github.com/kvplay/kvplay/internal/messages"
)

var errTooLarge = errors.New(console.TooLarge)

// judge turns wrong outputs into findings or edits. It returns ErrEndless if the server is stuck.
func (r *run) judge(c *code, results []result, example bool) error {
	raw, prompted := isRaw(results), sync.OnceValue(func() bool { return reader().Read(c.String()).Prompted })
	printedTo := 0 // the last line that has turned out to be part of a reply
	for _, res := range results {
		if res.Step.Line <= printedTo || r.setAside(c, res, prompted) {
			continue
		}
		step := &res.Step
		written, right := len(step.Expected()), res.passed()
		if !step.Inline && res.Err == nil {
			if raw {
				written, right = judgeRaw(c, res, written, right)
			}
			if lines, same := res.compare(); same {
				printedTo, written = step.EndLine+lines, max(written, lines)
			}
		}
		right = right || r.differsOnlyInIDs(res)
		excuse := ""
		if !right || r.Update {
			excuse = r.excuse(c, res)
		}
		r.noteChance(c, res)
		r.tally.commands++
		if written > 0 && !right && (slices.Contains(step.Notes, transcript.Reshaped) || slices.Contains(step.Notes, transcript.ShellPart)) {
			r.tally.reshaped++
			continue
		}
		if written > 0 || raw && c.isBlank(step.EndLine+1) {
			r.tally.compared++
		}
		missing := example && written == 0 && prompted() && !slices.Contains(step.Notes, transcript.Reshaped)
		if right && (!r.Update || !missing) {
			continue
		}
		got := terminal(res)
		if raw && res.Err == nil {
			got = rawStyle(res)
		}
		step.Output = step.Output[:min(written, len(step.Output))]
		f := r.describe(c, res, got)
		if excuse != "" && !right {
			f.hints = append(f.hints, "This may be no fault: "+excuse+".")
			r.doubt(f)
		} else if f.updated = r.Update && excuse == "" && (missing || written > 0) && r.update(c, res, got); f.updated || !right {
			r.findings = append(r.findings, f)
		}
		if errors.Is(res.Err, lesson.ErrEndless) {
			return res.Err
		}
	}
	return nil
}

// unrunCLI matches a call of redis-cli that depends on how another program fares, or on what it prints.
var unrunCLI = regexp.MustCompile(`(xargs|\|\||;\s*do)\s.*redis-cli`)

// setAside reports whether a step has no reply to judge. It counts the step, or names it if it holds a command that was not run.
func (r *run) setAside(c *code, res result, prompted func() bool) bool {
	step := res.Step
	name := func(why string) {
		f := r.locate(c, step)
		f.hints = []string{why}
		if r.doubt(f); r.unsure == "" {
			r.unsure = fmt.Sprintf("line %d was not checked", f.line)
		}
	}
	if slices.Contains(step.Notes, transcript.OneServer) && r.unsure == "" {
		r.unsure = fmt.Sprintf("line %d names a second server, which no line has started", r.locate(c, step).line)
	}
	switch silent := len(step.Expected()) == 0; {
	case res.Worst().IsError() && isProgram(step): // it may be about the author's own machine
		name(res.Worst().Text())
	case step.Kind == transcript.Directive && res.Err == nil && !res.Worst().IsError(), step.Kind == transcript.Exit, step.Kind == transcript.Idle:
	case errors.Is(res.Err, lesson.ErrNotCommand):
		r.tally.others++
	case c.printed && silent && !res.passed() && (isSyntax(step.Text) || !prompted() && isDescription(step.Text)):
		r.tally.others++
	case step.Kind == transcript.Unprompted && !isCommand(step.Text) && c.prose:
		r.tally.others++
	case step.Kind == transcript.Unprompted:
		name("It has no prompt, so it was read as output or prose.")
	case errors.As(step.Err, new(transcript.ShellError)):
		name(step.Err.Error())
	case r.lacks(res) != "":
		name(r.lacks(res))
	case slices.Contains(step.Notes, transcript.ShellPart) && unrunCLI.MatchString(step.Text):
		name("Only the first redis-cli of the line was run.")
	default:
		return false
	}
	return true
}

// isProgram reports whether a step is a shell line that only starts a server, or reads or writes its files.
func isProgram(step transcript.Step) bool {
	return !slices.ContainsFunc(step.Calls(), func(call transcript.Call) bool {
		return call.Kind != transcript.Directive || strings.HasPrefix(call.Args[0], ":")
	})
}

func (res result) compare() (lines int, same bool) {
	return transcript.Comparison{Protocol: res.Protocol}.Compare(res.Step, res.Reply)
}

// passed is Outcome.Passed, for a lesson that may also show what redis-cli itself refuses.
func (res result) passed() bool {
	if errors.Is(res.Err, transcript.ErrQuotes) || errors.Is(res.Err, transcript.ErrRepeat) {
		return slices.Equal(res.Step.Expected(), []string{res.Err.Error()})
	}
	return res.Passed()
}

// judgeRaw allows for raw style printing nil as a blank line, where Passed sees the end of the output.
func judgeRaw(c *code, res result, written int, right bool) (int, bool) {
	step := res.Step
	lines, same := res.compare()
	switch own := beforeProse(step.Output); {
	case !c.prose && len(own) > 0:
		return len(own), same && lines >= len(own)
	case !same && hasSameBlanks(res):
		return len(withoutLastBlanks(rawStyle(res).Lines(res.Reply))), false
	case written > 0 && !same:
		return written, false
	case same && lines > 0:
		return lines, true
	case c.isBlank(step.EndLine + 1):
		return 0, same
	}
	return written, right
}

// beforeProse returns the lines of a raw output up to one that is a sentence or could be a command.
func beforeProse(output []string) []string {
	for i, line := range output {
		if i > 0 && transcript.IsSentence(line) || strings.Contains(line, " ") && reader().Rate(line) > transcript.Unlikely {
			return withoutLastBlanks(output[:i])
		}
	}
	return output
}

// isBlank reports whether a line is blank, and more follows it.
func (c *code) isBlank(line int) bool {
	return line+1 < len(c.starts) && strings.TrimSpace(c.slice(c.line(line)).String()) == ""
}

// hasSameBlanks reports whether an output starts with as many lines as the reply has, blank where they are.
func hasSameBlanks(res result) bool {
	output := res.Step.Output
	got, total := rawStyle(res).FirstLines(res.Reply, len(output))
	n := len(withoutLastBlanks(got))
	return n > 1 && total == len(got) && (n == len(output) || output[n] == "") &&
		slices.EqualFunc(got[:n], output[:n], func(a, b string) bool { return (a == "") == (b == "") })
}

func rawStyle(res result) transcript.Style {
	return transcript.Style{Protocol: res.Protocol, Raw: true}.For(res.Step.Args)
}

// isRaw reports whether outputs were copied from redis-cli's raw style.
func isRaw(results []result) bool {
	raw := false
	for _, res := range results {
		written := res.Step.Expected()
		if len(written) == 0 || res.Err != nil || res.Step.Kind == transcript.Scan || transcript.HasPattern(written) {
			continue
		}
		if slices.ContainsFunc(written, transcript.IsTerminal) {
			return false
		}
		first, _ := terminal(res).FirstLines(res.Reply, 1)
		raw = raw || !res.Reply.IsError() && written[0] != "OK" && slices.ContainsFunc(first, transcript.IsTerminal)
	}
	return raw
}

func terminal(res result) transcript.Style {
	return transcript.Style{Protocol: res.Protocol, UTF8: true}.For(res.Step.Args)
}

// locate starts a finding about a step.
func (r *run) locate(c *code, step transcript.Step) finding {
	from, _ := c.line(step.Line)
	f := finding{line: r.file.lineAt(c.place(from)), title: step.Text}
	if step.Conn != "" || f.title == "" {
		f.title = strings.TrimSpace(step.Conn + "> " + f.title)
	}
	return f
}

func (r *run) describe(c *code, res result, style transcript.Style) finding {
	f := r.locate(c, res.Step)
	f.compared = true
	if res.Err != nil {
		f.expected, f.got = excerpt(res.Step.Output, 0, len(res.Step.Output)), res.Got()
	} else {
		f.expected, f.got = contrast(res.Step.Output, res.Reply, style)
	}
	for _, hint := range res.hints {
		if hint.ID == "console.mismatch" {
			continue // it says what the finding does
		}
		f.hints = append(f.hints, messages.Format(hint.ID, hint.Args...))
		if hint.Offer != "" {
			f.hints = append(f.hints, "try: "+hint.Offer)
		}
	}
	if advice := clockAdvice(res); advice != "" {
		f.hints = append(f.hints, advice)
	}
	return f
}

// ttlUnit gives the milliseconds that one unit of a command's reply stands for.
var ttlUnit = map[string]int64{"ttl": 1000, "pttl": 1, "httl": 1000, "hpttl": 1}

func unitOf(step transcript.Step) int64 {
	if len(step.Args) == 0 {
		return 0
	}
	return ttlUnit[strings.ToLower(step.Args[0])]
}

// clockAdvice explains a TTL that was copied from a server whose clock ran.
func clockAdvice(res result) string {
	unit, left := unitOf(res.Step), res.Reply.Int()
	if unit == 0 || res.Reply.Kind() != resp.KindInt || len(res.Step.Output) != 1 {
		return ""
	}
	shown, err := strconv.ParseInt(strings.TrimPrefix(res.Step.Output[0], "(integer) "), 10, 64)
	if err != nil || shown <= 0 || shown >= left {
		return ""
	}
	suffix := "ms"
	if unit > 1 {
		suffix = "s"
	}
	return fmt.Sprintf("Time passes in a transcript only when it says so. Put `> :wait %d%s` before this line, or expect a range such as `<1..%d>`.",
		left-shown, suffix, left)
}
