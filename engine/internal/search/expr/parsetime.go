package expr

import (
	"strings"
	"time"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/num"
)

// timeReader reads a text by a format. As in C, it ignores a time zone, and whatever follows the format.
type timeReader struct {
	rest  string
	parts map[byte]int // by their letters
}

func parseTime(_ *Env, args []Value) Value {
	r := timeReader{args[0].Text, map[byte]int{'Y': 1900}}
	if !r.read(args[1].Text) {
		return Null
	}
	year, month, day, hour := r.parts['Y'], max(r.parts['m'], 1), r.parts['d'], r.parts['H']
	if short, ok := r.parts['y']; ok {
		year = 1900 + short
		if short < 69 {
			year += 100
		}
	}
	if century, ok := r.parts['C']; ok {
		year = century*100 + r.parts['y']
	}
	if day == 0 {
		day = r.parts['j']
	}
	if clock, ok := r.parts['I']; ok {
		hour = clock%12 + 12*r.parts['p']
	}
	return Number(float64(time.Date(year, time.Month(month), day, hour, r.parts['M'], r.parts['S'], 0, time.UTC).Unix()))
}

func (r *timeReader) read(pattern string) (ok bool) {
	for ok = true; ok && pattern != ""; {
		c := pattern[:1]
		switch pattern = pattern[1:]; {
		case c == "%":
			var d directive
			d, pattern = cutDirective(pattern)
			ok = r.field(d.letter)
		case chars.IsSpace(c[0]):
			r.skipSpaces()
		default:
			r.rest, ok = strings.CutPrefix(r.rest, c)
		}
	}
	return ok
}

func (r *timeReader) skipSpaces() { r.rest = chars.TrimStart(r.rest) }

func (r *timeReader) field(letter byte) (ok bool) {
	switch letter {
	case 'a', 'A':
		return r.name('w', 0, 6, func(i int) string { return time.Weekday(i).String() })
	case 'b', 'B', 'h':
		return r.name('m', 1, 12, func(i int) string { return time.Month(i).String() })
	case 'p':
		return r.name('p', 0, 1, func(i int) string { return [...]string{"AM", "PM"}[i] })
	case 'n', 't':
		return r.read(" ")
	case '%':
		r.rest, ok = strings.CutPrefix(r.rest, "%")
		return ok
	case 'z':
		r.skipSpaces()
		ok = strings.IndexByte("Z+-", chars.At(r.rest, 0)) >= 0
		r.rest = strings.TrimLeft(r.rest, "Z+-:"+chars.Digits)
		return ok
	case 'Z':
		r.skipSpaces()
		r.rest = r.rest[wordEnd(r.rest, 0):]
		return true
	}
	if pattern := shorthands[letter]; pattern != "" {
		return r.read(pattern)
	}
	return numberFields[letter].width > 0 && r.number(letter)
}

// name reads a word or its first three letters.
func (r *timeReader) name(part byte, first, last int, nameOf func(int) string) bool {
	for i := first; i <= last; i++ {
		name := nameOf(i)
		for _, form := range [...]string{name, name[:min(3, len(name))]} {
			if chars.HasPrefixFold(r.rest, form) {
				r.parts[part], r.rest = i, r.rest[len(form):]
				return true
			}
		}
	}
	return false
}

// number reads digits while more of them could still be in the field's range.
func (r *timeReader) number(letter byte) bool {
	r.skipSpaces()
	field, n, length := numberFields[letter], 0, 0
	for most := len(num.Format(field.high)); length < most && n*10 <= field.high && chars.IsDigit(chars.At(r.rest, length)); length++ {
		n = n*10 + int(r.rest[length]-'0')
	}
	r.rest = r.rest[length:]
	switch letter {
	case 's':
		for _, part := range []byte("YmdHMS") {
			r.parts[part] = datePart(time.Unix(int64(n), 0).UTC(), part)
		}
	case 'e':
		letter = 'd'
	case 'k':
		letter = 'H'
	case 'l':
		letter = 'I'
	}
	r.parts[letter] = n
	return length > 0 && field.low <= n && n <= field.high
}
