package syntax

import "github.com/yuin/gopher-lua/ast"

// expr is an expression, with what the parser knows about it.
type expr struct {
	node   ast.Expr
	name   Name
	height int // of its tree

	constant    bool // the compiler may work it out
	assignable  bool
	object, key *expr  // of an indexing
	joined      []expr // the operands of a concatenation
}

func nodes(list []expr) []ast.Expr {
	out := make([]ast.Expr, len(list))
	for i, e := range list {
		out[i] = e.node
	}
	return out
}

// operation makes a node that may fail on a line, naming its operands.
func (p *parser) operation(node ast.Expr, line int, operands ...expr) expr {
	site, height := Site{Line: line}, 0
	for _, operand := range operands {
		site.Operands = append(site.Operands, operand.name)
		height = max(height, operand.height)
	}
	if height > maxHeight {
		p.failTooDeep()
	}
	node.SetLine(p.addSite(site))
	return expr{node: node, height: height + 1}
}

func (p *parser) addSite(site Site) int {
	p.sites = append(p.sites, site)
	return len(p.sites) - 1
}

func (p *parser) expressions() []expr {
	list := []expr{p.expression()}
	for p.accept(",") {
		list = append(list, p.expression())
	}
	return list
}

func (p *parser) expression() expr { return p.above(0) }

const unaryPriority = 8

// priorities says how tightly a binary operator holds each side. Other tokens give 0.
func priorities(operator string) (left, right int) {
	switch operator {
	case "or":
		return 1, 1
	case "and":
		return 2, 2
	case "<", ">", "<=", ">=", "==", "~=":
		return 3, 3
	case "..":
		return 5, 4
	case "+", "-":
		return 6, 6
	case "*", "/", "%":
		return 7, 7
	case "^":
		return 10, 9
	}
	return 0, 0
}

// above reads an expression whose operators all bind tighter than limit.
func (p *parser) above(limit int) (e expr) {
	p.enter()
	if operator := p.token.kind; p.accept("not") || p.accept("-") || p.accept("#") {
		e = p.unary(operator, p.above(unaryPriority))
	} else {
		e = p.simple()
	}
	for {
		left, right := priorities(p.token.kind)
		if left <= limit {
			p.leave()
			return e
		}
		operator := p.next().kind
		e = p.binary(operator, e, p.above(right))
	}
}

func (p *parser) unary(operator string, operand expr) expr {
	var node ast.Expr
	switch operator {
	case "not":
		node = &ast.UnaryNotOpExpr{Expr: operand.node}
	case "-":
		node = &ast.UnaryMinusOpExpr{Expr: operand.node}
	default:
		node = &ast.UnaryLenOpExpr{Expr: operand.node}
	}
	e := p.operation(node, p.lastLine, operand)
	e.constant = operator == "-" && operand.constant
	return e
}

func (p *parser) binary(operator string, a, b expr) expr {
	var node ast.Expr
	constant := false
	switch operator {
	case "..":
		return p.concat(a, b)
	case "and", "or":
		node = &ast.LogicalOpExpr{Operator: operator, Lhs: a.node, Rhs: b.node}
	case "%", "^":
		if b.constant {
			a.node = opaque(a)
		}
		node = &ast.ArithmeticOpExpr{Operator: operator, Lhs: a.node, Rhs: b.node}
	case "+", "-", "*", "/":
		node, constant = &ast.ArithmeticOpExpr{Operator: operator, Lhs: a.node, Rhs: b.node}, a.constant && b.constant
	default:
		node = &ast.RelationalOpExpr{Operator: operator, Lhs: a.node, Rhs: b.node}
	}
	e := p.operation(node, p.lastLine, a, b)
	e.constant = constant
	return e
}

// concat names all the operands of a chain, which is one instruction.
func (p *parser) concat(a, b expr) expr {
	operands := []expr{a, b}
	if b.joined != nil {
		operands = append(operands[:1], b.joined...)
	}
	e := p.operation(&ast.StringConcatOpExpr{Lhs: a.node, Rhs: b.node}, p.lastLine, operands...)
	e.joined = operands
	return e
}

