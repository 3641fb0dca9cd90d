package hint

// A line may have several mistakes. Each step here mends one kind, and says so.
// What comes out is offered only if it is a whole command, and if running it
// leaves the data as though it had been typed in the first place.

import (
	"strings"
	"unicode/utf8"

	"github.com/kvplay/kvplay/engine/console/assist"
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/valuetype"
	"github.com/kvplay/kvplay/engine/transcript"
)

// correct reports whether it found a mistake in how the line is written.
func (c *Case) correct() bool {
	if len(c.line) > maxOffer || !c.failed && isPlain(c.line) {
		return false
	}
	r := c.read(c.withoutLookalikes(c.line))
	args := r.args
	if len(args) == 0 || c.twoCommands(args) {
		return c.hints != nil
	}
	if c.failed {
		args = c.respell(args)
	}
	if r.fault != "" {
		c.say(r.fault, "", r.marks...)
	}
	if (c.failed || r.fault == "apostrophe") && !c.fits(args) {
		args = c.joinValue(args, &r)
	}
	switch {
	case c.hints == nil:
	case !c.fits(args):
		if !c.failed { // so it was right as it stood
			c.hints = nil
		}
	case c.leftTraces(args):
		c.say("accepted", "", write(args))
	default:
		c.hints[len(c.hints)-1].Offer = write(args)
	}
	return c.hints != nil
}

// isPlain reports whether a line has nothing that could be meant as a quote, a comment, an end or a lookalike.
func isPlain(line string) bool {
	for i := range len(line) {
		switch b := line[i]; b {
		case '"', '\'', '`', '{', '[', ';', '#':
			return false
		default:
			if b >= utf8.RuneSelf || (b == '/' || b == '-') && chars.At(line, i+1) == b {
				return false
			}
		}
	}
	return true
}

// fits reports whether args follow a command's syntax, and its key has a type that it works on.
func (c *Case) fits(args []string) bool {
	entry, err := c.server.Table.Resolve(args)
	if err != nil || !assist.Fits(entry.Command, args[1+strings.Count(entry.Name, "|"):]) {
		return false
	}
	if !strings.HasPrefix(entry.Syntax, "key") {
		return true
	}
	held := c.db.Peek(args[1]).Type()
	if entry.Name == "del" && len(args) > 2 && held != ds.None && held != ds.String {
		return c.db.Peek(args[2]).Exists() // or else one element was to go, and not the whole key
	}
	if takes(entry, held) {
		return true
	}
	for _, d := range valuetype.All {
		if takes(entry, d.Traits().ID) {
			return false
		}
	}
	return true // it works on any type
}

// leftTraces reports whether the line as typed has done something that its correction would not overwrite.
func (c *Case) leftTraces(args []string) bool {
	if c.failed || !c.queued && c.server.Counters.Changes == c.changes {
		return false
	}
	switch name := c.entry.Name; {
	case among(name, "set setex psetex getset"):
		return args[1] != c.args[1] || c.has("NX") || c.has("IFEQ")
	case among(name, "mset hset hmset") && len(args) == len(c.args):
		for i := len(args) - 2; i > 0; i -= 2 {
			if args[i] != c.args[i] {
				return true
			}
		}
		return args[1] != c.args[1]
	}
	return c.entry.Has(call.Write|call.Yields) || c.queued
}

// write is transcript.Join, but with single quotes around text that has double ones, as JSON does.
func write(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = transcript.Quote(arg)
		if strings.Contains(arg, `"`) && !strings.ContainsAny(arg, "\\\n\r\t") {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `\'`) + "'"
		}
	}
	return strings.Join(words, " ")
}
