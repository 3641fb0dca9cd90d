package query

// The longest token wins, and of two as long, the one that is tried first. Punctuation that starts none is skipped.

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/internal/search/text"
)

// A tokenKind is a character of punctuation, or one of these.
type tokenKind byte

const (
	end       tokenKind = iota
	word                // or "", or a keyword
	stopWord            // in dialect 1
	quoted              // from dialect 2
	number              // or inf
	field               // @name
	compare             // the operator after a field
	param               // $name
	arrow               // =>
	pattern             // a word with stars, or a wildcard
	isMissing           // the keyword
	skipped
)

type token struct {
	kind tokenKind
	at   int
	// text is that of the token before, if this one is punctuation. Errors show it, as in Redis.
	text    string
	value   float64 // of a number; for a parameter, its sign
	pattern Kind
	isParam bool // a pattern is the value of a parameter
}

type lexer struct {
	source string
	at     int
	legacy bool // dialect 1
	stop   text.StopWords
	last   token
	queued []token // the rest of a comparison
	before string  // the text before that, which errors after it show

	best   token // so far, at this place
	length int
}

func (l *lexer) next() token {
	if len(l.queued) > 0 {
		t := l.queued[0]
		l.last, l.queued = token{at: t.at, text: l.before}, l.queued[1:]
		return t
	}
	for l.at < len(l.source) {
		l.scan(l.source[l.at:])
		if l.best.at, l.at = l.best.at+l.at, l.at+l.length; l.best.kind != skipped {
			l.before, l.last = l.last.text, l.best
			return l.last
		}
	}
	return token{kind: end, at: l.last.at, text: l.last.text}
}

func (l *lexer) offer(length int, t token) {
	if length > l.length {
		l.best, l.length = t, length
	}
}

func (l *lexer) scan(s string) {
	l.length = 0
	l.offer(l.numeral(s))
	switch n := wordLength(s[1:]); {
	case s[0] == '@' && n > 0:
		l.offer(1+n, token{kind: field, text: s[1 : 1+n]})
		if !l.legacy {
			l.length += l.comparison(s[1+n:])
		}
	case s[0] == '$' && n > 0:
		l.offer(1+n, token{kind: param, text: s[1 : 1+n], value: 1})
	case strings.HasPrefix(s, "=>"):
		l.offer(2, token{kind: arrow, text: s[1:min(3, len(s))]})
	case !l.legacy && (strings.HasPrefix(s, `""`) || strings.HasPrefix(s, "''")):
		l.offer(2, token{kind: word})
	case strings.IndexByte(`"|(){}:;-~*%[]`, s[0]) >= 0:
		l.offer(1, token{kind: tokenKind(s[0]), text: l.last.text})
	case !isWordByte(s[0]) || s[0] == '_':
		l.offer(1, token{kind: skipped})
	}
	l.offer(l.word(s))
	if !l.legacy {
		if n := quotedLength(s, ""); n > 0 {
			l.offer(n, token{kind: quoted, text: s[1 : n-1]})
		}
		l.offer(wildcard(s))
	}
	l.starred(s)
}

func isWordByte(c byte) bool { return c >= 0x80 || c == '_' || chars.IsLetter(c) || chars.IsDigit(c) }

func wordLength(s string) (n int) {
	for n < len(s) {
		switch {
		case isWordByte(s[n]):
			n++
		case s[n] == '\\' && text.IsEscapable(chars.At(s, n+1)):
			n += 2
		default:
			return n
		}
	}
	return n
}

func (l *lexer) word(s string) (int, token) {
	t := token{kind: word, text: s[:wordLength(s)]}
	switch {
	case l.legacy && l.stop[text.Lower(t.text)]:
		t.kind = stopWord
	case !l.legacy && chars.EqualFold(t.text, "ismissing"):
		t.kind = isMissing
	}
	return len(t.text), t
}

func digits(s string) int { return len(s) - len(strings.TrimLeft(s, chars.Digits)) }

func oneOf(s, set string) int {
	if s != "" && strings.IndexByte(set, s[0]) >= 0 {
		return 1
	}
	return 0
}

