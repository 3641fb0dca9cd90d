package transcript

// A text is read line by line, and each line gets a role. What a line with no
// prompt is depends on the whole text, so a first pass learns the text's form.
// Among prompts it is an output, unless no output can stand there. With no
// prompts it is a command, unless the text is prose or a shell script.

import (
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// Reader reads a paste or a lesson as its author meant it.
type Reader struct {
	// Lookup reports whether Redis has a command, and whether it takes that many arguments.
	// With none, nothing is guessed: a command has no comment, and all under a prompt is output.
	Lookup func(args []string) (known, fits bool)
	// Typed is for a line that someone has typed. Its command is sent as redis-cli would send it.
	Typed bool
	// Variables are those that earlier texts have set.
	Variables Variables
}

// Read turns a transcript into steps, guessing nothing.
func Read(text string) []Step { return Reader{}.Read(text).Steps }

// ReadPrompted is Read, and also reports whether the text has prompts.
func ReadPrompted(text string) (steps []Step, prompted bool) {
	reading := Reader{}.Read(text)
	return reading.Steps, reading.Prompted
}

// Read turns a text into steps. Whatever could be a command is in one of them.
func (options Reader) Read(text string) Reading {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	oneLine := !strings.Contains(chars.Trim(text), "\n")
	options.Typed = options.Typed && oneLine
	r := reader{Reader: options, oneLine: oneLine}
	r.Steps = make([]Step, 0, min(strings.Count(text, "\n")+1, stepsAhead))
	if r.read(text); r.seen != (form{}) && !oneLine && r.Needs == 0 {
		r = reader{Reader: options, Reading: Reading{Steps: r.Steps[:0]}, form: r.seen}
		r.read(text)
	}
	r.Prompted = r.seen.prompts
	return r.Reading
}

// stepsAhead is the most steps that get room before they are read. A step is large, and growing their list takes long.
const stepsAhead = 1 << 14

// form is what a text has in it.
type form struct {
	prompts    bool
	ownPrompts bool // some that name no connection
	shell      bool // a call of redis-cli
	prose      bool
}

type reader struct {
	Reader
	Reading
	form, seen form // by the pass before, and so far by this one
	oneLine    bool

	rest      string
	open      int    // the step that takes output, from 1, or 0
	indent    string // of that step
	inProse   bool   // prose has followed the last output
	inCLI     bool   // a shell line has started redis-cli, whose prompt the text does not show
	opened    string // the server that it was given
	scope     scope  // of its shell lines
	folder    string // that they are in: "", or a port and a slash
	sentences int
	repeated  int
	servers   []string
	selected  []string // the connections whose last prompt showed a database other than 0
}

func (r *reader) guesses() bool { return r.Lookup != nil && !r.Typed }

func (r *reader) read(text string) {
	isSurvey := r.form == form{} && !r.oneLine // after one of redis-cli's own prompts, nothing that it could see matters
	for r.rest = text; r.rest != "" && r.Needs == 0 && (!isSurvey || !r.seen.ownPrompts); {
		source := r.rest
		var line string
		line, r.rest, _ = strings.Cut(source, "\n")
		r.Roles = append(r.Roles, BlankLine)
		r.take(line, source)
	}
	r.closeOutput()
	if r.form.prose && !r.form.prompts {
		r.Steps = append(r.Steps, Step{Kind: Prose, Line: len(r.Roles) + 1, EndLine: len(r.Roles) + 1})
	}
}

// take handles a line. The text from its start onwards is in source.
func (r *reader) take(line, source string) {
	left := chars.TrimStart(line)
	body := chars.TrimEnd(left)
	p, command, hasPrompt := cutPrompt(left)
	switch {
	case isFence(body) || r.guesses() && isTag(body):
		r.closeOutput()
	case r.inClusterReport(body):
		r.aside(body, body)
	case r.isComment(body):
		r.add(Step{Kind: Comment, Text: body})
	case hasPrompt && r.Lookup != nil && r.isComment(command) && !p.shell:
		r.add(Step{Kind: Comment, Text: chars.TrimEnd(command)})
	case hasPrompt || (r.isCall(body) || r.isScript(source)) && !r.inListing() || r.isCommand(body):
		r.step(p, source[len(line)-len(command):], hasPrompt)
		r.indent = line[:len(line)-len(left)]
	case r.form.shell && !r.form.prompts && !r.form.prose && body != "" && !isReply(body) && !isChatter(body) && (r.open == 0 || !r.inReport(body)):
		r.add(Step{Kind: NotCommand, Text: "$ " + body})
	default:
		r.aside(chars.TrimEnd(strings.TrimPrefix(line, r.indent)), body)
	}
}

func (r *reader) isComment(line string) bool {
	switch {
	case !strings.HasPrefix(line, "#"):
		return r.guesses() && (strings.HasPrefix(line, "//") || strings.HasPrefix(line, "-- ")) && !r.inProse
	case r.open > 0 && isSection(line) && r.inReport(line):
		return false
	}
	// Once prose has begun, a line such as "#include" belongs to some other code.
	return !r.inProse || strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
}

// inReport reports whether a line can be part of the open step's reply, if that is a report such as INFO's.
func (r *reader) inReport(line string) bool {
	return isReport(r.Steps[r.open-1].Args) && (isSection(line) || strings.Contains(firstWord(line), ":"))
}

// isCall is callsCLI, but for a sentence that starts with the program's name.
func (r *reader) isCall(line string) bool {
	_, rest, _ := strings.Cut(line, " ")
	return callsCLI(line) && (!r.guesses() || r.knows(rest) || strings.Contains(rest, "-") || !IsSentence(line) && chars.At(rest, 0) < 0x80)
}

// inListing reports whether lines are what another program prints, such as a script or a usage text.
func (r *reader) inListing() bool {
	return r.open > 0 && r.Steps[r.open-1].Kind == NotCommand && (r.form.prompts || isHelp(&r.Steps[r.open-1]))
}

// isCommand decides whether a line with no prompt is run.
func (r *reader) isCommand(line string) bool {
	if line == "" || !r.guesses() {
		return line != "" && !r.form.prompts
	}
	if IsSentence(line) && r.Rate(line) == Unlikely && !r.fits(line) {
		r.sentences++
		r.seen.prose = r.sentences >= minSentences
	}
	switch {
	case r.form.prompts:
		return (r.open == 0 || !r.form.ownPrompts || r.inCLI) && (r.Rate(line) == Likely || isDirective(line) || r.inCLI && line == "exit")
	case len(r.Steps) > 0 && (isReply(line) || isChatter(line)) || r.open > 0 && r.inReport(line):
		return false
	case r.form.prose:
		return r.Rate(line) == Likely || isDirective(line) || r.isMistyped(line)
	case r.form.shell && !r.inCLI:
		return r.Rate(line) == Likely && !IsShellWord(line) || isDirective(line)
	}
	return true
}

func (r *reader) fits(line string) bool {
	_, fits := r.Lookup(strings.Fields(line))
	return fits
}

func isDirective(line string) bool { return line[0] == ':' && isWord(firstWord(line[1:])) }

// step reads the command that source starts with, and moves past any further lines that it covers.
func (r *reader) step(p prompt, source string, hasPrompt bool) {
	var step Step
	if line, _, _ := strings.Cut(source, "\n"); r.isForShell(p, line) || r.isScript(source) {
		step, r.rest = r.shell(source)
		sets := step.Kind == Idle && step.Calls()[0].Into != ""
		r.inCLI, r.opened = step.Kind == Idle && !sets, step.Server
		r.seen.shell = r.seen.shell || step.Kind != NotCommand && !sets
	} else {
		step, r.rest = r.command(source)
		r.inCLI = r.inCLI && step.Kind != Exit && !hasPrompt
		if step.Server = p.server; r.inCLI {
			step.Server = r.opened
		}
		r.visit(&step, p.server)
		r.choose(&step, p)
	}
	if step.Conn = p.conn; r.Lookup != nil && slices.Contains(mainNames, p.conn) {
		step.Conn, step.Main = "", true
	}
	if hasPrompt && step.Kind != NotCommand && (step.Kind != Idle || !p.shell) {
		r.seen.prompts, r.seen.ownPrompts = true, r.seen.ownPrompts || p.conn == ""
	}
	r.add(step)
	if !step.Inline && (r.form.prompts || r.guesses()) {
		r.open = len(r.Steps)
	}
}

// isForShell reports whether a line is a shell's. Some authors write "$ " for redis-cli's prompt.
func (r *reader) isForShell(p prompt, line string) bool {
	return p.shell && (r.Rate(line) != Likely || IsShellWord(line)) || callsCLI(line) || r.guesses() && strings.HasPrefix(line, "redis-")
}

// visit notes a step that is the first to name a server other than the first.
func (r *reader) visit(step *Step, server string) {
	const enough = 16
	if server != "" && len(r.servers) < enough && !slices.Contains(r.servers, server) {
		if r.servers = append(r.servers, server); len(r.servers) > 1 {
			step.note(OneServer)
		}
	}
}

// choose gives a command the database of its prompt. One that shows none means 0 only after one that did.
func (r *reader) choose(step *Step, p prompt) {
	const enough = 256
	if step.Kind != Command || p.db == "" {
		return
	}
	i := slices.Index(r.selected, p.conn)
	if p.db != "0" || i >= 0 {
		step.DB = p.db
	}
	if p.db == "0" && i >= 0 {
		r.selected = slices.Delete(r.selected, i, i+1)
	} else if p.db != "0" && i < 0 && len(r.selected) < enough {
		r.selected = append(r.selected, p.conn)
	}
}

// add takes a step that starts on the current line.
func (r *reader) add(step Step) {
	r.closeOutput()
	role := CommandLine
	switch {
	case step.Kind == Comment:
		role = CommentLine
	case step.Kind == NotCommand || step.Err != nil:
		role = SkippedLine
	}
	r.inProse = r.inProse && role == CommentLine
	step.Line = len(r.Roles)
	r.Roles[step.Line-1] = role
	for range strings.Count(step.Text, "\n") {
		r.Roles = append(r.Roles, role)
	}
	step.EndLine = len(r.Roles)
	r.Steps = append(r.Steps, step)
}

// aside takes a line that is not run: a part of the open step's Output, or prose. If it could be a command, a step says so.
func (r *reader) aside(line, body string) {
	n, role, named := len(r.Roles), ProseLine, r.guesses() && (r.Rate(body) > Unlikely || r.isCall(body))
	if r.open > 0 {
		role, named = r.output(&r.Steps[r.open-1], line, body, named)
	} else if r.form.prompts && len(r.Steps) == 0 && r.guesses() {
		named = named || r.isMistyped(body) && body != chars.Upper(body)
	}
	switch {
	case named:
		r.Steps = append(r.Steps, Step{Kind: Unprompted, Text: body, Line: n, EndLine: n})
		r.Roles[n-1] = SkippedLine
	case body != "":
		r.Roles[n-1] = role
	}
}
