// Package syntax reads Lua 5.1 into the tree that gopher-lua compiles.
//
// It stands in for gopher-lua's own parser for two reasons. Syntax errors must
// be worded as Lua words them, which a generated parser cannot do. And the tree
// is rewritten as it is built (see lower.go), wherever gopher-lua would compile a
// construct differently from Lua. In place of a line, each node that can fail
// carries the number of a Site, which also names its operands.
package syntax

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/kvplay/kvplay/engine/internal/num"
)

const (
	maxLevels   = 197 // of nested blocks and expressions, as in Redis
	maxLocals   = 200
	maxUpvalues = 60

	// These bound the compiler's recursion, its search for constants, and the size of the tree.
	maxHeight    = 2000
	maxConstants = 20_000
	maxTokens    = 500_000
)

// Site is a place where a running script can fail.
type Site struct {
	Line     int
	Operands []Name
}

// Name is what an error calls an operand, such as local 'x'. It is zero for one that has no name.
type Name struct {
	Kind, Text string
}

type parser struct {
	lexer
	token    token
	lastLine int // of the token before
	tokens   int
	level    int
	function *function
	sites    []Site
}

// function is the scope of the function being read.
type function struct {
	outer     *function
	line      int
	locals    []string
	upvalues  []string
	constants map[string]bool
	loops     int
	closures  int // how many functions it has held so far
	variadic  bool
	usesDots  bool
}

// Parse reads a chunk.
func Parse(source string) (body []ast.Stmt, sites []Site, err *Error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = problem.(*Error)
		}
	}()
	p := &parser{lexer: lexer{rest: source, line: 1}, sites: []Site{{Line: 1}}}
	p.function = &function{variadic: true, constants: map[string]bool{}}
	p.next()
	body = p.block()
	p.expect(tokenEnd)
	return body, p.sites, nil
}

func (p *parser) next() token {
	taken := p.token
	p.lastLine = p.line
	p.token = p.scan()
	if p.tokens++; p.tokens > maxTokens {
		panic(&Error{p.line, "chunk has more than " + num.Format(maxTokens) + " tokens"})
	}
	return taken
}

func (p *parser) lookAhead() string {
	ahead := p.lexer
	return ahead.scan().kind
}

func (p *parser) fail(message string) { p.failNear(message, p.token.text) }

func (p *parser) accept(kind string) bool {
	found := p.token.kind == kind
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(kind string) token {
	if p.token.kind != kind {
		p.fail("'" + kind + "' expected")
	}
	return p.next()
}

// close expects the token that ends what was opened on a line.
func (p *parser) close(kind, opener string, line int) {
	if p.token.kind != kind && line != p.line {
		p.fail("'" + kind + "' expected (to close '" + opener + "' at line " + num.Format(line) + ")")
	}
	p.expect(kind)
}

func (p *parser) name() string { return p.expect(tokenName).text }

func (p *parser) enter() {
	if p.level++; p.level > maxLevels {
		p.failTooDeep()
	}
}

func (p *parser) leave() { p.level-- }

func (p *parser) failTooDeep() { panic(&Error{p.line, "chunk has too many syntax levels"}) }

func (p *parser) limit(f *function, count, most int, what string) {
	if count <= most {
		return
	}
	who := "main function"
	if f.outer != nil {
		who = "function at line " + num.Format(f.line)
	}
	panic(&Error{p.line, who + " has more than " + num.Format(most) + " " + what})
}

func (p *parser) declare(names ...string) {
	f := p.function
	f.locals = append(f.locals, names...)
	p.limit(f, len(f.locals), maxLocals, "local variables")
}

func (p *parser) countConstant(value string) {
	f := p.function
	f.constants[value] = true
	p.limit(f, len(f.constants), maxConstants, "constants")
}

// resolve says whether a variable is a local, an upvalue or a global.
func (p *parser) resolve(f *function, name string) string {
	switch {
	case slices.Contains(f.locals, name):
		return "local"
	case f.outer == nil || p.resolve(f.outer, name) == "global":
		return "global"
	case !slices.Contains(f.upvalues, name):
		f.upvalues = append(f.upvalues, name)
		p.limit(f, len(f.upvalues), maxUpvalues, "upvalues")
	}
	return "upvalue"
}
