package transcript

// A text is read in one of two ways. If no line has a prompt, every line is a
// command. Otherwise only prompted lines are, and the rest is their output.

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// Kind says what a Step asks for.
type Kind uint8

// The kinds of step.
const (
	Command    Kind = iota // send Args, unless Err is set
	Directive              // a line for the console, such as ":wait 3s"; Args[0] keeps its colon
	Listen                 // a bare prompt: what Conn has received since its last step
	Scan                   // redis-cli --scan: Args is the first SCAN; repeat it to cursor 0, and print the keys
	Comment                // Text starts with #
	NotCommand             // a note such as "key -> meaning", or a shell line for another program
	Prose                  // stands for the lines that WithoutProse has left out
	Unprompted             // stands for the commands that NoteUnprompted has found among outputs
)

// Step is one instruction of a transcript.
type Step struct {
	Kind Kind
	Conn string // the prompt's name; "" is the default connection
	Text string // as written, without prompt or expected output
	Args []string
	Err  error // why Text gives no Args

	// Output is all that stands between this step and the next, without trailing
	// blank lines. It may run on into prose: see Expected and Compare.
	Output []string
	Inline bool // Output was written after "->", on the step's own last line

	Line, EndLine int // the step's first and last line, from 1; Output starts on the next
}

// Expected returns the part of Output that is surely not prose: up to the first
// blank line, or for a report such as INFO, the first that no section follows.
func (s Step) Expected() []string {
	for i, line := range s.Output {
		if line == "" && (i+1 == len(s.Output) || !isSection(s.Output[i+1])) {
			return s.Output[:i]
		}
	}
	return s.Output
}

const (
	arrow       = "->"
	maxSpan     = 5000 // lines that one quoted argument may cover
	promptChars = "_-.:/[]()@"
)

// Read turns a transcript or a paste into steps.
func Read(text string) []Step {
	steps, _ := ReadPrompted(text)
	return steps
}

// ReadPrompted is Read, and also reports whether the text has prompts, which prose has not.
func ReadPrompted(text string) (steps []Step, prompted bool) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	r := reader{rest: text}
	if r.read(); r.prompted {
		r = reader{rest: text, prompted: true, final: true}
		r.read()
	}
	return r.steps, r.prompted
}

type reader struct {
	rest     string
	line     int
	prompted bool
	final    bool   // prompted was known from the start
	open     bool   // the last step takes output
	indent   string // of the last step
	steps    []Step
}

func (r *reader) read() {
	for r.rest != "" && r.prompted == r.final {
		start := r.rest
		var line string
		line, r.rest, _ = strings.Cut(start, "\n")
		r.line++
		r.take(line, start)
	}
	r.closeOutput()
}

// take handles a line. The text from its start onwards is in source.
func (r *reader) take(line, source string) {
	body := strings.TrimLeft(line, chars.Spaces)
	conn, command, hasPrompt := cutPrompt(body)
	switch {
	case isFence(body):
		r.closeOutput()
	case strings.HasPrefix(body, "#") && !r.inReport(body):
		r.add(Step{Kind: Comment, Text: strings.TrimRight(body, chars.Spaces)})
	case hasPrompt || isRedisCLI(body) || !r.prompted && body != "":
		step, ok := r.command(source[len(line)-len(command):], strings.HasPrefix(body, "$"))
		if !ok {
			r.closeOutput()
			return
		}
		step.Conn = conn
		r.add(step)
		r.prompted = r.prompted || hasPrompt && step.Kind != NotCommand
		r.open, r.indent = r.prompted && !step.Inline, line[:len(line)-len(body)]
	case r.open:
		last := &r.steps[len(r.steps)-1]
		last.Output = append(last.Output, strings.TrimRight(strings.TrimPrefix(line, r.indent), chars.Spaces))
	}
}

func (r *reader) add(step Step) {
	r.closeOutput()
	step.Line = r.line
	r.line += strings.Count(step.Text, "\n")
	step.EndLine = r.line
	r.steps = append(r.steps, step)
}

func (r *reader) closeOutput() {
	if r.open {
		last := &r.steps[len(r.steps)-1]
		last.Output = trimBlank(last.Output)
	}
	r.open = false
}

