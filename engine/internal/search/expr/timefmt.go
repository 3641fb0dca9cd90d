package expr

// timefmt and parsetime take the formats of C's strftime, in its default locale.

import (
	"cmp"
	"strings"
	"time"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/num"
)

// shorthands are the letters that stand for a whole format.
var shorthands = map[byte]string{
	'c': "%a %b %e %H:%M:%S %Y", 'D': "%m/%d/%y", 'x': "%m/%d/%y", 'F': "%Y-%m-%d",
	'r': "%I:%M:%S %p", 'R': "%H:%M", 'T': "%H:%M:%S", 'X': "%H:%M:%S",
}

// numberFields are the letters that stand for a number.
var numberFields = map[byte]struct {
	width, low, high int
	padding          byte
}{
	'C': {2, 0, 99, '0'}, 'd': {2, 1, 31, '0'}, 'e': {2, 1, 31, ' '}, 'g': {2, 0, 99, '0'}, 'G': {1, 0, 9999, '0'},
	'H': {2, 0, 23, '0'}, 'k': {2, 0, 23, ' '}, 'I': {2, 1, 12, '0'}, 'l': {2, 1, 12, ' '}, 'j': {3, 1, 366, '0'},
	'm': {2, 1, 12, '0'}, 'M': {2, 0, 59, '0'}, 'S': {2, 0, 61, '0'}, 'u': {1, 1, 7, '0'}, 'w': {1, 0, 6, '0'},
	'U': {2, 0, 53, '0'}, 'V': {2, 0, 53, '0'}, 'W': {2, 0, 53, '0'}, 'y': {2, 0, 99, '0'}, 'Y': {1, 0, 9999, '0'},
	's': {1, 0, 1 << 55, ' '},
}

// directive is what follows a % in a format.
type directive struct {
	flags  string
	width  int
	letter byte // 0 at the end of the format
}

func cutDirective(s string) (d directive, rest string) {
	rest = strings.TrimLeft(s, "-_0^#")
	d.flags = s[:len(s)-len(rest)]
	for ; rest != "" && chars.IsDigit(rest[0]); rest = rest[1:] {
		d.width = min(10*d.width+int(rest[0]-'0'), longestTime+1)
	}
	if len(rest) > 1 && (rest[0] == 'E' || rest[0] == 'O') {
		rest = rest[1:]
	}
	d.letter = chars.At(rest, 0)
	return d, rest[min(1, len(rest)):]
}

// longestTime is the most bytes that timefmt makes. Past it, the result is null.
const longestTime = 1023

func timeFormat(env *Env, args []Value) Value {
	pattern := "%FT%TZ"
	if len(args) == 2 {
		if pattern = args[1].Text; args[1].Kind != KindText {
			return env.Fail(errType("time", args, 1, "TYPE(v, RSValue_String)"))
		}
	}
	if t, ok := dateOf(args[0]); ok {
		if s := formatTime(t, pattern); s != "" && len(s) <= longestTime {
			return env.text(s)
		}
	}
	return Null
}

func formatTime(t time.Time, pattern string) (built string) {
	for len(built) <= longestTime {
		plain, after, found := strings.Cut(pattern, "%")
		if built += plain; !found {
			break
		}
		var d directive
		d, pattern = cutDirective(after)
		built += d.pad(cmp.Or(spell(t, d.letter), "%"+after[:len(after)-len(pattern)]))
	}
	return built
}

func (d directive) pad(s string) string {
	field := numberFields[d.letter]
	width, padding := max(d.width, field.width), cmp.Or(field.padding, ' ')
	for _, flag := range []byte(d.flags) {
		switch flag {
		case '-':
			width, padding = d.width, ' '
		case '_':
			padding = ' '
		case '0':
			padding = '0'
		}
	}
	if strings.ContainsAny(d.flags, "^#") {
		s = chars.Upper(s)
	}
	return strings.Repeat(string(rune(padding)), max(0, width-len(s))) + s
}

// spell returns "" for a letter that means nothing.
func spell(t time.Time, letter byte) string {
	switch letter {
	case 'a':
		return t.Weekday().String()[:3]
	case 'A':
		return t.Weekday().String()
	case 'b', 'h':
		return t.Month().String()[:3]
	case 'B':
		return t.Month().String()
	case 'p':
		return [...]string{"AM", "PM"}[t.Hour()/12]
	case 'P':
		return chars.Lower(spell(t, 'p'))
	case 'z':
		return "+0000"
	case 'Z':
		return "GMT"
	case 'n':
		return "\n"
	case 't':
		return "\t"
	case '%':
		return "%"
	}
	if numberFields[letter].width > 0 {
		return num.Format(datePart(t, letter))
	}
	return formatTime(t, shorthands[letter])
}

func datePart(t time.Time, letter byte) int {
	weekYear, week := t.ISOWeek()
	sinceMonday := (int(t.Weekday()) + 6) % 7
	switch letter {
	case 'Y':
		return t.Year()
	case 'C':
		return t.Year() / 100
	case 'y':
		return t.Year() % 100
	case 'G':
		return weekYear
	case 'g':
		return weekYear % 100
	case 'm':
		return int(t.Month())
	case 'V':
		return week
	case 'U':
		return (t.YearDay() + 6 - int(t.Weekday())) / 7
	case 'W':
		return (t.YearDay() + 6 - sinceMonday) / 7
	case 'j':
		return t.YearDay()
	case 'd', 'e':
		return t.Day()
	case 'u':
		return sinceMonday + 1
	case 'w':
		return int(t.Weekday())
	case 'H', 'k':
		return t.Hour()
	case 'I', 'l':
		return (t.Hour()+11)%12 + 1
	case 'M':
		return t.Minute()
	case 'S':
		return t.Second()
	}
	return int(t.Unix())
}
