package filter

// Attributes are any text. Redis looks for a field in them without checking that they are JSON: it stops at the
// first one of that name, passes over other values by their brackets, and knows few escapes. So no JSON parser will do.

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// field is not ok if it is missing or malformed, or holds an object.
func field(attributes, name string) (v value, ok bool) {
	c := cursor{attributes}
	for more := name != "" && c.mark("{"); more && c.peek() == '"'; more = c.skipValue() && c.mark(",") {
		key, closed := c.quoted()
		switch {
		case !closed || !c.mark(":"):
			return v, false
		case key != name:
		case c.peek() == '[':
			v = value{kind: kindArray, text: c.rest}
			return v, c.array(func(value) {})
		default:
			return c.scalar()
		}
	}
	return v, false
}

// mark takes a punctuation mark, with the spaces around it.
func (c *cursor) mark(text string) bool {
	c.skipSpaces()
	found := c.take(text)
	c.skipSpaces()
	return found
}

func (c *cursor) skipValue() bool {
	switch c.peek() {
	case '"':
		_, closed := c.quoted()
		return closed
	case '{':
		return c.skipNested('{', '}')
	case '[':
		return c.skipNested('[', ']')
	}
	return c.digits(len(c.rest)) != "" || c.take("true") || c.take("false") || c.take("null")
}

func (c *cursor) skipNested(opener, closer byte) bool {
	for depth := 0; c.rest != ""; {
		switch c.rest[0] {
		case '"':
			c.quoted()
			continue
		case opener:
			depth++
		case closer:
			depth--
		}
		if c.rest = c.rest[1:]; depth == 0 {
			return true
		}
	}
	return false
}

// digits takes up to so many of the bytes that numbers are made of.
func (c *cursor) digits(most int) string {
	s, end := c.rest, 0
	for end < min(len(s), most) && (isDigit(s[end]) || s[end] == '.' || s[end] == '-' || s[end] == '+' || s[end] == 'e' || s[end] == 'E') {
		end++
	}
	c.rest = s[end:]
	return s[:end]
}

func (c *cursor) scalar() (v value, ok bool) {
	switch first := c.peek(); {
	case first == '"':
		text, closed := c.quoted()
		return value{kind: kindString, text: unescape(text)}, closed
	case isDigit(first) || first == '-' || first == '+':
		return decimal(c.digits(maxNumber))
	case c.take("true"):
		v.number = 1
	case c.take("null"):
		v.kind = kindNull
	case !c.take("false"):
		return v, false
	}
	next := c.peek()
	return v, c.rest == "" || chars.IsSpace(next) || next == ',' || next == ']' || next == '}'
}

// unescape knows \n, \r and \t. Any other backslash is dropped, even that of \u.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		b := text[i]
		if b == '\\' {
			i++
			b = text[i]
			if known := strings.IndexByte("nrt", b); known >= 0 {
				b = "\n\r\t"[known]
			}
		}
		plain = append(plain, b)
	}
	return string(plain)
}

// array visits the items of the array that comes next, and reports whether it is well formed. One inside it is given as empty.
func (c *cursor) array(visit func(value)) bool {
	for depth := 0; ; {
		item, ok := value{kind: kindList}, true
		opens := c.mark("[")
		if !opens {
			item, ok = c.scalar()
		}
		if depth == 1 {
			visit(item)
		}
		if opens {
			if depth++; c.peek() != ']' {
				continue
			}
		}
		for ok && c.mark("]") {
			if depth--; depth == 0 {
				return true
			}
		}
		if !ok || !c.mark(",") {
			return false
		}
	}
}
