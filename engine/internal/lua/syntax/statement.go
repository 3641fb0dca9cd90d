package syntax

import (
	"cmp"

	"github.com/yuin/gopher-lua/ast"
)

func (p *parser) atBlockEnd() bool {
	switch p.token.kind {
	case "else", "elseif", "end", "until", tokenEnd:
		return true
	}
	return false
}

// block reads statements in a scope of their own, which starts with the given locals.
func (p *parser) block(locals ...string) []ast.Stmt {
	defer p.function.dropLocals(len(p.function.locals))
	p.declare(locals...)
	return p.statements()
}

func (f *function) dropLocals(keep int) { f.locals = f.locals[:keep] }

func (p *parser) statements() (body []ast.Stmt) {
	p.enter()
	for last := false; !last && !p.atBlockEnd(); p.accept(";") {
		last = p.token.kind == "return" || p.token.kind == "break"
		site := p.addSite(Site{Line: p.line})
		statement := p.statement()
		statement.SetLine(cmp.Or(statement.Line(), site))
		statement.SetLastLine(site)
		body = append(body, statement)
	}
	p.leave()
	return body
}

func (p *parser) statement() ast.Stmt {
	line := p.line
	switch {
	case p.accept("if"):
		return p.ifStatement(line)
	case p.accept("while"):
		condition := p.expression()
		return while(condition.node, p.loopBody("while", line))
	case p.accept("do"):
		body := p.block()
		p.close("end", "do", line)
		return &ast.DoBlockStmt{Stmts: body}
	case p.accept("for"):
		return p.forStatement(line)
	case p.accept("repeat"):
		return p.repeatStatement(line)
	case p.accept("function"):
		return p.functionStatement(line)
	case p.accept("local"):
		return p.localStatement()
	case p.accept("return"):
		if p.atBlockEnd() || p.token.kind == ";" {
			return &ast.ReturnStmt{}
		}
		return &ast.ReturnStmt{Exprs: nodes(p.expressions())}
	case p.accept("break"):
		if p.function.loops == 0 {
			p.fail("no loop to break")
		}
		return &ast.BreakStmt{}
	}
	return p.callOrAssignment()
}

func (p *parser) ifStatement(line int) ast.Stmt {
	first := p.branch()
	last := first
	for branches := 1; p.accept("elseif"); branches++ {
		if branches+p.level > maxHeight {
			p.failTooDeep()
		}
		next := p.branch()
		last.Else, last = []ast.Stmt{next}, next
	}
	if p.accept("else") {
		last.Else = p.block()
	}
	p.close("end", "if", line)
	return first
}

func (p *parser) branch() *ast.IfStmt {
	condition := p.expression()
	p.expect("then")
	return &ast.IfStmt{Condition: condition.node, Then: p.block()}
}

// loop reads a loop's body with read.
func (p *parser) loop(read func() []ast.Stmt) []ast.Stmt {
	f := p.function
	closures := f.closures
	f.loops++
	body := read()
	f.loops--
	if f.closures > closures {
		return closeOnBreak(body)
	}
	return body
}

func (p *parser) loopBody(opener string, line int, locals ...string) []ast.Stmt {
	p.expect("do")
	body := p.loop(func() []ast.Stmt { return p.block(locals...) })
	p.close("end", opener, line)
	return body
}

func (p *parser) repeatStatement(line int) ast.Stmt {
	defer p.function.dropLocals(len(p.function.locals))
	body := p.loop(func() []ast.Stmt {
		body := p.statements()
		p.close("until", "repeat", line)
		return append(body, breakIf(p.expression().node))
	})
	return forever(body)
}

func (p *parser) forStatement(line int) ast.Stmt {
	names := []string{p.name()}
	if p.accept("=") {
		loop := &ast.NumberForStmt{Name: names[0], Init: p.expression().node}
		p.expect(",")
		if loop.Limit = p.expression().node; p.accept(",") {
			loop.Step = p.expression().node
		}
		loop.SetLine(p.addSite(Site{Line: p.line}))
		loop.Stmts = p.loopBody("for", line, names...)
		return loop
	}
	if p.token.kind != "," && p.token.kind != "in" {
		p.fail("'=' or 'in' expected")
	}
	for p.accept(",") {
		names = append(names, p.name())
	}
	p.expect("in")
	line, start := p.line, line
	values := p.expressions()
	return p.iterate(line, names, values, p.loopBody("for", start, names...))
}

func (p *parser) functionStatement(line int) ast.Stmt {
	target := p.variable(p.name())
	for p.accept(".") {
		target = p.index(target, p.text(p.name()))
	}
	var self []string
	if p.accept(":") {
		target, self = p.index(target, p.text(p.name())), []string{"self"}
	}
	return p.assign(line, []expr{target}, []expr{p.functionBody(line, self)})
}

func (p *parser) localStatement() ast.Stmt {
	if p.accept("function") {
		name := p.name()
		p.declare(name)
		return local([]string{name}, p.functionBody(p.line, nil).node)
	}
	names := []string{p.name()}
	for p.accept(",") {
		names = append(names, p.name())
	}
	var values []expr
	if p.accept("=") {
		values = p.expressions()
	}
	p.declare(names...)
	return declaration(names, values)
}

func (p *parser) callOrAssignment() ast.Stmt {
	target := p.suffixed()
	if call, ok := target.node.(*ast.FuncCallExpr); ok && !call.AdjustRet {
		return &ast.FuncCallStmt{Expr: call}
	}
	var targets []expr
	for {
		if !target.assignable {
			p.fail("syntax error")
		}
		if targets = append(targets, target); !p.accept(",") {
			break
		}
		target = p.suffixed()
		p.limit(p.function, len(targets), maxLevels-p.level, "variables in assignment")
	}
	p.expect("=")
	values := p.expressions()
	return p.assign(p.lastLine, targets, values)
}

func (p *parser) functionBody(line int, parameters []string) expr {
	p.function.closures++
	f := &function{outer: p.function, line: line, constants: map[string]bool{}}
	p.function = f
	p.expect("(")
	for more := p.token.kind != ")"; more; more = !f.variadic && p.accept(",") {
		switch {
		case p.token.kind == tokenName:
			parameters = append(parameters, p.name())
		case p.accept("..."):
			f.variadic = true
		default:
			p.fail("<name> or '...' expected")
		}
	}
	if p.declare(parameters...); f.variadic {
		p.declare("arg")
	}
	p.expect(")")
	body := p.block()
	p.close("end", "function", line)
	p.function = f.outer
	if f.variadic && !f.usesDots {
		body = withArgTable(body)
	}
	return expr{node: &ast.FunctionExpr{ParList: &ast.ParList{Names: parameters, HasVargs: f.variadic}, Stmts: body}}
}