func (p *parser) simple() expr {
	switch {
	case p.token.kind == tokenNumber:
		p.countConstant(p.token.value)
		return expr{node: &ast.NumberExpr{Value: p.next().value}, constant: true}
	case p.token.kind == tokenString:
		return p.text(p.next().value)
	case p.token.kind == "{":
		return p.constructor()
	case p.token.kind == "...":
		if !p.function.variadic {
			p.fail("cannot use '...' outside a vararg function")
		}
		p.next()
		p.function.usesDots = true
		return expr{node: &ast.Comma3Expr{}}
	case p.accept("nil"):
		return expr{node: &ast.NilExpr{}}
	case p.accept("true"):
		return expr{node: &ast.TrueExpr{}}
	case p.accept("false"):
		return expr{node: &ast.FalseExpr{}}
	case p.accept("function"):
		return p.functionBody(p.line, nil)
	}
	return p.suffixed()
}

func (p *parser) text(value string) expr {
	p.countConstant(value)
	return expr{node: &ast.StringExpr{Value: value}, constant: true}
}

func (p *parser) variable(name string) expr {
	e := p.operation(ident(name), p.lastLine)
	e.name, e.assignable = Name{p.resolve(p.function, name), name}, true
	if e.name.Kind == "global" {
		p.countConstant(name)
	}
	return e
}

func (p *parser) primary() expr {
	line := p.line
	if p.token.kind == tokenName {
		return p.variable(p.name())
	}
	if !p.accept("(") {
		p.fail("unexpected symbol")
	}
	e := p.expression()
	p.close(")", "(", line)
	return expr{node: single(e.node), name: e.name, height: e.height, constant: e.constant, joined: e.joined}
}

func (p *parser) suffixed() expr {
	e := p.primary()
	for {
		switch {
		case p.accept("."):
			e = p.index(e, p.text(p.name()))
		case p.accept("["):
			key := p.expression()
			p.expect("]")
			e = p.index(e, key)
		case p.accept(":"):
			method := p.name()
			p.countConstant(method)
			e = p.call(&ast.FuncCallExpr{Receiver: e.node, Method: method}, e, expr{name: Name{"method", method}})
		case p.token.kind == "(" || p.token.kind == "{" || p.token.kind == tokenString:
			e = p.call(&ast.FuncCallExpr{Func: e.node}, e)
		default:
			return e
		}
	}
}

func (p *parser) index(object, key expr) expr {
	e := p.operation(&ast.AttrGetExpr{Object: object.node, Key: key.node}, p.lastLine, object, key)
	e.name, e.assignable, e.object, e.key = Name{"field", "?"}, true, &object, &key
	if constant, ok := key.node.(*ast.StringExpr); ok {
		e.name.Text = constant.Value
	}
	return e
}

// call reads the arguments of a call. The last operand is what is called.
func (p *parser) call(node *ast.FuncCallExpr, operands ...expr) expr {
	line := p.line
	var args []expr
	switch p.token.kind {
	case tokenString, "{":
		args = []expr{p.simple()}
	case "(":
		if line != p.lastLine {
			p.fail("ambiguous syntax (function call x new statement)")
		}
		if p.next(); p.token.kind != ")" {
			args = p.expressions()
		}
		p.close(")", "(", line)
	default:
		p.fail("function arguments expected")
	}
	node.Args = nodes(args)
	for _, arg := range args {
		operands[0].height = max(operands[0].height, arg.height)
	}
	return p.operation(node, line, operands...)
}

// item is one entry of a table constructor. A list item has no key.
type item struct {
	key   *expr
	value expr
}

func (p *parser) constructor() expr {
	line := p.line
	var items []item
	for p.expect("{"); p.token.kind != "}"; {
		items = append(items, p.item())
		if !p.accept(",") && !p.accept(";") {
			break
		}
	}
	p.close("}", "{", line)
	return p.table(items)
}

func (p *parser) item() item {
	var key expr
	switch {
	case p.token.kind == tokenName && p.lookAhead() == "=":
		key = p.text(p.name())
	case p.accept("["):
		key = p.expression()
		p.expect("]")
	default:
		return item{value: p.expression()}
	}
	p.expect("=")
	return item{&key, p.expression()}
}
