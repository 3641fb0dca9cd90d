package differ

import (
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/resp"
)

// command is the syntax of a command or subcommand, as COMMAND DOCS gives it.
type command struct {
	name  string // "xinfo|stream"
	group string
	args  []argument
}

type argument struct {
	name, kind, token                string
	optional, multiple, repeatsToken bool
	parts                            []argument // of a block or a choice
}

// field returns a value from a map in either protocol.
func field(r resp.Reply, name string) resp.Reply {
	for pair := range slices.Chunk(r.Elems(), 2) {
		if len(pair) == 2 && pair[0].Text() == name {
			return pair[1]
		}
	}
	return resp.None
}

func texts(r resp.Reply) []string {
	var all []string
	for _, elem := range r.Elems() {
		all = append(all, elem.Text())
	}
	return all
}

// readCommands returns the commands in a reply to COMMAND DOCS, sorted so that a seed always means the same.
func readCommands(docs resp.Reply) []command {
	var commands []command
	for pair := range slices.Chunk(docs.Elems(), 2) {
		doc := pair[1]
		if subs := field(doc, "subcommands"); len(subs.Elems()) > 0 {
			commands = append(commands, readCommands(subs)...)
			continue
		}
		commands = append(commands, command{strings.ToLower(pair[0].Text()), field(doc, "group").Text(), readArguments(doc)})
	}
	slices.SortFunc(commands, func(a, b command) int { return strings.Compare(a.name, b.name) })
	return commands
}

func readArguments(doc resp.Reply) []argument {
	var args []argument
	for _, arg := range field(doc, "arguments").Elems() {
		flags := texts(field(arg, "flags"))
		args = append(args, argument{
			name:         strings.ToLower(field(arg, "name").Text()),
			kind:         field(arg, "type").Text(),
			token:        field(arg, "token").Text(),
			optional:     slices.Contains(flags, "optional"),
			multiple:     slices.Contains(flags, "multiple"),
			repeatsToken: slices.Contains(flags, "multiple_token"),
			parts:        readArguments(arg),
		})
	}
	return args
}

// sentence is one command being drawn from its syntax.
type sentence struct {
	*generator
	command
	words  []string
	count  int    // what numkeys or its like promised; -1 before that
	ranges string // the kind of range that a ZRANGE takes
}

func (g *generator) draw(c command) []string {
	s := sentence{generator: g, command: c, words: strings.Split(strings.ToUpper(c.name), "|"), count: -1}
	s.ranges = g.word("RANK BYSCORE BYLEX")
	if strings.HasPrefix(c.name, "xread") {
		s.count = 1 + g.IntN(2)
	}
	s.sequence(c.args)
	return s.words
}

func (s *sentence) sequence(args []argument) {
	for _, arg := range args {
		switch {
		case arg.name == "sortby" && s.group == "sorted-set" && s.chance(90):
			if s.ranges != "RANK" {
				s.words = append(s.words, s.ranges)
			}
		case !arg.optional || s.chance(40) || arg.name == "key" && s.count > 0:
			s.repeat(arg)
		}
	}
}

func (s *sentence) repeat(arg argument) {
	times := 1
	if arg.multiple {
		if times = 1 + s.IntN(3); s.count >= 0 && s.chance(95) {
			times = s.count
		}
	}
	for i := range times {
		if arg.token != "" && (i == 0 || arg.repeatsToken) {
			s.words = append(s.words, arg.token)
		}
		s.once(arg)
	}
}

func (s *sentence) once(arg argument) {
	switch {
	case arg.kind == "pure-token":
	case arg.kind == "block":
		s.sequence(arg.parts)
	case arg.kind == "oneof":
		s.repeat(pick(s.generator, arg.parts))
	case arg.name == "numkeys" || arg.name == "numfields" || arg.name == "numids":
		s.count = 1 + s.IntN(3)
		s.words = append(s.words, itoa(s.count))
	default:
		s.words = append(s.words, s.value(arg))
	}
}

// tokens lists every keyword of a syntax.
func tokens(args []argument) []string {
	var all []string
	for _, arg := range args {
		if arg.token != "" {
			all = append(all, arg.token)
		}
		all = append(all, tokens(arg.parts)...)
	}
	return all
}
