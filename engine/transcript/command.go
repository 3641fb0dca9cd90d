package transcript

// A command at redis-cli's prompt. In a paste it may span lines, and end in a
// comment or in "->" and its output, none of which redis-cli knows.

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

const (
	arrow     = "->"
	maxSpan   = 5000    // lines that one quoted argument may cover
	maxCalls  = 100_000 // that the repeat counts of one text may add up to
	usualArgs = 4
	chinese   = 0xe3 // the lowest first byte of its characters
)

// Why a repeat count is refused. The first is what redis-cli says.
var (
	ErrRepeat  = errors.New("Invalid redis-cli repeat command option value.")
	ErrTooMany = errors.New("a text can repeat commands at most 100,000 times, and expand to at most 8 MB")
)

// command reads the step that source starts with, and returns the text after its last line.
func (r *reader) command(source string) (step Step, rest string) {
	end, ok := r.cutArgs(&step, source)
	tail, rest, _ := strings.Cut(source[end:], "\n")
	tail = chars.TrimEnd(tail)
	step.Text = chars.TrimEnd(source[:end])
	switch {
	case !ok:
		return Step{Text: tail, Err: ErrQuotes}, rest
	case step.Text == "":
		return Step{Kind: Listen}, rest
	case strings.HasPrefix(tail, arrow) && !isWord(step.Args[0]):
		return Step{Kind: NotCommand, Text: source[:end] + tail}, rest
	case strings.HasPrefix(tail, arrow):
		step.Output, step.Inline = []string{chars.TrimStart(tail[len(arrow):])}, true
	default:
		step.Remark = tail
	}
	if step.Text[0] == ':' {
		step.Kind = Directive
	} else if r.Lookup != nil {
		r.asRedisCLI(&step)
	}
	return step, rest
}

// asRedisCLI handles the lines that redis-cli does not send as they are.
func (r *reader) asRedisCLI(step *Step) {
	switch name := step.Args[0]; {
	case chars.EqualFold(name, "exit"):
		step.Kind = Exit
	case chars.EqualFold(name, "clear") && len(step.Args) == 1:
		step.Kind, step.Notes = Idle, []Note{NotCleared}
	case len(step.Args) > 1 && !isWord(name) && isDigits(strings.TrimLeft(name, "+-")):
		if times, err := strconv.ParseInt(name, 10, 32); err != nil || times <= 0 {
			step.Args, step.Err = nil, ErrRepeat
		} else if step.Args = step.Args[1:]; !r.repeat(step, int(times), Call{Args: step.Args}) {
			step.Args, step.Err = nil, ErrTooMany
		}
	}
}

// repeat adds calls to a step so many times, unless that is too many.
func (r *reader) repeat(step *Step, times int, calls ...Call) bool {
	if times > 1 {
		if times > (maxCalls-r.repeated)/len(calls) {
			return false
		}
		r.repeated += times * len(calls)
	}
	for range times {
		step.calls = append(step.calls, calls...)
	}
	return true
}

// cutArgs splits source up to a comment, an arrow or a line break outside quotes, and returns where that is.
func (r *reader) cutArgs(step *Step, source string) (end int, ok bool) {
	for rest, span := source, 0; ; {
		before := rest
		for rest != "" && rest[0] != '\n' && chars.IsSpace(rest[0]) {
			rest = rest[1:]
		}
		if rest == "" || rest[0] == '\n' {
			return len(source) - len(rest), true
		}
		if len(step.Args) > 0 && (strings.IndexByte("-#/=(\\", rest[0]) >= 0 || rest[0] >= chinese) {
			if after, ok := strings.CutPrefix(strings.TrimLeft(rest[1:], " \t"), "\n"); ok && rest[0] == '\\' && r.guesses() && r.continues(after) {
				rest = after
				step.note(Joined)
				continue
			}
			if r.endsArgs(step, rest, before[:len(before)-len(rest)]) {
				return len(source) - len(rest), true
			}
		}
		arg, after, ok := CutArg(rest)
		if !ok {
			return 0, false
		}
		if written := rest[:len(rest)-len(after)]; len(written) > len(arg) && strings.Contains(written, "\n") {
			if span += strings.Count(written, "\n"); span > maxSpan || !r.maySpanLines(written) {
				return 0, false
			}
		}
		if step.Args == nil {
			step.Args = make([]string, 0, usualArgs)
		}
		step.Args, rest = append(step.Args, arg), after
	}
}

func (s *Step) note(note Note) {
	if !slices.Contains(s.Notes, note) {
		s.Notes = append(s.Notes, note)
	}
}

