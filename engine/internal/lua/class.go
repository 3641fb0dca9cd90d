package lua

// The pieces of a pattern that stand for one byte, such as %d and [a-z].

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// set returns the piece of pattern in brackets at p.
func (m *matcher) set(p int) string {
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
	return ""
}

// count returns how many bytes in a row belong to a class, up to most.
func (m *matcher) count(at int, class string, most int) (n int) {
	for ; n < most; n++ {
		if m.vm.Work(1 + len(class)/16); at+n >= len(m.text) {
			break
		}
		var in bool
		switch c := m.text[at+n]; class[0] {
		case '.':
			in = true
		case '%':
			in = inClass(c, class[1])
		case '[':
			in = inSet(c, class)
		default:
			in = c == class[0]
		}
		if !in {
			break
		}
	}
	return n
}

func (m *matcher) accepts(at int, class string) bool { return m.count(at, class, 1) == 1 }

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

// classBits has a bit for each letter that names a class, and memberships has those of the classes that each byte is in.
var classBits, memberships = tabulateClasses()

func tabulateClasses() (bits, members [256]uint16) {
	for i, class := range [...]string{ // a letter, and ranges
		"aazAZ", "c\x00\x1f\x7f\x7f", "d09", "laz", "p!/:@[`{~", "s\t\r  ", "uAZ", "wazAZ09", "xafAF09", "z\x00\x00",
	} {
		bits[class[0]], bits[class[0]-'a'+'A'] = 1<<i, 1<<i
		for ranges := class[1:]; ranges != ""; ranges = ranges[2:] {
			for c := ranges[0]; c <= ranges[1]; c++ {
				members[c] |= 1 << i
			}
		}
	}
	return bits, members
}

func inClass(c, letter byte) bool {
	if bit := classBits[letter]; bit != 0 {
		return (memberships[c]&bit != 0) == (letter >= 'a')
	}
	return c == letter
}
