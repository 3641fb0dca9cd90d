package assist

// A whole line is cut into its words, each with its part in the command's grammar.

import (
	"strings"

	"github.com/kvplay/kvplay/engine/console/protocol"
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/syntax"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/transcript"
)

// Word is an argument of a line.
type Word struct {
	Role       string // "command", "key", "index" or "option"; "" for a value
	Start, End int    // in the line, with any quotes
}

// Words returns the arguments of a line, as far as its quotes make sense, and their values.
// A command that the server does not have gets no roles.
func (a Assistant) Words(line string) (words []Word, args []string) {
	for rest := chars.TrimStart(line); rest != ""; rest = chars.TrimStart(rest) {
		arg, after, ok := transcript.CutArg(rest)
		if !ok {
			break
		}
		words, args, rest = append(words, Word{Start: len(line) - len(rest), End: len(line) - len(after)}), append(args, arg), after
	}
	first := 0
	if len(args) > 1 && (args[0] == "$" || chars.Only(args[0], chars.Digits)) { // a shell's prompt, or a count of repeats
		first = 1
	}
	if len(args) > 0 {
		assign(&a.Engine.Server().Table, words[first:], args[first:])
	}
	return words, args
}

func assign(table *call.Table, words []Word, args []string) {
	entry, names := table.Find(args[0]), 1
	if entry == nil {
		if chars.At(args[0], 0) == ':' || strings.HasPrefix(args[0], "redis-") || call.Is(args[0], "HELP") {
			words[0].Role = "command"
		} else if len(args) > 1 && call.Is(args[0], "SENTINEL") { // the line may be for another server than this
			words[0].Role, words[1].Role = "command", "command"
		}
		for i, arg := range args {
			if words[0].Role != "" && chars.At(arg, 0) == '-' {
				words[i].Role = "option"
			}
		}
		return
	}
	if len(args) > 1 && entry.Sub(args[1]) != nil {
		entry, names = entry.Sub(args[1]), 2
	}
	words[0].Role, words[names-1].Role = "command", "command"
	expected(entry.Syntax, args[names:], func(i int, n *node) {
		if n.kind == syntax.PureToken {
			words[names+i].Role = "option"
		} else if n.word == "index" && strings.HasPrefix(entry.Name, "ft.") {
			words[names+i].Role = "index"
		}
	})
	if entry.Accepts(len(args)) {
		keys, _ := entry.FindKeys(args)
		for _, key := range keys {
			words[key.Index].Role = "key"
		}
	}
}

// grammar cuts each line before and after every word that has a role.
func (a Assistant) grammar(lines []string) *protocol.Grammar {
	reply := &protocol.Grammar{}
	for _, line := range lines {
		var pieces []resp.Reply
		words, args := a.Words(line)
		done := 0
		for i, word := range words {
			if word.Role != "" {
				pieces = append(pieces, resp.Array(resp.Bulks([]string{line[done:word.Start], line[word.Start:word.End], word.Role, args[i]})...))
				done = word.End
			}
		}
		reply.Lines = append(reply.Lines, resp.Array(pieces...))
	}
	return reply
}
