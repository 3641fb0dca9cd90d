// Package highlight marks the words of a text that a query matched, and cuts the text down to the passages around them.
package highlight

import (
	"cmp"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/order"
	"github.com/kvplay/kvplay/engine/internal/search/text"
)

// Tags go around each word that matched.
type Tags struct{ Open, Close string }

// Summary says how to cut a text.
type Summary struct {
	Passages  int
	Words     int // in each passage, roughly
	Separator string
}

// Word is one that matched.
type Word struct {
	Position uint32 // among the indexed words
	Start    int    // in the text
	Term     int    // tells the query's terms apart
	Rarity   float64
}

const (
	wordBytes = 6 // on average
	maxGap    = 8 // positions between two matches of one passage
)

func (w Word) end(s string) int {
	end := w.Start
	for end < len(s) && !text.IsSeparator(s[end]) {
		end++
	}
	return end
}

// Mark returns a text with tags around some words, which are in order.
func Mark(s string, words []Word, tags Tags) string { return mark(s, 0, len(s), words, tags) }

func mark(s string, from, to int, words []Word, tags Tags) string {
	var out strings.Builder
	for _, w := range words {
		out.WriteString(s[from:w.Start] + tags.Open)
		from = w.end(s)
		out.WriteString(s[w.Start:from] + tags.Close)
	}
	return out.String() + s[from:max(from, to)]
}

// A passage is a run of matches that are close together.
type passage struct {
	words      []Word
	start, end int
	score      float32 // counts each term once
}

func passages(s string, words []Word) (all []passage) {
	first, seen := 0, map[int]bool{}
	for i, w := range words {
		if i == 0 || w.Position-words[i-1].Position > maxGap {
			first, all = i, append(all, passage{start: w.Start})
			clear(seen)
		}
		p := &all[len(all)-1]
		if p.words, p.end = words[first:i+1], w.end(s); !seen[w.Term] {
			p.score += float32(w.Rarity)
		}
		seen[w.Term] = true
	}
	return all
}

// Summarize returns the best passages of a text, in their order, each with the separator after it.
func Summarize(s string, words []Word, summary Summary, tags Tags) string {
	best := passages(s, words)
	order.Stable(best, func(a, b passage) int { return cmp.Compare(b.score, a.score) })
	best = best[:min(len(best), summary.Passages)]
	order.Stable(best, func(a, b passage) int { return a.start - b.start })
	var out strings.Builder
	for i, p := range best {
		low, high := 0, len(s)-1
		if i > 0 {
			low = best[i-1].end
		}
		if i+1 < len(best) {
			high = best[i+1].start
		}
		from, to := p.context(s, low, high, summary.Words)
		out.WriteString(squeeze(mark(s, from, to, p.words, tags)) + summary.Separator)
	}
	return out.String()
}

// context widens a passage to about that many words, within the bytes from low to high. It drops the word at each edge, which may be cut.
func (p passage) context(s string, low, high, words int) (from, to int) {
	between := int(p.words[len(p.words)-1].Position-p.words[0].Position) + 1 - len(p.words)
	if words <= between {
		return p.start, p.end
	}
	reach := (words - between) / 2 * wordBytes
	from, last := max(p.start-reach, low), min(p.end+reach, high)
	for _, separators := range []bool{false, true} {
		for from < p.start && text.IsSeparator(s[from]) == separators {
			from++
		}
		for last > p.end && text.IsSeparator(s[last]) == separators {
			last--
		}
	}
	return from, last + 1
}

// Opening is the summary of a text in which nothing matched.
func Opening(s string, summary Summary) string {
	s = squeeze(s[:min(len(s), wordBytes*(min(summary.Words*summary.Passages, len(s))+1))])
	for len(s) > 1 && !text.IsSeparator(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return chars.TrimEnd(s)
}

// squeeze makes each run of white space one space.
func squeeze(s string) string {
	out := make([]byte, 0, len(s))
	for i := range len(s) {
		if !chars.IsSpace(s[i]) {
			out = append(out, s[i])
		} else if len(out) == 0 || out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	return string(out)
}
