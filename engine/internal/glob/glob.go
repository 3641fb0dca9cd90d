// Package glob matches Redis's patterns: *, ?, [sets] and backslash escapes,
// byte by byte.
//
// Everything but a star matches exactly one byte, so only the latest star ever
// needs another try, with no recursion. So each byte of the text costs at most
// the pattern's longest stretch from one star to the next, which Check bounds.
package glob

import "github.com/kvplay/kvplay/engine/resp"

const (
	maxStretch = 512
	maxStars   = 1000 // past this many, not counting one at the end, Redis gives up and matches nothing

	errTooComplex = resp.Fault("ERR pattern too complex: more than 512 bytes in one [set], or from one * to the next")
)

// Check refuses a pattern that could take long to match. Every pattern from a client must pass it.
func Check(pattern string) error {
	start, starred := 0, false
	for p := 0; p < len(pattern); {
		isStar := pattern[p] == '*'
		if !starred || isStar && pattern[p-1] != '*' { // before the first star, no token is tried twice
			start = p
		}
		starred = starred || isStar
		if p, _ = matchByte(pattern, p, 0, false); p-start > maxStretch {
			return errTooComplex
		}
	}
	return nil
}

// Match reports whether the whole text matches the pattern. As in Redis, a lone
// star does not match the empty text, which is why callers such as KEYS test
// for that pattern first: Filter does.
func Match(pattern, text string) bool { return match(pattern, text, false) }

// MatchFold is Match, ignoring ASCII case.
func MatchFold(pattern, text string) bool { return match(pattern, text, true) }

// Filter is Match, with "*" passing everything.
func Filter(pattern, text string) bool { return pattern == "*" || match(pattern, text, false) }

func match(pattern, text string, fold bool) bool {
	if text == "" {
		return pattern == ""
	}
	p, afterStar, retry, stars := 0, -1, 0, 0
	for t := 0; t < len(text); {
		if p < len(pattern) {
			token := pattern[p]
			if token == '*' {
				if p++; p == len(pattern) {
					return true
				}
				if pattern[p] != '*' {
					if stars++; stars > maxStars {
						return false
					}
				}
				afterStar, retry = p, t
				continue
			}
			next, ok := p+1, token == text[t]
			if fold || token == '?' || token == '[' || token == '\\' {
				next, ok = matchByte(pattern, p, text[t], fold)
			}
			if ok {
				p, t = next, t+1
				continue
			}
		}
		if afterStar < 0 {
			return false
		}
		retry++
		p, t = afterStar, retry
	}
	for p < len(pattern) && pattern[p] == '*' {
		p++
	}
	return p == len(pattern)
}

// matchByte tries the token at pattern[p] on c, and returns where the next token starts.
func matchByte(pattern string, p int, c byte, fold bool) (next int, ok bool) {
	switch token := pattern[p]; {
	case token == '?':
		return p + 1, true
	case token == '[':
		return matchSet(pattern, p+1, c, fold)
	case token == '\\' && p+1 < len(pattern):
		p++
	}
	return p + 1, lower(pattern[p], fold) == lower(c, fold)
}

// matchSet tries the set whose body starts at pattern[p]. An unclosed set runs to the end.
func matchSet(pattern string, p int, c byte, fold bool) (next int, ok bool) {
	negated := p < len(pattern) && pattern[p] == '^'
	if negated {
		p++
	}
	for ; p < len(pattern); p++ {
		switch {
		case pattern[p] == '\\' && p+1 < len(pattern):
			p++
			ok = ok || pattern[p] == c
		case pattern[p] == ']':
			return p + 1, ok != negated
		case p+2 < len(pattern) && pattern[p+1] == '-':
			ok = ok || inRange(pattern[p], pattern[p+2], c, fold)
			p += 2
		default:
			ok = ok || lower(pattern[p], fold) == lower(c, fold)
		}
	}
	return p, ok != negated
}

// inRange orders bytes as signed, as Redis on x86 does, and takes the ends in either order.
func inRange(from, to, c byte, fold bool) bool {
	if int8(from) > int8(to) {
		from, to = to, from
	}
	n := int8(lower(c, fold))
	return int8(lower(from, fold)) <= n && n <= int8(lower(to, fold))
}

func lower(c byte, fold bool) byte {
	if fold && 'A' <= c && c <= 'Z' {
		return c | 0x20
	}
	return c
}
