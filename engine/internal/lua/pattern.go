package lua

// Lua patterns, by backtracking. Every step counts as work, so a pattern that
// would take for ever can be killed like any loop.

import (
	"math"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

const (
	maxCaptures     = 32
	maxPatternDepth = 1000
	noMatch         = -1
	// A capture's end, when it has none.
	stillOpen, positionOnly = -1, -2
)

type capture struct{ start, end int }

type matcher struct {
	vm            *VM
	text, pattern string
	start, end    int // of the match
	captures      []capture
	depth         int
}

// prepare fills in a new matcher, which is too large to return quickly.
func (m *matcher) prepare(vm *VM, text, pattern string) {
	vm.scan(pattern)
	end := 0
	for end < len(pattern) && pattern[end] != 0 { // chars.CString, without its calls
		end++
	}
	m.vm, m.text, m.pattern = vm, text, pattern[:end]
}

// seek finds the first match from a position on.
func (m *matcher) seek(from int, anchored bool) bool {
	for m.start = from; m.start <= len(m.text); m.start++ {
		m.captures = m.captures[:0]
		if m.end = m.match(m.start, 0); m.end != noMatch || anchored {
			return m.end != noMatch
		}
	}
	return false
}

// push puts the captures on the stack, and counts them. With none, the whole match may stand in.
func (m *matcher) push(orWhole bool) int {
	if orWhole && len(m.captures) == 0 {
		m.vm.push(m.vm.copyOf(m.text[m.start:m.end]))
		return 1
	}
	for i := range m.captures {
		m.vm.push(m.value(i))
	}
	return len(m.captures)
}

func (m *matcher) value(i int) Value {
	c := capture{m.start, m.end}
	if i < len(m.captures) {
		c = m.captures[i]
	} else if i > 0 {
		m.vm.Fail("invalid capture index")
	}
	switch c.end {
	case stillOpen:
		m.vm.Fail("unfinished capture")
	case positionOnly:
		return integer(c.start + 1)
	}
	return m.vm.copyOf(m.text[c.start:c.end])
}

// match returns where the pattern from p on, matched at a position, ends. An item that must backtrack matches all the rest too.
func (m *matcher) match(at, p int) int {
	if m.depth++; m.depth > maxPatternDepth {
		m.vm.Fail("pattern too complex")
	}
	done := len(m.pattern)
	for m.vm.Work(1); at != noMatch && p < done; m.vm.Work(1) {
		class := m.pattern[p : p+1]
		switch c, after := class[0], chars.At(m.pattern, p+1); {
		case c == '(' || c == ')' || c == '$' && after == 0 || c == '%' && (after == 'b' || after == 'f' || chars.IsDigit(after)):
			at, p = m.special(at, p)
			continue
		case c == '%' && after != 0:
			class = m.pattern[p : p+2]
		case c == '%':
			m.vm.Fail("malformed pattern (ends with '%')")
		case c == '[':
			class = m.set(p)
		}
		switch p += len(class); chars.At(m.pattern, p) {
		case '?':
			if p++; m.accepts(at, class) {
				if end := m.match(at+1, p); end != noMatch {
					at, p = end, done
				}
			}
		case '*', '+':
			least, end := at, at+m.count(at, class, math.MaxInt)
			if m.pattern[p] == '+' {
				least++
			}
			for at = noMatch; at == noMatch && end >= least; end-- {
				at = m.match(end, p+1)
			}
			p = done
		case '-':
			at, p = m.shortest(at, class, p+1), done
		default:
			at = when(m.accepts(at, class), at+1)
		}
	}
	m.depth--
	return at
}

// special matches an item that is no class.
func (m *matcher) special(at, p int) (int, int) {
	done := len(m.pattern)
	switch c, after := m.pattern[p], chars.At(m.pattern, p+1); {
	case c == '(' && after == ')':
		return m.open(at, p+2, positionOnly), done
	case c == '(':
		return m.open(at, p+1, stillOpen), done
	case c == ')':
		return m.close(at, p+1), done
	case c == '$':
		return when(at == len(m.text), at), done
	case after == 'b':
		return m.balanced(at, p+2), p + 4
	case after == 'f':
		if chars.At(m.pattern, p+2) != '[' {
			m.vm.Fail("missing '[' after '%f' in pattern")
		}
		set := m.set(p + 2)
		return when(!inSet(chars.At(m.text, at-1), set) && inSet(chars.At(m.text, at), set), at), p + 2 + len(set)
	default:
		return m.again(at, int(after)-'1'), p + 2
	}
}

func when(matches bool, end int) int {
	if matches {
		return end
	}
	return noMatch
}

func (m *matcher) shortest(at int, class string, p int) int {
	for ; ; at++ {
		if end := m.match(at, p); end != noMatch || !m.accepts(at, class) {
			return end
		}
	}
}

func (m *matcher) open(at, p, kind int) int {
	if len(m.captures) == maxCaptures {
		m.vm.Fail("too many captures")
	}
	m.captures = append(m.captures, capture{at, kind})
	end := m.match(at, p)
	if end == noMatch {
		m.captures = m.captures[:len(m.captures)-1]
	}
	return end
}

func (m *matcher) close(at, p int) int {
	for i := len(m.captures) - 1; i >= 0; i-- {
		if m.captures[i].end == stillOpen {
			m.captures[i].end = at
			end := m.match(at, p)
			if end == noMatch {
				m.captures[i].end = stillOpen
			}
			return end
		}
	}
	return m.vm.Fail("invalid pattern capture")
}

// again matches the text of an earlier capture.
func (m *matcher) again(at, i int) int {
	if i < 0 || i >= len(m.captures) || m.captures[i].end == stillOpen {
		m.vm.Fail("invalid capture index")
	}
	c := m.captures[i]
	if c.end == positionOnly {
		return noMatch
	}
	m.vm.scan(m.text[c.start:c.end])
	return when(strings.HasPrefix(m.text[at:], m.text[c.start:c.end]), at+c.end-c.start)
}

func (m *matcher) balanced(at, p int) int {
	if p+2 > len(m.pattern) {
		m.vm.Fail("unbalanced pattern")
	}
	opener, closer := m.pattern[p], m.pattern[p+1]
	if chars.At(m.text, at) != opener {
		return noMatch
	}
	for i, open := at+1, 1; i < len(m.text); i++ {
		switch m.vm.Work(1); m.text[i] {
		case closer:
			if open--; open == 0 {
				return i + 1
			}
		case opener:
			open++
		}
	}
	return noMatch
}
