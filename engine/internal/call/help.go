package call

import (
	"strings"

	"github.com/kvplay/kvplay/engine/resp"
)

// Help is the handler of every HELP subcommand. It lists its siblings' rows.
func Help(c *Call) resp.Reply {
	var topics []string
	for _, sub := range c.Parent.Subs {
		topics = append(topics, strings.TrimPrefix(sub.Usage(), Upper(c.Parent.Name)+" "), sub.Summary)
	}
	return HelpText(c.Parent.Name, topics)
}

// HelpText lays out a command's help from pairs of usage and summary.
func HelpText(command string, topics []string) resp.Reply {
	lines := []resp.Reply{resp.Simple(Upper(command) + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:")}
	for i := 0; i < len(topics); i += 2 {
		lines = append(lines, resp.Simple(topics[i]), resp.Simple("    "+topics[i+1]))
	}
	return resp.Array(lines...)
}

// Title is the name as people write it, such as "OBJECT ENCODING".
func (c *Command) Title() string { return Upper(strings.ReplaceAll(c.Name, "|", " ")) }

// Usage is the title and syntax, without the placeholders' types.
func (c *Command) Usage() string { return strings.TrimSuffix(Untyped(c.Title()+" "+c.Syntax), " ") }

// Untyped drops the placeholders' types from a piece of syntax.
func Untyped(usage string) string {
	for _, suffix := range []string{":string", ":int", ":float", ":key", ":pattern", ":time"} {
		usage = strings.ReplaceAll(usage, suffix, "")
	}
	return usage
}