// endsArgs reports whether rest, which follows a gap, is a comment or an output and not more arguments.
func (r *reader) endsArgs(step *Step, rest, gap string) bool {
	const enough = 200 // bytes, to judge by
	line, _, _ := strings.Cut(rest[:min(len(rest), enough)], "\n")
	mark, words, _ := strings.Cut(chars.TrimEnd(line), " ")
	isArrow := mark == arrow && words != ""
	if isArrow && (r.Lookup == nil || !isWord(step.Args[0])) {
		return true
	}
	inBrackets := rest[0] == '(' && strings.HasSuffix(chars.TrimEnd(line), ")")
	if !r.guesses() || !isArrow && !inBrackets && !isRemark(mark) && !isSetApart(gap, rest) {
		return false
	}
	more, err := Split(line)
	cut, whole := r.isComplete(step.Args), err == nil && r.isComplete(append(step.Args, more...))
	last := step.Args[len(step.Args)-1]
	switch {
	case isArrow:
		if !whole || isReply(strings.TrimSpace(words)) {
			return true
		}
		if r.oneLine && slices.Contains(takeValues, chars.Lower(step.Args[0])) {
			step.note(KeptWords)
			return false
		}
		step.note(CutArrow)
		return true
	case inBrackets && whole,
		mark == "#" && chars.EqualFold(last, "get") && chars.HasPrefixFold(step.Args[0], "sort"), strings.HasPrefix(last, "#") && gap == " " && mark != "#":
		return false
	case !cut && (whole || !isMark(mark)):
		if isMark(mark) && words != "" {
			step.note(KeptWords)
		}
		return false
	case whole && (isMark(mark) && words == "" || !isMark(mark) && gap == " " && isValue(mark, words)):
		if !isDigits(mark[1:]) {
			step.note(KeptWords)
		}
		return false
	}
	step.note(CutComment)
	return true
}

// takeValues are commands that take any number of words, and whose reply is never a word.
var takeValues = []string{"rpush", "lpush", "sadd", "srem", "pfadd", "hset", "mset", "zadd"}

func isMark(word string) bool { return word == "#" || word == "//" || word == "--" || word == "=>" }

// isRemark reports whether a comment could start with a word.
func isRemark(word string) bool {
	return isMark(word) || strings.HasPrefix(word, "#") || strings.HasPrefix(word, "//")
}

// isSetApart recognises a comment in Chinese, which often has no mark but a wide gap.
func isSetApart(gap, text string) bool {
	return len(gap) > 2 && chars.At(text, 0) >= chinese && text[0] < 0xf0
}

// isValue tells a tag, a colour or BITFIELD's offset from the first word of a comment, such as "#添加" or "#add one".
func isValue(word, following string) bool {
	text := strings.TrimLeft(word, "#/")
	return chars.At(text, 0) < chinese && (following == "" || following[0] == '#' || chars.Only(text, chars.Digits+"abcdefABCDEF"))
}

// isComplete reports whether a command has as many arguments as it needs.
func (r *reader) isComplete(args []string) bool {
	if len(args) > 1 && isDigits(args[0]) {
		args = args[1:]
	}
	known, fits := r.Lookup(args)
	switch chars.Lower(args[0]) {
	case "hset", "hmset":
		return fits && len(args)%2 == 0
	case "mset", "msetnx":
		return fits && len(args)%2 == 1
	}
	return fits || !known
}

// maySpanLines tells a quoted script from a stray quote that another, lines later, happens to close.
func (r *reader) maySpanLines(written string) bool {
	for _, line := range strings.Split(written, "\n")[1:] {
		p, command, ok := cutPrompt(line)
		if isFence(line) || ok && (r.Lookup == nil && p.conn == "" || callsCLI(command) || r.knows(command)) {
			return false
		}
	}
	return isQuote(written[0])
}

// continues reports whether the line that text starts with could go on from a backslash.
func (r *reader) continues(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	line = chars.Trim(line)
	_, _, prompted := cutPrompt(line)
	return line != "" && !prompted && !isFence(line) && line != "OK" && line[0] != '('
}

// isWord reports whether s could be the name of a command.
func isWord(s string) bool {
	for i := range len(s) {
		if !chars.IsLetter(s[i]) && s[i] != '_' && s[i] != '-' && (s[i] != '.' || i == 0 || i == len(s)-1) {
			return false
		}
	}
	return s != ""
}

// isSpecial reports whether a paste might take a word with no quotes for something else than an argument.
func isSpecial(word string) bool { return word == arrow || word == `\` || isRemark(word) }
