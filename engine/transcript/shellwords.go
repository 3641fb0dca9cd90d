//go:build !core || classic

package transcript

// A shell line is cut into programs and their words by bash's rules, with the expansions of shellexpand.go.
// What only the author's shell could know, such as a file or a variable from outside, is noted as unknown.

import (
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// process is one program of a shell line.
type process struct {
	words   []string
	after   string // the operator before it: "", ";", "&", "&&", "||" or "|"
	stdout  string // the file that takes its output, or ""
	appends bool   // to that file
	stdin   string
	fed     bool   // stdin is known
	unknown string // the first thing in it that can't be worked out

	captures []*process // the calls of redis-cli in its $(…), which run before it
	into     string     // the variable that takes its output, or with no words, stdin
	fills    bool       // its words have gaps for Variables.Fill
}

// shellLine is a line with those that continue it.
type shellLine struct {
	processes []*process
	end       int    // of its text; while it is being read, how far that is from the end of the source
	output    string // after "->", or ""
	rest      string // from the next line on
}

type lexer struct {
	rest string
	*process
	line  *shellLine
	scope *scope
	depth int // of loops and $(…)
}

const operators = "|&;<>()"

// cutShellLine reads the line that source starts with.
func cutShellLine(source string, scope *scope) (line shellLine) {
	l := lexer{rest: source, line: &line, scope: scope}
	if l.list(); line.output == "" {
		line.end = len(l.rest)
	}
	line.end, line.rest = len(source)-line.end, strings.TrimPrefix(l.rest, "\n")
	return line
}

// begin starts the next process.
func (l *lexer) begin(after string) {
	l.assign()
	l.process = &process{after: after}
	l.line.processes = append(l.line.processes, l.process)
}

// list reads processes up to the end of the line, or of the loop that it is in.
func (l *lexer) list() {
	var document func() // a here-document starts on the next line
	l.begin("")
	for l.skipSpace(); l.rest != "" && l.rest[0] != '\n'; l.skipSpace() {
		if len(l.words) == 0 && l.depth > 0 && l.isAt("done") {
			break
		}
		if len(l.words) == 0 && l.isAt("for") && l.loop() {
			continue
		}
		if l.rest[0] == '#' || strings.HasPrefix(l.rest, arrow+" ") {
			tail, _, _ := strings.Cut(l.rest, "\n")
			if output, ok := strings.CutPrefix(tail, arrow); ok && document == nil && l.depth == 0 {
				l.line.output, l.line.end = chars.Trim(output), len(l.rest)
			}
			l.rest = l.rest[len(tail):]
			continue
		}
		descriptor := ""
		if len(l.rest) > 1 && chars.IsDigit(l.rest[0]) && (l.rest[1] == '>' || l.rest[1] == '<') {
			descriptor, l.rest = l.rest[:1], l.rest[1:]
		}
		switch operator := l.operator(); operator {
		case "":
			_, _, assigns := cutAssignment(l.rest)
			words, _ := l.fields(len(l.words) > 0 && l.words[0] != "export" || !assigns)
			l.words = append(l.words, words...)
		case ">", ">>", "&>", "&>>", ">&":
			if file, _ := l.word(); file == "" {
				l.refuse(operator)
			} else if descriptor != "2" && (operator != ">&" || !isDigits(file)) {
				l.stdout, l.appends = file, strings.HasSuffix(operator, ">>")
			}
		case "<<<":
			l.stdin, _ = l.word()
			l.stdin, l.fed = l.stdin+"\n", true
		case "<<", "<<-":
			reader := l.process
			end, quoted := l.word()
			document = func() { l.hereDocument(reader, end, quoted) }
		case "<", "(", ")":
			l.refuse(operator)
		default:
			l.begin(operator)
			if l.skipSpace(); operator != ";" && operator != "&" && document == nil && len(l.rest) > 1 {
				l.rest = strings.TrimPrefix(l.rest, "\n")
			}
		}
	}
	if document != nil {
		document()
	}
	l.assign()
}

func (p *process) refuse(what string) {
	if p.unknown == "" {
		p.unknown = what
	}
}

func (l *lexer) skipSpace() {
	for l.rest = strings.TrimLeft(l.rest, " \t\r"); l.skipContinuation(); {
		l.rest = strings.TrimLeft(l.rest, " \t\r")
	}
}

// skipContinuation passes a backslash at the end of a line, and the "> " that a terminal shows on the next.
func (l *lexer) skipContinuation() bool {
	after, ok := strings.CutPrefix(l.rest, "\\\n")
	if ok = ok && after != ""; ok {
		if l.rest = after; !strings.HasPrefix(after, "> /") {
			l.rest = strings.TrimPrefix(after, "> ")
		}
	}
	return ok
}

func (l *lexer) operator() string {
	for _, operator := range []string{"<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "&&", "||", "|", "&", ";", "<", ">", "(", ")"} {
		if after, ok := strings.CutPrefix(l.rest, operator); ok {
			l.rest = after
			return operator
		}
	}
	return ""
}

// word reads one word, where no expansion can make several.
func (l *lexer) word() (text string, quoted bool) {
	words, quoted := l.fields(false)
	return strings.Join(words, " "), quoted
}

// fields reads one word, and returns what it expands to. A pattern such as user:* stays as it is, as when no file matches it.
func (l *lexer) fields(splits bool) (words []string, quoted bool) {
	l.skipSpace()
	var word []byte
	starts := []string{""} // what goes before it, for each number in braces so far
	join := func(endings ...string) {
		starts, word = l.product(starts, string(word), endings), nil
	}
	end := func() {
		if len(word) > 0 || quoted || starts[0] != "" {
			join("")
			words, starts = append(words, starts...), []string{""}
		}
	}
	braces := "" // the unquoted "{" and "," so far
	for l.rest != "" && strings.IndexByte(" \t\r\n"+operators, l.rest[0]) < 0 {
		if l.skipContinuation() {
			continue
		}
		if value, ok := l.expansion(splits); ok {
			for i := range len(value) {
				if splits && chars.IsSpace(value[i]) {
					end()
				} else {
					word = append(word, value[i])
				}
			}
			continue
		}
		if numbers, ok := l.braces(splits); ok {
			join(numbers...)
			continue
		}
		b := l.rest[0]
		switch l.rest = l.rest[1:]; {
		case b == '\\' && l.rest != "" && l.rest[0] != '\n':
			word, l.rest, quoted = append(word, l.rest[0]), l.rest[1:], true
		case isQuote(b):
			word, quoted = l.quoted(word, b, false), true
		case b == '$' && strings.HasPrefix(l.rest, "'"):
			l.rest = l.rest[1:]
			word, quoted = l.quoted(word, '\'', true), true
		default:
			switch {
			case b == '~' && len(word) == 0 && !quoted && strings.IndexByte(" /\n\x00", chars.At(l.rest, 0)) >= 0:
				l.refuse("~")
			case b == '{':
				braces = "{"
			case braces == "{" && (b == ',' || b == '.' && chars.At(l.rest, 0) == '.'):
				braces = "{,"
			case b == '}' && braces == "{,":
				l.refuse("{a,b}")
			case b == '}':
				braces = ""
			}
			word = append(word, b)
		}
	}
	end()
	return words, quoted
}

// quoted reads up to a closing quote. With escapes, it is $'…'.
func (l *lexer) quoted(word []byte, quote byte, escapes bool) []byte {
	for start, lines := l.rest, 0; ; {
		if l.rest == "" || l.rest[0] == '\n' && (lines > maxSpan || isFence(l.rest[1:]) || strings.HasPrefix(l.rest, "\n$ ")) {
			line, _, _ := strings.Cut(start, "\n")
			l.rest = start[len(line):]
			l.refuse("an open " + string(quote))
			return word
		}
		if quote == '"' {
			if value, ok := l.expansion(false); ok {
				word = append(word, value...)
				continue
			}
		}
		b, next := l.rest[0], chars.At(l.rest, 1)
		switch l.rest = l.rest[1:]; {
		case b == quote:
			return word
		case b == '\n':
			lines++
		case b == '\\' && escapes:
			b = l.escape()
		case quote == '\'':
		case b == '\\' && next == '\n':
			l.rest = l.rest[1:]
			continue
		case b == '\\' && strings.IndexByte("$`\"\\", next) >= 0:
			b, l.rest = next, l.rest[1:]
		}
		word = append(word, b)
	}
}

// escape reads what follows a backslash in $'…'.
func (l *lexer) escape() byte {
	next := chars.At(l.rest, 0)
	if i := strings.IndexByte(letters+`\'"`, next); i >= 0 {
		l.rest = l.rest[1:]
		return (controls + `\'"`)[i]
	}
	if next == 'x' && len(l.rest) > 2 {
		if n, err := strconv.ParseUint(l.rest[1:3], 16, 8); err == nil && n > 0 {
			l.rest = l.rest[3:]
			return byte(n)
		}
	}
	l.refuse(`$'\…'`)
	return '\\'
}

// hereDocument reads the lines up to end, as the input of a process.
func (l *lexer) hereDocument(p *process, end string, quoted bool) {
	var input []byte
	for rest, lines := l.rest, 0; rest != "" && lines < maxSpan; lines++ {
		line, _, _ := strings.Cut(rest[1:], "\n")
		rest = rest[1+len(line):]
		if line = strings.TrimPrefix(line, "> "); chars.Trim(line) == end {
			l.rest, p.stdin, p.fed = rest, string(input), true
			return
		}
		if isFence(line) || callsCLI(line) {
			break
		}
		if !quoted {
			line = l.expandAll(p, line)
		}
		input = append(append(input, line...), '\n')
	}
	p.refuse("<<")
}
