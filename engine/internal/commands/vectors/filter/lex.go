package filter

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	symbols = "+-*%/!()<>=|&"
)

// spellings has each operator before any that it starts with.
var spellings = [...]struct {
	text string
	op   op
}{
	{"(", opOpen}, {")", opClose}, {"!=", opUnequal}, {"!", opNot}, {"not", opNot}, {"**", opPower}, {"*", opTimes}, {"/", opOver},
	{"%", opRemainder}, {"+", opPlus}, {"-", opMinus}, {">=", opAtLeast}, {">", opMore}, {"<=", opAtMost}, {"<", opLess},
	{"==", opEqual}, {"in", opIn}, {"and", opAnd}, {"&&", opAnd}, {"or", opOr}, {"||", opOr},
}

// A lexer stops at a fault with the rest that Redis quotes, which is often what follows the fault.
type lexer struct {
	cursor
	terms int // so far, with the items of lists
}

// term reads one. A minus sign belongs to a number only where a value is due.
func (l *lexer) term(valueIsDue bool) (t term, ok bool) {
	l.terms++
	first, after := l.peek(), cursor{l.rest[1:]}
	switch {
	case isDigit(first) || valueIsDue && first == '-' && isDigit(after.peek()), first == '"', first == '\'':
		t.value, ok = l.literal()
		return t, ok
	case first == '.':
		field := after.span(letters + chars.Digits + "_-")
		if field == "" && after.rest != "" {
			return t, false
		}
		l.cursor = after
		return term{op: opField, value: value{text: field}}, true
	case l.take("["):
		return l.list()
	}
	for _, s := range spellings {
		if l.take(s.text) {
			return term{op: s.op}, true
		}
	}
	return term{value: value{kind: kindNull}}, l.span(letters+symbols) == "null"
}

// literal reads a number, or a string. A backslash protects the next byte, but stays in the string.
func (l *lexer) literal() (v value, ok bool) {
	start := l.rest
	switch first := l.peek(); {
	case first == '"' || first == '\'':
		text, ok := l.quoted()
		return value{kind: kindString, text: text}, ok
	case !isDigit(first) && !l.take("-"):
		return v, false
	}
	l.span(chars.Digits + ".eE")
	text := start[:len(start)-len(l.rest)]
	if len(text) > maxNumber {
		l.rest = start[maxNumber:]
		return v, false
	}
	return decimal(text)
}

func (l *lexer) list() (t term, ok bool) {
	t.kind = kindList
	for l.skipSpaces(); !l.take("]"); l.skipSpaces() {
		item, ok := l.literal()
		if l.terms++; !ok || l.terms > maxTerms {
			return t, false
		}
		t.items = append(t.items, item)
		if l.skipSpaces(); !l.take(",") {
			return t, l.take("]")
		}
	}
	return t, true
}

// cursor is what is left of an expression, or of attributes.
type cursor struct{ rest string }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// peek returns 0 at the end.
func (c *cursor) peek() byte {
	if c.rest == "" {
		return 0
	}
	return c.rest[0]
}

func (c *cursor) take(prefix string) bool {
	found := c.peek() == prefix[0] && (len(prefix) == 1 || strings.HasPrefix(c.rest, prefix))
	if found {
		c.rest = c.rest[len(prefix):]
	}
	return found
}

func (c *cursor) skipSpaces() {
	for chars.IsSpace(c.peek()) {
		c.rest = c.rest[1:]
	}
}

// span takes as many of those bytes as there are.
func (c *cursor) span(bytes string) string {
	start := c.rest
	c.rest = strings.TrimLeft(start, bytes)
	return start[:len(start)-len(c.rest)]
}

// quoted takes a string that starts with its quote mark, and returns what is inside as it is written.
func (c *cursor) quoted() (text string, closed bool) {
	s := c.rest
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			c.rest = s[i+1:]
			return s[1:i], true
		}
	}
	c.rest = ""
	return "", false
}
