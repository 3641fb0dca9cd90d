package transcript

// A line with no prompt is judged by its first word and its end. A sentence may start with
// "Get" or "SCAN", but a command is written in one case, and one in capitals is meant even if it is wrong.

import (
	"strings"
	"unicode/utf8"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// Likelihood says how much a line with no prompt looks like a command.
type Likelihood uint8

// The likelihoods.
const (
	Unlikely Likelihood = iota
	Possible            // it has to be named if it is not run
	Likely
)

// minSentences is more than a list of commands has by mistake.
const minSentences = 3

// Rate judges a line that has no prompt.
func (r Reader) Rate(line string) Likelihood {
	name := firstWord(line)
	if r.Lookup == nil || !isWord(name) {
		return Unlikely
	}
	step, _ := (&reader{Reader: Reader{Lookup: r.Lookup}}).command(line)
	args := step.Args
	if len(args) == 0 {
		args = strings.Fields(line)
	}
	known, fits := r.Lookup(args)
	capitals, small := name == chars.Upper(name), name == chars.Lower(name)
	const shortest, longest = 4, 7 // words in a sentence, so that "SET greeting Hello." is none; and in a command that ends as one
	switch {
	case step.Inline && known:
		return Likely
	case !strings.ContainsAny(line, `"'`) && (strings.Contains(step.Text, " — ") || strings.Contains(step.Text, "，") || small && strings.Contains(step.Text, ". ")):
	case IsSentence(step.Text) && (!fits || !capitals || len(args) >= shortest):
		if fits && (capitals && len(args) <= longest || small && len(args) < shortest) {
			return Possible
		}
	case capitals && known && (fits || len(args) > 1 && chars.At(args[1], 0) < 0x80), small && fits && !strings.ContainsAny(step.Text[len(step.Text)-1:], "){,"):
		return Likely
	case capitals && len(args) > 1 && strings.Contains(name, "."), // a module's
		!small && fits && strings.ContainsAny(step.Text, chars.Digits+`:"`):
		return Possible
	}
	return Unlikely
}

func firstWord(line string) string {
	for i := range len(line) {
		if chars.IsSpace(line[i]) {
			return line[:i]
		}
	}
	return line
}

// knows reports whether a line starts with the name of a command.
func (r Reader) knows(line string) bool {
	if r.Lookup == nil {
		return false
	}
	known, _ := r.Lookup([]string{firstWord(line)})
	return known
}

// isMistyped reports whether a line is written as a command is, though Redis has none of that name.
func (r Reader) isMistyped(line string) bool {
	name := firstWord(line)
	return len(name) > 2 && isWord(name) && name == chars.Upper(name) && !r.knows(name) && !IsSentence(line) && !isReply(line)
}

// IsSentence reports whether a line ends as a sentence does.
func IsSentence(line string) bool {
	switch last, _ := utf8.DecodeLastRuneInString(line); last {
	case '.', ':', '?', '!', '。', '：', '？', '！':
		return true
	}
	return false
}

// IsShellWord reports whether a line that Redis would accept is more likely a shell's.
func IsShellWord(line string) bool {
	switch firstWord(line) {
	case "echo", "exec", "time", "sort", "type", "wait", "watch", "select", "shutdown", "ping", "sync", "eval", "command", "info", "reset", "touch":
		return true
	}
	return strings.HasPrefix(line, "set -") || strings.HasPrefix(line, "set +")
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// isTag recognises a line that is a Hugo shortcode or a Liquid tag.
func isTag(line string) bool {
	return strings.HasPrefix(line, "{{<") || strings.HasPrefix(line, "{{%") || strings.HasPrefix(line, "{%")
}
