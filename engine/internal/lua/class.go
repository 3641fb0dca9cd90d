package lua

// The pieces of a pattern that stand for one byte, such as %d and [a-z].

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// class returns the piece of pattern at p that stands for one byte.
func (m *matcher) class(p int) string {
	switch m.pattern[p] {
	case '%':
		if p+1 == len(m.pattern) {
			m.vm.Fail("malformed pattern (ends with '%')")
		}
		return m.pattern[p : p+2]
	case '[':
		first := p + 1
		if chars.At(m.pattern, first) == '^' {
			first++
		}
		for i := first; i < len(m.pattern); i++ {
			if m.pattern[i] == '%' {
				i++
			} else if m.pattern[i] == ']' && i > first {
				m.vm.Work((i - p) / 16)
				return m.pattern[p : i+1]
			}
		}
		m.vm.Fail("malformed pattern (missing ']')")
	}
	return m.pattern[p : p+1]
}

func (m *matcher) accepts(at int, class string) bool {
	if m.vm.Work(1 + len(class)/16); at >= len(m.text) {
		return false
	}
	switch c := m.text[at]; class[0] {
	case '.':
		return true
	case '%':
		return inClass(c, class[1])
	case '[':
		return inSet(c, class)
	default:
		return c == class[0]
	}
}

func inSet(c byte, set string) bool {
	set, negated := strings.CutPrefix(set[1:len(set)-1], "^")
	for set != "" {
		var found bool
		switch {
		case set[0] == '%' && len(set) > 1:
			found, set = inClass(c, set[1]), set[2:]
		case len(set) > 2 && set[1] == '-':
			found, set = set[0] <= c && c <= set[2], set[3:]
		default:
			found, set = c == set[0], set[1:]
		}
		if found {
			return !negated
		}
	}
	return negated
}

func inClass(c, letter byte) bool {
	var in bool
	switch letter | 0x20 {
	case 'a':
		in = chars.IsLetter(c)
	case 'c':
		in = c < ' ' || c == 0x7f
	case 'd':
		in = chars.IsDigit(c)
	case 'l':
		in = 'a' <= c && c <= 'z'
	case 'p':
		in = ' ' < c && c < 0x7f && !chars.IsLetter(c) && !chars.IsDigit(c)
	case 's':
		in = c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		in = 'A' <= c && c <= 'Z'
	case 'w':
		in = chars.IsLetter(c) || chars.IsDigit(c)
	case 'x':
		in = chars.IsDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f'
	case 'z':
		in = c == 0
	default:
		return c == letter
	}
	return in == (letter >= 'a')
}
