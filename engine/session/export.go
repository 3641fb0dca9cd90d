package session

// This file writes a transcript for people, in the syntax that a paste, a lesson
// and "kvplay check" read back.

import (
	"strings"
	"unicode/utf8"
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

func (s *Session) transcript() string {
	var out strings.Builder
	line := func(text string) {
		out.WriteString(Printable(text))
		out.WriteByte('\n')
	}
	var asking *Entry // whose connection the next output is taken to be for
	for i := range s.Entries {
		e := &s.Entries[i]
		switch e.Kind {
		case Command:
			line(e.Prompt + e.Text)
			if asking = e; strings.HasPrefix(e.Text, ":") {
				asking = nil
			}
		case Comment, Notice:
			for _, text := range strings.Split(e.Text, "\n") {
				if !strings.HasPrefix(text, "#") {
					text = "# " + text
				}
				line(text)
			}
			asking = nil
		default:
			if asking == nil || asking.Conn != e.Conn {
				line(e.Conn + ">")
				asking = e
			}
			if line(e.Text); e.Lines > 0 {
				line("...") // stands for any lines
			}
		}
	}
	return out.String()
}

// Printable writes broken UTF-8, and control characters other than tabs and
// line breaks, as \xNN, so that a stranger's text can't command a terminal.
func Printable(text string) string {
	const digits = "0123456789abcdef"
	var out []byte
	copied := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r < ' ' && r != '\t' && r != '\n' || r >= 0x7f && r < 0xa0 || r == utf8.RuneError && size == 1 {
			out = append(out, text[copied:i]...)
			if !strings.HasPrefix(text[i:], "\r\n") { // as in INFO, where it is just a line break
				for _, b := range []byte(text[i : i+size]) {
					out = append(out, '\\', 'x', digits[b>>4], digits[b&15])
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
