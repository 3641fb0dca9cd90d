// Package syntax parses the Syntax of a command's row into the tree of
// arguments that COMMAND DOCS shows.
//
// WORDS are literal, [a] is optional, <a|b> is a choice or a group, and "..."
// repeats what it follows. A literal just before a required argument becomes
// that argument's Token, as EX does in "EX seconds:int".
package syntax

import "strings"

// Type is what an argument holds, in the words of COMMAND DOCS.
type Type string

// The types of argument. OneOf and Block have Args of their own.
const (
	String    Type = "string"
	Integer   Type = "integer"
	Double    Type = "double"
	Key       Type = "key"
	Pattern   Type = "pattern"
	UnixTime  Type = "unix-time"
	PureToken Type = "pure-token"
	OneOf     Type = "oneof"
	Block     Type = "block"
)

// Arg is one argument, or a group of them.
type Arg struct {
	Type          Type
	Name          string // of a placeholder
	Token         string // the literal that comes first; `""` stands for an empty one
	Optional      bool
	Multiple      bool
	MultipleToken bool // the token comes again with each repeat
	Args          []Arg

	NameAt, TokenAt int // where they start in the text
}

// Parse returns the arguments in order, and whether the whole text made sense.
func Parse(text string) (args []Arg, ok bool) {
	p := parser{rest: text, size: len(text)}
	args = p.sequence()
	return args, p.rest == "" && !p.broken
}

type parser struct {
	rest   string
	size   int
	broken bool
}

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// sequence reads arguments up to a bar, a closing bracket or the end.
func (p *parser) sequence() (args []Arg) {
	for {
		if p.rest = strings.TrimLeft(p.rest, " "); p.rest == "" || strings.IndexByte("|]>", p.rest[0]) >= 0 {
			return args
		}
		arg := p.argument()
		if n := len(args) - 1; n >= 0 && args[n].isBareToken() && arg.Token == "" && !arg.Optional {
			arg.Token, arg.TokenAt, args = args[n].Token, args[n].TokenAt, args[:n]
		}
		args = append(args, arg)
	}
}

func (a *Arg) isBareToken() bool { return a.Type == PureToken && !a.Optional && !a.Multiple }

func (p *parser) argument() (arg Arg) {
	switch {
	case p.take("["):
		arg = p.group("]")
		arg.Optional = true
	case p.take("<"):
		arg = p.group(">")
	default:
		at := p.size - len(p.rest)
		arg = p.word()
		arg.NameAt, arg.TokenAt = at, at
	}
	if p.take("...") {
		arg.Multiple, arg.MultipleToken = true, arg.Token != "" && arg.Type != PureToken
	}
	return arg
}

func (p *parser) group(closing string) Arg {
	choices := []Arg{block(p.sequence())}
	for p.take("|") {
		choices = append(choices, block(p.sequence()))
	}
	if !p.take(closing) {
		p.broken = true
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return Arg{Type: OneOf, Args: choices}
}

// block makes one argument of several. A token that leads them belongs to the whole.
func block(args []Arg) Arg {
	if len(args) == 1 {
		return args[0]
	}
	whole := Arg{Type: Block, Args: args}
	if len(args) > 0 && args[0].Type != PureToken && !args[0].Optional && !args[0].MultipleToken {
		whole.Token, whole.TokenAt, args[0].Token = args[0].Token, args[0].TokenAt, ""
	}
	return whole
}

func (p *parser) word() Arg {
	end := strings.IndexAny(p.rest, " |[]<>")
	if end < 0 {
		end = len(p.rest)
	}
	word := strings.TrimSuffix(p.rest[:end], "...")
	p.rest = p.rest[len(word):]
	if !strings.ContainsAny(word, "abcdefghijklmnopqrstuvwxyz") {
		return Arg{Type: PureToken, Token: word}
	}
	name, suffix, _ := strings.Cut(word, ":")
	switch {
	case suffix == "string":
		return Arg{Type: String, Name: name}
	case suffix == "int":
		return Arg{Type: Integer, Name: name}
	case suffix == "float":
		return Arg{Type: Double, Name: name}
	case suffix == "key" || word == "key":
		return Arg{Type: Key, Name: name}
	case suffix == "pattern":
		return Arg{Type: Pattern, Name: name}
	case suffix == "time":
		return Arg{Type: UnixTime, Name: name}
	}
	return Arg{Type: String, Name: word} // such as ip:port
}
