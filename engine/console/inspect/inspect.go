// Package inspect shows the data to a console: the keys as a tree, and a
// picture of any one value. Looking changes nothing that a reply could depend on.
//
// An Inspector costs nothing until its tree is first asked for. It then sorts
// the keys of one database, once, and from there on follows the keyspace's
// changes. Every answer is one page, so its cost does not grow with the data.
package inspect

import (
	"strings"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/transcript"
)

const (
	maxRows  = 500 // in one answer
	maxLabel = 200 // bytes of a name or an element that are shown
)

// Inspector answers a console's questions about one engine.
type Inspector struct {
	engine   *engine.Engine
	follower follower
}

// New returns an Inspector for an engine.
func New(e *engine.Engine) *Inspector { return &Inspector{engine: e} }

// Before must be called as each command begins: it starts the marks afresh.
func (in *Inspector) Before(engine.ConnID, []string) { in.follower.beginCommand() }

// Look answers about the database that a connection has selected, and reports
// whether it knows the topic. The topics are:
//
//	tree FILTER FIRST COUNT [open|closed PREFIX]...   see Inspector.tree
//	key NAME VIEW FIRST                               see describe
func (in *Inspector) Look(conn engine.ConnID, topic string, args []string) (resp.Reply, bool) {
	if topic != "tree" && topic != "key" {
		return resp.None, false
	}
	if len(args) < 3 {
		return resp.Fail("ERR " + topic + " takes three arguments"), true
	}
	state, _ := in.engine.Conn(conn)
	db := &in.engine.Server().DBs[state.DB]
	if topic == "key" {
		return describe(db, args[0], args[1], position(args[2])), true
	}
	return in.tree(db, args[0], position(args[1]), min(position(args[2]), maxRows), args[3:]), true
}

// position reads a place or a count. Anything else is 0.
func position(arg string) int {
	n, _ := num.Int(arg)
	return int(max(0, min(n, 1<<40)))
}

func deadlineOf(db *keyspace.DB, key string) resp.Reply { return deadline(db.ExpiresAt(key)) }

func deadline(at int64, ok bool) resp.Reply {
	if !ok {
		return resp.Nil
	}
	return resp.Int(at)
}

// printable escapes bytes as a reply shows them, but needs no quotes around them.
func printable(s string) string {
	quoted := transcript.Style{UTF8: true}.Format(resp.Bulk(s))
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

// label is printable for a name or an element, which must be seen even when it is empty or huge.
func label(s string) string {
	switch {
	case s == "":
		return `""`
	case len(s) > maxLabel:
		return printable(s[:chars.RuneStart(s, maxLabel)]) + "…"
	}
	return printable(s)
}
