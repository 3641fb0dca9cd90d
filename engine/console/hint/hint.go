// Package hint explains a reply, where a learner could misread it.
//
// A hint must be true of the very state that the command met, so a Case notes
// a few facts just before the command runs and reads the rest just after.
// Neither look changes anything. A hint's ID is its key in internal/messages.
package hint

import (
	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/session"
	"github.com/kvplay/kvplay/engine/transcript"
)

// Case is one typed command.
type Case struct {
	table *call.Table
	entry *call.Entry // nil for an unknown command
	db    *keyspace.DB
	now   int64
	line  string
	args  []string

	queued   bool
	existed  bool   // the first key
	volatile string // a key that the command may overwrite, if deadline is not 0
	deadline int64
	declined *member // one that ZADD's conditions turn away

	hints []session.Hint
}

// Before begins the case of a command that is about to run.
func Before(e *engine.Engine, conn engine.ConnID, line string, args []string) *Case {
	server := e.Server()
	state, _ := e.Conn(conn)
	c := &Case{table: &server.Table, db: &server.DBs[state.DB], now: server.Now, line: line, args: args, queued: state.InMulti}
	var err error
	if c.entry, err = c.table.Resolve(args); err == nil && len(args) > 2 {
		c.noteKeys()
	}
	return c
}

// After returns the hints for the reply, which must have come at once. The
// command took that many microseconds, or 0 if it was not timed.
func (c *Case) After(reply resp.Reply, took int64) []session.Hint {
	switch {
	case c.entry == nil && c.programCode(), c.lookalike(), c.semicolon(reply.IsError()), c.comment():
	case reply.IsError():
		c.explainError(reply.Text())
	case c.entry == nil:
	case c.entry.Name == "exec" && reply.Kind() == resp.KindNilArray:
		c.say("watched", "")
	case !c.queued:
		c.explainReply(reply, took)
		c.oldForm()
	}
	return c.hints
}

// say adds a hint. Inlined at each of its calls, it would weigh on the first download.
//
//go:noinline
func (c *Case) say(id, offer string, args ...string) {
	const maxOffer = 4000
	if len(offer) > maxOffer || !splits(offer) {
		offer = ""
	}
	c.hints = append(c.hints, session.Hint{ID: "hint." + id, Args: append([]string{}, args...), Offer: offer})
}

// shown writes a name for a sentence.
//
//go:noinline
func shown(name string) string {
	const maxShown = 80
	return transcript.QuoteStart(name, maxShown)
}

// rewrite fills in a form, in which $1 is an argument and @4 is all from the fourth on.
func rewrite(form string, args []string) (line string) {
	for i := 0; i < len(form); i++ {
		switch form[i] {
		case '$':
			i++
			line += transcript.Quote(args[form[i]-'0'])
		case '@':
			if i++; int(form[i]-'0') < len(args) {
				line += " " + transcript.Join(args[form[i]-'0':])
			}
		default:
			line += form[i : i+1]
		}
	}
	return line
}

// replacing returns the line with other arguments in the place of args[from:to].
func (c *Case) replacing(from, to int, with ...string) string {
	return transcript.Join(append(append(c.args[:from:from], with...), c.args[to:]...))
}
