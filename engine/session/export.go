package session

// This file writes a transcript for people, in the syntax that a paste, a lesson
// and "kvplay check" read back.

import (
	"strings"
	"unicode/utf8"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// Text returns the transcript as plain text, under its title as a comment.
func (s *Session) Text() string {
	if title := s.Heading(); title != "" {
		return "# " + title + "\n" + s.transcript()
	}
	return s.transcript()
}

// Markdown returns the transcript as a fenced block, under its title as a heading.
func (s *Session) Markdown() string {
	var out strings.Builder
	if title := s.Heading(); title != "" {
		out.WriteString("# ")
		for _, r := range title {
			if strings.ContainsRune("\\`*_[]<>&#!|~$", r) {
				out.WriteByte('\\')
			}
			out.WriteRune(r)
		}
		out.WriteString("\n\n")
	}
	body := s.transcript()
	longest, run := 2, 0 // backticks in a row; the fence needs more
	for i := range len(body) {
		if run++; body[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return out.String() + fence + "redis\n" + body + fence + "\n"
}

// Heading returns the title as one printable line.
func (s *Session) Heading() string {
	return Printable(strings.Join(strings.Fields(s.Title), " "))
}

// Column returns the entries for showing all connections in one column. Output
// that comes out of turn gets its connection's bare prompt, as an empty command.
func (s *Session) Column() []Entry {
	column := make([]Entry, 0, len(s.Entries))
	turn, asked := "", false // whose output the reader takes the next to be, if anyone's
	for _, e := range s.Entries {
		switch {
		case e.Kind == Comment || e.Kind == Notice:
			asked = false
		case e.Kind == Command:
			turn, asked = e.Conn, !strings.HasPrefix(e.Text, ":")
		case !asked || turn != e.Conn:
			column = append(column, Entry{Kind: Command, Conn: e.Conn, Prompt: e.Conn + ">"})
			turn, asked = e.Conn, true
		}
		column = append(column, e)
	}
	return column
}

func (s *Session) transcript() string {
	var out strings.Builder
	for _, e := range s.Column() {
		for _, line := range strings.Split(Printable(e.Prompt+e.Text), "\n") {
			if (e.Kind == Comment || e.Kind == Notice) && !strings.HasPrefix(line, "#") {
				out.WriteString("# ")
			}
			out.WriteString(line + "\n")
		}
		if e.Lines > 0 {
			out.WriteString("...\n") // stands for any lines
		}
	}
	return out.String()
}

// Printable writes broken UTF-8, and control characters other than tabs and
// line breaks, as \xNN, so that a stranger's text can't command a terminal.
func Printable(text string) string {
	var out []byte
	copied := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r < ' ' && r != '\t' && r != '\n' || r >= 0x7f && r < 0xa0 || r == utf8.RuneError && size == 1 {
			out = append(out, text[copied:i]...)
			if !strings.HasPrefix(text[i:], "\r\n") { // as in INFO, where it is just a line break
				for _, b := range []byte(text[i : i+size]) {
					out = chars.AppendHex(out, `\x`, b)
				}
			}
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	return string(append(out, text[copied:]...))
}