func (l *lexer) numberLength(s string) int {
	signs := "+-"
	if l.legacy {
		signs = "-"
	}
	n := oneOf(s, signs)
	whole, fraction := digits(s[n:]), 0
	if n += whole; oneOf(s[n:], ".") > 0 {
		if fraction = digits(s[n+1:]); fraction > 0 || !l.legacy {
			n += 1 + fraction
		}
	}
	if whole == 0 && (l.legacy || fraction == 0) {
		return 0
	}
	if oneOf(s[n:], "eE") > 0 {
		if power := n + 1 + oneOf(s[n+1:], signs); digits(s[power:]) > 0 {
			return power + digits(s[power:])
		}
	}
	return n
}

func (l *lexer) numeral(s string) (int, token) {
	n := l.numberLength(s)
	if sign := oneOf(s, "+-"); strings.HasPrefix(s[sign:], "inf") || !l.legacy && chars.HasPrefixFold(s[sign:], "inf") {
		n = sign + len("inf")
	}
	value, _, _ := num.LeadingFloat(s[:n])
	return n, token{kind: number, text: s[:n], value: value}
}

// comparison queues the operator and the operand that follow a field, and returns their length.
func (l *lexer) comparison(s string) int {
	rest := chars.TrimStart(s)
	for _, operator := range []string{"!=", "==", ">=", "<=", ">", "<"} {
		after, ok := strings.CutPrefix(rest, operator)
		if !ok {
			continue
		}
		after = chars.TrimStart(after)
		n, operand := l.numeral(after)
		if sign := oneOf(after, "+-"); oneOf(after[sign:], "$") > 0 && wordLength(after[sign+1:]) > 0 {
			n = sign + 1 + wordLength(after[sign+1:])
			operand = token{kind: param, text: after[sign+1 : n], value: float64(1 - 2*oneOf(after, "-"))}
		}
		if n == 0 {
			break
		}
		operand.at = l.at
		l.queued = []token{{kind: compare, at: l.at, text: operator}, operand}
		return len(s) - len(after) + n
	}
	return 0
}

// quotedLength measures the longest quoted text that has a suffix after it. A quote after a backslash may end it or not.
func quotedLength(s, suffix string) (n int) {
	if oneOf(s, `"'`) == 0 {
		return 0
	}
	for i := 1; i < len(s); i++ {
		if s[i] != s[0] {
			continue
		}
		if i > 1 && strings.HasPrefix(s[i+1:], suffix) {
			n = i + 1
		}
		if s[i-1] != '\\' {
			break
		}
	}
	return n
}

func wildcard(s string) (int, token) {
	for i := 2; s[0] == 'w' && oneOf(s[1:], `"'`) > 0 && i < len(s); i++ {
		if s[i] == '\\' {
			i++
		} else if s[i] == s[1] {
			if i == 2 {
				break
			}
			body, isParam := strings.CutPrefix(s[2:i], "$")
			return i + 1, token{kind: pattern, at: len("w'"), pattern: Wildcard, text: body, isParam: isParam}
		}
	}
	return 0, token{}
}

// starred offers a word, a number, a parameter or a quoted text with a star before it, after it or both.
func (l *lexer) starred(s string) {
	before := oneOf(s, "*")
	body := s[before:]
	try := func(n, opening, closing int, isParam bool) {
		if n <= opening {
			return
		}
		t := token{kind: pattern, pattern: Suffix, text: body[opening : n-closing], isParam: isParam}
		if oneOf(body[n:], "*") > 0 {
			t.pattern = [...]Kind{Prefix, Infix}[before]
			l.offer(before+n+1, t)
		} else if before > 0 {
			l.offer(before+n, t)
		}
	}
	try(wordLength(body), 0, 0, false)
	try(l.numberLength(body), 0, 0, false)
	if l.legacy {
		return
	}
	if oneOf(body, "$") > 0 {
		try(1+wordLength(body[1:]), 1, 0, true)
	}
	try(quotedLength(body, "*"), 1, 1, false)
	try(quotedLength(body, ""), 1, 1, false)
}
