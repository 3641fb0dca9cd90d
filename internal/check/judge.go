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

	"github.com/kvplay/kvplay/engine/console"
	"github.com/kvplay/kvplay/engine/console/lesson"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/transcript"
	"github.com/kvplay/kvplay/internal/messages"
)

// marked matches a line that only redis-cli's terminal style prints.
var marked = regexp.MustCompile(`^\s*(".*"$|\((integer|error|nil|empty \w+|double|true|false|big number)\)|\d+[)#~] )`)

var errTooLarge = errors.New(console.TooLarge)

// judge turns wrong outputs into findings or edits. It returns ErrEndless if the server is stuck.
func (r *run) judge(c *code, results []result, example bool) error {
	raw := isRaw(results)
	_, prompted := transcript.ReadPrompted(c.String())
	for _, res := range results {
		step := &res.Step
		if errors.Is(res.Err, lesson.ErrNotCommand) || step.Kind == transcript.Directive && res.Err == nil {
			continue
		}
		if c.prose {
			step.Output = beforeProse(step.Output)
		}
		written, right := len(step.Expected()), res.passed()
		if raw && !step.Inline && res.Err == nil {
			written, right = judgeRaw(c, res, written, right)
		}
		if r.tally.commands++; written > 0 || raw && c.isBlank(step.EndLine+1) {
			r.tally.compared++
		}
		missing := example && prompted && written == 0
		if right && (!r.Update || !missing) {
			continue
		}
		got := terminal(res)
		if raw && res.Err == nil {
			got = rawStyle(res)
		}
		step.Output = step.Output[:min(written, len(step.Output))]
		f := r.describe(c, res, got)
		if f.updated = r.Update && (missing || written > 0) && r.update(c, res, got); f.updated || !right {
			r.findings = append(r.findings, f)
		}
		if errors.Is(res.Err, lesson.ErrEndless) {
			return res.Err
		}
	}
	return nil
}

// passed is Outcome.Passed, for a lesson that may also show what a stray quote does.
func (res result) passed() bool {
	if errors.Is(res.Err, transcript.ErrQuotes) {
		return slices.Equal(res.Step.Expected(), []string{res.Err.Error()})
	}
	return res.Passed()
}

// judgeRaw allows for raw style printing nil as a blank line, where Passed sees the end of the output.
func judgeRaw(c *code, res result, written int, right bool) (int, bool) {
	step := res.Step
	lines, same := transcript.Comparison{Protocol: res.Protocol}.Compare(step, res.Reply)
	switch {
	case !c.prose && len(step.Output) > 0:
		return len(step.Output), same && lines == len(step.Output)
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
		if slices.ContainsFunc(written, marked.MatchString) {
			return false
		}
		first, _ := terminal(res).FirstLines(res.Reply, 1)
		raw = raw || !res.Reply.IsError() && written[0] != "OK" && slices.ContainsFunc(first, marked.MatchString)
	}
	return raw
}

// beforeProse drops sentences that follow an output with no blank line, where its style shows them to be such.
func beforeProse(output []string) []string {
	if len(output) == 0 || output[0] != "OK" && !marked.MatchString(output[0]) {
		return output
	}
	for i := 1; i < len(output); i++ {
		if !marked.MatchString(output[i]) && strings.TrimSpace(output[i]) != "..." && !transcript.HasPattern([]string{output[i]}) {
			return output[:i]
		}
	}
	return output
}

func terminal(res result) transcript.Style {
	return transcript.Style{Protocol: res.Protocol, UTF8: true}.For(res.Step.Args)
}

func expectsReply(text string) bool {
	return slices.ContainsFunc(transcript.Read(text), func(step transcript.Step) bool { return len(step.Expected()) > 0 })
}

func (r *run) describe(c *code, res result, style transcript.Style) finding {
	from, _ := c.line(res.Step.Line)
	f := finding{line: r.file.lineAt(c.place(from)), title: res.Step.Text, compared: true}
	if res.Step.Conn != "" || f.title == "" {
		f.title = strings.TrimSpace(res.Step.Conn + "> " + f.title)
	}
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
