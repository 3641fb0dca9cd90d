package session

// This file writes a transcript for people, in the syntax that a paste, a lesson
// and "kvplay check" read back. It writes in pieces and copies no entry's text
// whole, so that a server needs no memory for the result.
//
// The title and notices become comments, a shortened reply ends in "...", and what a
// connection received out of turn follows its bare prompt. Control characters and
// broken UTF-8 are written as \xNN.

import (
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// A Transcript is the part of a session that people read.
type Transcript struct {
	Title   string
	Entries iter.Seq[Entry] // may be gone through many times
}

// Text returns the transcript as plain text, under its title as a comment.
func (s *Session) Text() string { return s.export(Transcript.WriteText) }

// Markdown returns the transcript as a fenced block, under its title as a heading.
func (s *Session) Markdown() string { return s.export(Transcript.WriteMarkdown) }

func (s *Session) export(write func(Transcript, io.StringWriter)) string {
	var out strings.Builder
	write(Transcript{s.Title, slices.Values(s.Entries)}, &out)
	return out.String()
}

// WriteText writes what Session.Text returns. Like a bufio.Writer, out must keep its own errors.
func (t Transcript) WriteText(out io.StringWriter) {
	write := func(text string) { _, _ = out.WriteString(text) }
	if title := t.Heading(); title != "" {
		write("# " + title + "\n")
	}
	t.writeEntries(write)
}

// WriteMarkdown is WriteText for Session.Markdown.
func (t Transcript) WriteMarkdown(out io.StringWriter) {
	write := func(text string) { _, _ = out.WriteString(text) }
	if title := t.Heading(); title != "" {
		write("# ")
		for _, r := range title {
			if strings.ContainsRune("\\`*_[]<>&#!|~$", r) {
				write("\\")
			}
			write(string(r))
		}
		write("\n\n")
	}
	longest, run := 2, 0 // backticks in a row; the fence needs more
	t.writeEntries(func(text string) {
		for i := range len(text) {
			if run++; text[i] != '`' {
				run = 0
			}
			longest = max(longest, run)
		}
	})
	fence := func(after string) {
		for range longest + 1 {
			write("`")
		}
		write(after)
	}
	fence("redis\n")
	t.writeEntries(write)
	fence("\n")
}

// Heading returns the title as one printable line.
func (t Transcript) Heading() string {
	return Printable(strings.Join(strings.Fields(t.Title), " "))
}

// Column yields the entries for showing all connections in one column. Output
// that comes out of turn gets its connection's bare prompt, as an empty command.
func (t Transcript) Column(yield func(Entry) bool) {
	turn, asked := "", false // whose output the reader takes the next to be, if anyone's
	for e := range t.Entries {
		switch {
		case e.Kind == Comment || e.Kind == Notice:
			asked = false
		case e.Kind == Command:
			turn, asked = e.Conn, !strings.HasPrefix(e.Text, ":")
		case !asked || turn != e.Conn:
			if !yield(Entry{Kind: Command, Conn: e.Conn, Prompt: e.Conn[:min(len(e.Conn), pieceBytes)] + ">"}) {
				return
			}
			turn, asked = e.Conn, true
		}
		if !yield(e) {
			return
		}
	}
}

func (t Transcript) writeEntries(write func(string)) {
	for e := range t.Column {
		remark, midLine := e.Kind == Comment || e.Kind == Notice, false
		for piece := range PrintablePieces(e.Prompt, e.Text, "\n") {
			for line := range strings.Lines(piece) {
				if remark && !midLine && line[0] != '#' {
					write("# ")
				}
				write(line)
				midLine = !strings.HasSuffix(line, "\n")
			}
		}
		if e.Lines > 0 {
			write("...\n") // stands for any lines
		}
	}
}

const pieceBytes = 4096

// PrintablePieces yields what Printable makes of each text, a little at a time.
func PrintablePieces(texts ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, text := range texts {
			from := 0
			for i := range text {
				if i-from < pieceBytes || text[i-1:i+1] == "\r\n" {
					continue
				}
				if !yield(Printable(text[from:i])) {
					return
				}
				from = i
			}
			if !yield(Printable(text[from:])) {
				return
			}
		}
	}
}

// Printable writes broken UTF-8, and control characters other than tabs and
// line breaks, as \xNN, so that a stranger's text can't command a terminal.
func Printable(text string) string {
	var out []byte
	copied := 0
	for i := 0; i < len(text); {
		if ' ' <= text[i] && text[i] <= '~' {
			i++
			continue
		}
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
