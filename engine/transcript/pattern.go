package transcript

// Expected output may leave parts open: <any> stands for any text within a
// line, <1..60> for a number in that range, and a line "..." for any lines.

import (
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

const (
	anyText  = "<any>"
	anyLines = "..."
)

// matchLines matches lines as a glob matches characters, going back only to the last "...".
func matchLines(want, got []string) bool {
	w, g, retryW, retryG := 0, 0, -1, 0
	for g < len(got) {
		switch {
		case w < len(want) && want[w] == anyLines:
			w++
			retryW, retryG = w, g
		case w < len(want) && matchLine(want[w], got[g]):
			w, g = w+1, g+1
		case retryW >= 0:
			retryG++
			w, g = retryW, retryG
		default:
			return false
		}
	}
	for w < len(want) && want[w] == anyLines {
		w++
	}
	return w == len(want)
}

func matchLine(want, got string) bool {
	if want == got {
		return true
	}
	retryWant, retryGot, canRetry := "", "", false
	for want != "" || got != "" {
		if rest, ok := strings.CutPrefix(want, anyText); ok {
			want, retryWant, retryGot, canRetry = rest, rest, got, true
		} else if w, g := matchNext(want, got); g > 0 {
			want, got = want[w:], got[g:]
		} else if canRetry && retryGot != "" {
			retryGot = retryGot[1:]
			want, got = retryWant, retryGot
		} else {
			return false
		}
	}
	return true
}

// matchNext matches a range or one byte, and returns how much of each text that took.
func matchNext(want, got string) (w, g int) {
	if low, high, width := cutRange(want); width > 0 {
		number := leadingNumber(got)
		if n, err := strconv.ParseFloat(number, 64); err == nil && low <= n && n <= high {
			return width, len(number)
		}
	}
	if want != "" && got != "" && want[0] == got[0] {
		return 1, 1
	}
	return 0, 0
}

// cutRange reads the <low..high> that s starts with. Its width is 0 if there is none.
func cutRange(s string) (low, high float64, width int) {
	s, ok := strings.CutPrefix(s, "<")
	if !ok {
		return 0, 0, 0
	}
	from := leadingNumber(s)
	s, ok = strings.CutPrefix(s[len(from):], "..")
	to := leadingNumber(s)
	low, errLow := strconv.ParseFloat(from, 64)
	high, errHigh := strconv.ParseFloat(to, 64)
	if !ok || errLow != nil || errHigh != nil || !strings.HasPrefix(s[len(to):], ">") {
		return 0, 0, 0
	}
	return low, high, len(from) + len(to) + len("<..>")
}

func leadingNumber(s string) string {
	rest := strings.TrimLeft(strings.TrimPrefix(s, "-"), chars.Digits)
	if len(rest) > 1 && rest[0] == '.' && isDigits(rest[1:2]) {
		rest = strings.TrimLeft(rest[1:], chars.Digits)
	}
	return s[:len(s)-len(rest)]
}

// HasPattern reports whether expected output leaves anything open.
func HasPattern(lines []string) bool {
	for _, line := range lines {
		if chars.Trim(line) == anyLines || strings.Contains(line, anyText) {
			return true
		}
		for i := range len(line) {
			if line[i] != '<' {
				continue
			}
			if _, _, width := cutRange(line[i:]); width > 0 {
				return true
			}
		}
	}
	return false
}