func trimBlank(lines []string) []string {
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// inReport reports whether a line that looks like a comment is a heading in the output of INFO.
func (r *reader) inReport(line string) bool {
	return r.open && isSection(line) && Style{}.For(r.steps[len(r.steps)-1].Args).plain
}

func isSection(line string) bool {
	name, ok := strings.CutPrefix(strings.TrimRight(line, chars.Spaces), "# ")
	return ok && name != "" && 'A' <= name[0] && name[0] <= 'Z' && !strings.Contains(name, " ")
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// cutPrompt separates a line's prompt from its command. With no prompt, the command is the line.
func cutPrompt(line string) (conn, command string, ok bool) {
	if command, ok = strings.CutPrefix(line, "$ "); ok {
		return "", strings.TrimLeft(command, chars.Spaces), true
	}
	name, command, ok := strings.Cut(line, ">")
	if !ok {
		return "", line, false
	}
	name = strings.TrimSuffix(strings.TrimSuffix(name, "(subscribed mode)"), "(TX)")
	if i := strings.LastIndexByte(name, '['); i > 0 && strings.HasSuffix(name, "]") && isDigits(name[i+1:len(name)-1]) {
		name = name[:i]
	}
	address := strings.TrimPrefix(name, "redis ")
	colon := strings.LastIndexByte(address, ':')
	switch {
	case name == "" || name == "redis" || name == "not connected":
		name = ""
	case !isName(address):
		return "", line, false
	case colon > 0 && isDigits(address[colon+1:]) || address[0] == '/' && address != name:
		name = ""
	case address != name || command != "" && command[0] != ' ':
		return "", line, false
	}
	return name, strings.TrimLeft(strings.TrimPrefix(command, "\u00a0"), chars.Spaces), true
}

func isDigits(s string) bool { return chars.Only(s, chars.Digits) }

func isName(s string) bool {
	for i := range len(s) {
		if b := s[i]; !chars.IsLetter(b) && !chars.IsDigit(b) && b < 0x80 && strings.IndexByte(promptChars, b) < 0 {
			return false
		}
	}
	return s != "" && s[0] != '-' && !strings.HasSuffix(s, "-")
}

// command reads the step that source starts with, and moves past any further lines that it covers.
func (r *reader) command(source string, inShell bool) (step Step, ok bool) {
	args, end, ok := cutCommand(source)
	tail, rest, _ := strings.Cut(source[end:], "\n")
	r.rest = rest
	step = Step{Args: args, Text: strings.TrimRight(source[:end], chars.Spaces)}
	switch {
	case !ok:
		step.Text, step.Err = strings.TrimRight(tail, chars.Spaces), ErrQuotes
	case tail != "":
		step.Output, step.Inline = []string{strings.Trim(tail[len(arrow):], chars.Spaces)}, true
	}
	switch {
	case isRedisCLI(step.Text):
		return fromShell(step)
	case inShell || step.Inline && !isWord(args[0]):
		return Step{Kind: NotCommand, Text: strings.TrimRight(source[:end]+tail, chars.Spaces)}, true
	case step.Text == "":
		step.Kind = Listen
	case step.Text[0] == ':':
		step.Kind = Directive
	}
	return step, true
}

// isWord reports whether s could be the name of a command.
func isWord(s string) bool {
	for i := range len(s) {
		if !chars.IsLetter(s[i]) && s[i] != '_' && s[i] != '-' {
			return false
		}
	}
	return s != ""
}

// cutCommand splits source up to an arrow or a line break outside quotes.
func cutCommand(source string) (args []string, end int, ok bool) {
	for rest, span := source, 0; ; {
		rest = strings.TrimLeft(rest, " \t\r\v\f")
		if rest == "" || rest[0] == '\n' || len(args) > 0 && startsWithArrow(rest) {
			return args, len(source) - len(rest), true
		}
		arg, after, ok := CutArg(rest)
		if !ok {
			return nil, 0, false
		}
		if written := rest[:len(rest)-len(after)]; strings.Contains(written, "\n") {
			if span += strings.Count(written, "\n"); span > maxSpan || !maySpanLines(written) {
				return nil, 0, false
			}
		}
		args, rest = append(args, arg), after
	}
}

func startsWithArrow(s string) bool {
	s, ok := strings.CutPrefix(s, arrow+" ")
	s = strings.TrimLeft(s, " \t")
	return ok && s != "" && s[0] != '\n'
}

// maySpanLines tells a quoted script from a stray quote that another, lines later, happens to close.
func maySpanLines(written string) bool {
	for _, line := range strings.Split(written, "\n")[1:] {
		if conn, _, ok := cutPrompt(line); ok && conn == "" || isFence(line) {
			return false
		}
	}
	return isQuote(written[0])
}
