package export

// Passwords are found by the words around them, so one in a line that failed, or never ran, counts too.

import (
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/session"
)

// passwordWords are how learners name such a field, in the languages of the interface, and how code sends AUTH.
var passwordWords = []string{
	"password", "passwd", "pwd", "secret", "requirepass", "masterauth", "rediscli_auth", "parol", "парол", "密码",
	".auth(", `["auth",`, `['auth',`, `("auth",`, `('auth',`,
}

// findPassword returns the part of a line that seems to carry a password. Unless byWords, it looks only in URLs.
func findPassword(line string, byWords bool) (excerpt string, found bool) {
	const before, after = 100, 200
	at := passwordInURL(line)
	if at < 0 && byWords {
		at = min(passwordByWords(strings.ToLower(line)), len(line)-1) // a few letters change their length with their case
	}
	if at < 0 {
		return "", false
	}
	if len(line) > at+after {
		line = line[:chars.RuneStart(line, at+after)] + "…"
	}
	if at > before {
		line = "…" + line[chars.RuneStart(line, at-before):]
	}
	return session.Printable(strings.TrimSpace(line)), true
}

// passwordInURL returns where a line has scheme://user:password@host, or -1. The slashes may be escaped, as JSON allows.
func passwordInURL(line string) int {
	for at := range strings.LastIndexByte(line, '@') {
		if line[at] != ':' {
			continue
		}
		rest := strings.TrimLeft(line[at+1:], `\/`)
		if strings.Count(line[at:len(line)-len(rest)], "/") != 2 {
			continue
		}
		if end := strings.IndexAny(rest, "@/\"' \t"); end > 0 && rest[end] == '@' {
			// redis-cli takes a lone word there for the password.
			_, password, _ := strings.Cut(rest[:end], ":")
			if password != "" || strings.HasSuffix(line[:at], "redis") || strings.HasSuffix(line[:at], "rediss") {
				return at
			}
		}
	}
	return -1
}

var unquote = strings.NewReplacer(`"`, "", "'", "")

// passwordByWords returns where a line in lower case names or sends a password, or -1.
func passwordByWords(line string) int {
	var present [256]bool
	for i := range len(line) {
		present[line[i]] = true
	}
	for _, word := range passwordWords {
		if !present[word[0]] || !present[word[len(word)/2]] { // which spares most lines most searches
			continue
		}
		if at := strings.Index(line, word); at >= 0 {
			return at
		}
	}
	if !strings.Contains(line, "auth") && !strings.Contains(line, "redis-cli") && !strings.Contains(line, "setuser") {
		return -1
	}
	words := strings.Fields(unquote.Replace(strings.TrimLeft(line, "#-/ \t")))
	has := func(word string) bool { return slices.Contains(words, word) }
	isRule := func(word string) bool { return strings.IndexByte("><#!", word[0]) >= 0 }
	switch {
	case len(words) < 2:
		return -1
	case words[0] == "auth" || words[1] == "auth" && len(words) > 2 && (words[0] == ":send" || strings.HasSuffix(words[0], ">")),
		(has("hello") || has("migrate") || has("redis-cli")) && (has("auth") || has("auth2")),
		has("redis-cli") && (has("-a") || has("--pass")),
		has("acl") && has("setuser") && slices.ContainsFunc(words, isRule):
		return 0
	}
	return -1
}
