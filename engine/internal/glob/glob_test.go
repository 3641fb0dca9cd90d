package glob

import (
	"path"
	"strings"
	"testing"
)

// The rules particular to Redis are recorded in the keys family's transcripts.

func TestManyStarsDoNotBacktrackForEver(t *testing.T) {
	pattern, text := strings.Repeat("a*", 5000)+"b", strings.Repeat("a", 50_000)
	if Match(pattern, text) || !Match(pattern, text+"b") {
		t.Error("wrong answer")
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
