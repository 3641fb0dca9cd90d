package syntax

import (
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/num"
)

// The kinds of token that carry a value. A keyword or an operator is its own kind.
const (
	tokenName   = "<name>"
	tokenNumber = "<number>"
	tokenString = "<string>"
	tokenEnd    = "<eof>"
)

type token struct {
	kind  string
	text  string // as an error message quotes it
	value string // of a string, without its quotes
}

type lexer struct {
	rest string
	line int
}

// Error is a mistake in the source, worded as Lua 5.1 words it.
type Error struct {
	Line    int
	Message string
}

func (l *lexer) failNear(message, text string) {
	panic(&Error{l.line, message + " near '" + chars.CString(text) + "'"})
}

func isWord(c byte) bool    { return chars.IsLetter(c) || c == '_' || chars.IsDigit(c) }
func isNewline(c byte) bool { return c == '\n' || c == '\r' }

func isKeyword(word string) bool {
	switch word {
	case "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in",
		"local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while":
		return true
	}
	return false
}

// peek returns a byte ahead, or 0 past the end.
func (l *lexer) peek(i int) byte { return chars.At(l.rest, i) }

func (l *lexer) take(n int) string {
	taken := l.rest[:n]
	l.rest = l.rest[n:]
	return taken
}

// span returns the position of the first byte from i on that is not accepted.
func (l *lexer) span(i int, accept func(byte) bool) int {
	for i < len(l.rest) && accept(l.rest[i]) {
		i++
	}
	return i
}

// newline takes one line break of any convention.
func (l *lexer) newline() {
	if first := l.take(1)[0]; isNewline(l.peek(0)) && l.peek(0) != first {
		l.take(1)
	}
	l.line++
}

func (l *lexer) scan() token {
	l.skipBlanks()
	switch c := l.peek(0); {
	case l.rest == "":
		return token{kind: tokenEnd, text: tokenEnd}
	case chars.IsDigit(c) || c == '.' && chars.IsDigit(l.peek(1)):
		return l.number()
	case isWord(c):
		word := l.take(l.span(0, isWord))
		if isKeyword(word) {
			return token{kind: word, text: word}
		}
		return token{kind: tokenName, text: word}
	case c == '"' || c == '\'':
		return l.quoted()
	case c == '[' && (l.peek(1) == '[' || l.peek(1) == '='):
		level, ok := l.longBracket()
		if !ok {
			l.failNear("invalid long string delimiter", l.take(level+1))
		}
		value, equals := l.long(level, "string"), strings.Repeat("=", level)
		return token{kind: tokenString, text: "[" + equals + "[" + value + "]" + equals + "]", value: value}
	case c < ' ' || c == 0x7f:
		return token{kind: l.take(1), text: "char(" + num.Format(int(c)) + ")"}
	}
	return l.operator()
}

func (l *lexer) operator() token {
	length := 1
	for _, long := range [...]string{"...", "..", "==", "~=", "<=", ">="} {
		if strings.HasPrefix(l.rest, long) {
			length = len(long)
			break
		}
	}
	text := l.take(length)
	return token{kind: text, text: text}
}

func (l *lexer) skipBlanks() {
	for {
		switch c := l.peek(0); {
		case isNewline(c):
			l.newline()
		case c == ' ' || '\t' <= c && c <= '\f':
			l.take(1)
		case c == '-' && l.peek(1) == '-':
			l.take(2)
			if level, ok := l.longBracket(); ok {
				l.long(level, "comment")
			} else {
				l.take(l.span(0, func(c byte) bool { return !isNewline(c) }))
			}
		default:
			return
		}
	}
}

func (l *lexer) number() token {
	end := l.span(0, func(c byte) bool { return chars.IsDigit(c) || c == '.' })
	if l.peek(end)|0x20 == 'e' && (l.peek(end+1) == '+' || l.peek(end+1) == '-') {
		end += 2
	}
	text := l.take(l.span(end, isWord))
	n, rest, _ := num.LeadingFloat(text)
	if rest != "" {
		l.failNear("malformed number", text)
	}
	return token{kind: tokenNumber, text: text, value: strconv.FormatFloat(n, 'e', -1, 64)}
}

// longBracket reports whether [[ or [==[ comes next, and how many equals signs it has.
func (l *lexer) longBracket() (level int, ok bool) {
	level = l.span(1, func(c byte) bool { return c == '=' }) - 1
	return level, l.peek(0) == '[' && l.peek(level+1) == '['
}

func (l *lexer) long(level int, what string) string {
	if l.take(level + 2); isNewline(l.peek(0)) {
		l.newline()
	}
	var value []byte
	for closing := "]" + strings.Repeat("=", level) + "]"; !strings.HasPrefix(l.rest, closing); {
		switch {
		case l.rest == "":
			l.failNear("unfinished long "+what, tokenEnd)
		case isNewline(l.rest[0]):
			l.newline()
			value = append(value, '\n')
		default:
			value = append(value, l.take(1)...)
		}
	}
	l.take(level + 2)
	return string(value)
}

func (l *lexer) quoted() token {
	text := []byte(l.take(1))
	for {
		switch c := l.peek(0); {
		case l.rest == "" || l.rest == `\`:
			l.failNear("unfinished string", tokenEnd)
		case isNewline(c):
			l.failNear("unfinished string", string(text))
		case c == '\\':
			text = append(text, l.escape(text))
		default:
			if text = append(text, l.take(1)...); c == text[0] {
				whole := string(text)
				return token{kind: tokenString, text: whole, value: whole[1 : len(whole)-1]}
			}
		}
	}
}

func (l *lexer) escape(before []byte) byte {
	l.take(1)
	switch c := l.peek(0); {
	case isNewline(c):
		l.newline()
		return '\n'
	case chars.IsDigit(c):
		code, err := strconv.ParseUint(l.take(min(l.span(0, chars.IsDigit), 3)), 10, 8)
		if err != nil {
			l.failNear("escape sequence too large", string(before))
		}
		return byte(code)
	}
	c := l.take(1)[0]
	if i := strings.IndexByte("abfnrtv", c); i >= 0 {
		return "\a\b\f\n\r\t\v"[i]
	}
	return c
}
