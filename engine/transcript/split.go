// Package transcript speaks redis-cli's text: it splits a typed line into
// arguments, lays out a reply, reads a pasted session into steps, and compares
// a reply with the output that a transcript expects.
package transcript

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/word"
)

// ErrQuotes is what redis-cli says of a line with a quote that is left open,
// or closed in the middle of a word.
var ErrQuotes = errors.New("Invalid argument(s)")

const (
	controls = "\n\r\t\a\b"
	letters  = "nrtab" // the escape of each of the controls
)

// Split cuts a line into arguments as redis-cli does.
func Split(line string) ([]string, error) {
	var args []string
	for {
		if line = chars.TrimStart(line); line == "" {
			return args, nil
		}
		arg, rest, ok := CutArg(line)
		if !ok {
			return nil, ErrQuotes
		}
		args, line = append(args, arg), rest
	}
}

// CutArg reads the argument that s starts with. A quote may open anywhere in
// a word, but must close at its end.
func CutArg(s string) (arg, rest string, ok bool) {
	i := wordLength(s)
	if i == len(s) {
		return s, "", true
	}
	quote := s[i]
	if !isQuote(quote) {
		return s[:i], s[i:], true
	}
	text := []byte(s[:i])
	for s = s[i+1:]; s != ""; {
		if s[0] == quote {
			return string(text), s[1:], len(s) == 1 || chars.IsSpace(s[1])
		}
		b, width := unescape(s, quote)
		text, s = append(text, b), s[width:]
	}
	return "", "", false
}

// wordLength measures s up to a quote or a space. A vertical tab or form feed is skipped before a word, yet does not end one.
func wordLength(s string) int {
	for i := range len(s) {
		if b := s[i]; b <= '\'' && (isQuote(b) || b == ' ' || b == '\t' || b == '\n' || b == '\r') {
			return i
		}
	}
	return len(s)
}

func isQuote(b byte) bool { return b == '"' || b == '\'' }

// unescape reads one byte of quoted text.
func unescape(s string, quote byte) (b byte, width int) {
	if s[0] != '\\' || len(s) == 1 || quote == '\'' && s[1] != quote {
		return s[0], 1
	}
	if s[1] == 'x' && len(s) >= 4 {
		if n, err := strconv.ParseUint(s[2:4], 16, 8); err == nil {
			return byte(n), 4
		}
	}
	if i := strings.IndexByte(letters, s[1]); i >= 0 {
		return controls[i], 2
	}
	return s[1], 2
}

// Quote writes an argument so that Split and Read give it back, with quotes only where it needs them.
func Quote(arg string) string {
	isBare := arg != "" && !isSpecial(arg) && wordLength(arg) == len(arg)
	if isBare && word.IsPlain(arg) {
		return arg
	}
	quoted := appendQuoted(nil, arg, true)
	if isBare && len(quoted) == len(arg)+2 {
		return arg
	}
	return string(quoted)
}

// QuoteStart is Quote for a name in a sentence: past limit bytes, it ends in an ellipsis.
func QuoteStart(arg string, limit int) string {
	if len(arg) > limit {
		return Quote(arg[:chars.RuneStart(arg, limit)]) + "…"
	}
	return Quote(arg)
}

// Join is the inverse of Split.
func Join(args []string) string {
	words := make([]string, 0, usualArgs)
	for _, arg := range args {
		words = append(words, Quote(arg))
	}
	return strings.Join(words, " ")
}

// appendQuoted writes s as redis-cli shows a string, or with its printable UTF-8 left as it is.
func appendQuoted(dst []byte, s string, keepUTF8 bool) []byte {
	dst = append(dst, '"')
	if word.IsPlain(s) {
		return append(append(dst, s...), '"')
	}
	for i := 0; i < len(s); i++ {
		b := s[i]
		if keepUTF8 && b >= utf8.RuneSelf {
			if r, width := utf8.DecodeRuneInString(s[i:]); width > 1 && strconv.IsPrint(r) {
				dst = append(dst, s[i:i+width]...)
				i += width - 1
				continue
			}
		}
		switch {
		case b == '"' || b == '\\':
			dst = append(dst, '\\', b)
		case ' ' <= b && b <= '~':
			dst = append(dst, b)
		case strings.IndexByte(controls, b) >= 0:
			dst = append(dst, '\\', letters[strings.IndexByte(controls, b)])
		default:
			dst = chars.AppendHex(dst, `\x`, b)
		}
	}
	return append(dst, '"')
}

// names returns a command's name, and that name followed by its first argument, in lower case.
func names(args []string) (name, withSub string) {
	if len(args) > 0 {
		name = chars.Lower(args[0])
	}
	if len(args) > 1 {
		withSub = name + " " + chars.Lower(args[1])
	}
	return name, withSub
}
