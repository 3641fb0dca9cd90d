package glob

import (
	"path"
	"strings"
	"testing"
)

// The rules particular to Redis are recorded in the keys family's transcripts.

// What Redis 8.8.0 makes of many stars, against 3,000 of the letter a.
func TestManyStars(t *testing.T) {
	for pattern, want := range map[string]bool{
		strings.Repeat("*a", 1000): true, strings.Repeat("**a", 1000) + "*": true, strings.Repeat("a*", 1001): true,
		strings.Repeat("*a", 1001): false, strings.Repeat("**a", 1001) + "*": false, strings.Repeat("a*", 1002): false,
	} {
		if Check(pattern) != nil || Match(pattern, strings.Repeat("a", 3000)) != want {
			t.Errorf("%.6s… of %d bytes: want %v", pattern, len(pattern), want)
		}
	}
}

func TestCheck(t *testing.T) {
	long := strings.Repeat("a", 511)
	for pattern, accepted := range map[string]bool{
		"*" + long + "*" + long: true, long + long + "?[ab]*": true, `\*` + long + long: true,
		"*" + long + "?": false, "*" + long + `\*`: false, "*a[*" + long[3:] + "]": false,
		"[" + long + "]": false, strings.Repeat("*", 513): false,
	} {
		if (Check(pattern) == nil) != accepted {
			t.Errorf("%.6s… of %d bytes: accepted should be %v", pattern, len(pattern), accepted)
		}
	}
}

// FuzzMatch compares with path.Match wherever the two grammars coincide.
func FuzzMatch(f *testing.F) {
	f.Add("h?l*o*", "hello")
	f.Add("*ab*ac", "aabxaac")
	f.Add("[^a-", "\xff")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		got := Match(pattern, text)
		special := func(r rune) bool { return r > 127 || strings.ContainsRune(`[\/`, r) }
		if text == "" || strings.ContainsFunc(pattern+text, special) {
			return
		}
		if want, _ := path.Match(pattern, text); got != want {
			t.Errorf("Match(%q, %q) = %v", pattern, text, got)
		}
	})
}
