// Package export takes a session out of the sandbox: what sharing it would make
// public, and its data as commands for a real Redis.
package export

import (
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/internal/order"
	"github.com/kvplay/kvplay/engine/session"
	"github.com/kvplay/kvplay/engine/transcript"
)

// Keys counts the keys of every database, and describes up to limit of them, in order
// of name. It takes the oldest and the newest, where typed keys stand among generated ones.
func Keys(e *engine.Engine, limit int) (count int, lines []string) {
	for i := range e.Server().DBs {
		db, first, prefix := &e.Server().DBs[i], len(lines), ""
		if i > 0 {
			prefix = "[" + num.Format(i) + "] "
		}
		count += db.Len()
		shown := min(db.Len(), limit-len(lines))
		for position := range shown {
			if position >= shown/2 {
				position += db.Len() - shown
			}
			item := db.At(position)
			lines = append(lines, prefix+transcript.Quote(item.Key())+"  "+item.Type().String())
		}
		order.Ascending(lines[first:])
	}
	return count, lines
}

// passwordWords are how learners name such a field, in the languages of the interface.
var passwordWords = []string{"password", "passwd", "pwd", "secret", "requirepass", "masterauth", "parol", "парол", "密码"}

// Passwords returns the commands that seem to carry a password. It goes by the
// words of each line, so that one which failed, or never ran, counts too.
func Passwords(entries []session.Entry) (lines []string) {
	for i := range entries {
		if entry := &entries[i]; entry.Kind == session.Command && hasPassword(strings.ToLower(entry.Text)) {
			lines = append(lines, entry.Text)
		}
	}
	return lines
}

var unquote = strings.NewReplacer(`"`, "", "'", "")

func hasPassword(line string) bool {
	words := strings.Fields(unquote.Replace(line))
	has := func(word string) bool { return slices.Contains(words, word) }
	switch {
	case len(words) < 2:
		return false
	case words[0] == "auth" || (has("hello") || has("migrate") || has("redis-cli")) && (has("auth") || has("auth2")):
		return true
	case has("redis-cli") && (has("-a") || has("--pass") || strings.Contains(line, "@")):
		return true
	case has("acl") && has("setuser"):
		return slices.ContainsFunc(words, func(word string) bool { return strings.IndexByte("><#!", word[0]) >= 0 })
	}
	return slices.ContainsFunc(passwordWords, func(word string) bool { return strings.Contains(line, word) })
}
