package transcript

// What redis-cli prints, told from what an author writes around it.

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// output adds a line to a step's Output, and marks where the reply seems to end.
func (r *reader) output(step *Step, line, body string, couldRun bool) (role Role, named bool) {
	if r.guesses() && len(step.Output) == 0 && isChatter(body) {
		step.EndLine++
		return OutputLine, false
	}
	step.Output = append(step.Output, line)
	if !r.guesses() {
		return OutputLine, false
	}
	n, first := len(step.Output), chars.TrimStart(step.Output[0])
	over := step.prose > 0
	terminal := isStatus(first) || IsTerminal(first)
	switch {
	case isHelp(step):
		couldRun = false
	case !over && !terminal && !strings.Contains(body, " "): // raw style prints a bare word, such as "time"
		couldRun = false
	}
	if !over && (couldRun || isChatter(body) || isMessage(step, body) || n > 1 && startsProse(step, body, terminal)) {
		step.prose = n
	}
	if step.prose == 0 || isChatter(body) {
		return OutputLine, false
	}
	r.inProse = r.inProse || body != ""
	return ProseLine, couldRun
}

// startsProse judges the last line of a step's Output, which is not the first.
func startsProse(step *Step, line string, terminal bool) bool {
	switch {
	case step.Output[len(step.Output)-2] == "":
		return !isSection(line)
	case line == "" || isReply(line):
		return false
	case terminal:
		return !strings.HasPrefix(line, arrow) && !chars.IsDigit(line[0])
	}
	return IsSentence(line) && !isReport(step.Args)
}

// isHelp reports whether a step prints a manual, whose examples are not meant to run.
func isHelp(step *Step) bool {
	return chars.EqualFold(firstWord(step.Text), "help") || strings.HasSuffix(step.Text, "--help")
}

// isMessage recognises what a terminal shows under SUBSCRIBE or MONITOR once another has sent something.
func isMessage(step *Step, line string) bool {
	return len(step.Args) > 0 && (len(step.Output) > 1 && chars.EqualFold(step.Args[0], "monitor") ||
		strings.HasPrefix(line, `1) "`) && strings.HasSuffix(WithoutRemark(line), `message"`) && strings.HasSuffix(chars.Lower(step.Args[0]), "subscribe"))
}

func (r *reader) closeOutput() {
	if r.open > 0 {
		step := &r.Steps[r.open-1]
		step.Output = trimBlank(step.Output)
	}
	r.open = 0
}

// IsTerminal reports whether a line is one that only redis-cli's terminal style prints.
func IsTerminal(line string) bool {
	line = chars.TrimStart(line)
	if _, marks := cutIndexes(line); len(marks) > 0 {
		return true
	}
	if strings.HasPrefix(line, `"`) {
		_, rest, ok := CutArg(WithoutRemark(line))
		return ok && rest == ""
	}
	label, _, closed := strings.Cut(line, ")")
	switch label {
	case "(integer", "(error", "(nil", "(double", "(true", "(false", "(big number":
		return closed
	}
	return closed && strings.HasPrefix(label, "(empty ")
}

// isReply reports whether a line looks like a part of a reply, in any style, and like nothing else.
func isReply(line string) bool {
	if chars.IsLetter(chars.At(line, 0)) {
		return isStatus(firstWord(line)) && isStatus(WithoutRemark(line))
	}
	bare := WithoutRemark(line)
	return IsTerminal(line) || bare == AnyOrder || line == anyLines || bare != "" && (bare == leadingNumber(bare) || line[0] == '<' && HasPattern([]string{line}))
}

func isStatus(line string) bool { return line == "OK" || line == "QUEUED" || line == "PONG" }

// isChatter recognises what redis-cli prints besides replies: how long one took, its banners, and an echo of Ctrl-C.
// An author's rule between two terminals counts too.
func isChatter(line string) bool {
	if seconds, ok := strings.CutSuffix(line, "s)"); ok && strings.HasPrefix(seconds, "(") {
		return chars.Only(seconds[1:], chars.Digits+".")
	}
	return line == "^C" || line == "---" || strings.HasPrefix(line, "Reading messages... (") || strings.HasPrefix(line, "Warning: Using a password with")
}

// WithoutRemark cuts off a comment that an author has put after a line of output.
func WithoutRemark(line string) string {
	for i := 1; i < len(line); i++ {
		if line[i-1] == '"' { // a string has no comment in it
			if _, rest, ok := CutArg(line[i-1:]); ok {
				i = len(line) - len(rest)
			}
			if i == len(line) {
				break
			}
		}
		if line[i] != ' ' && line[i] != '\t' {
			continue
		}
		rest := strings.TrimLeft(line[i:], " \t")
		if strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "-- ") || strings.HasPrefix(rest, "<-") ||
			isSetApart(line[i:len(line)-len(rest)], rest) {
			return line[:i]
		}
		i = len(line) - len(rest) - 1
	}
	return line
}

// isSection recognises a heading in the output of INFO.
func isSection(line string) bool {
	name, ok := strings.CutPrefix(chars.TrimEnd(line), "# ")
	return ok && name != "" && 'A' <= name[0] && name[0] <= 'Z' && !strings.Contains(name, " ")
}

func trimBlank(lines []string) []string {
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}
