package chars

import (
	"strings"
	"testing"
)

func TestOnlyASCIILettersHaveACase(t *testing.T) {
	for code := range 256 {
		s := string([]byte{byte(code)})
		lower, upper := s, s
		if code < 0x80 {
			lower, upper = strings.ToLower(s), strings.ToUpper(s)
		}
		if Lower(s) != lower || Upper(s) != upper || IsLetter(s[0]) != (lower != upper) {
			t.Errorf("%q is %q and %q, and a letter: %v", s, Lower(s), Upper(s), IsLetter(s[0]))
		}
		if other := string([]byte{s[0] ^ caseBit}); EqualFold(s, other) != (lower != upper) {
			t.Errorf("%q equals %q: %v", s, other, EqualFold(s, other))
		}
	}
}

func TestACutSplitsNoCharacter(t *testing.T) {
	for at, want := range []int{0, 1, 1, 3, 3, 3, 6, 6} {
		if got := RuneStart("aя语", at); got != want {
			t.Errorf("%d moved to %d, want %d", at, got, want)
		}
	}
}
