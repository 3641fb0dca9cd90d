package syntax

// The rewrites. Some turn a construct into a call of a hook, a global that no
// script can name, which package lua supplies. The rest spell a construct with
// simpler ones, where gopher-lua's compiler gets the original wrong.

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/kvplay/kvplay/engine/internal/num"
)

// The hooks.
const (
	HookTable = "(table)" // (list items, keyed items, shape, items...)
	HookArg   = "(arg)"   // (varargs...)
)

// The letters of a shape, which describes a batch of a constructor's items.
// List items after the last letter come from a call or from "...".
const (
	ShapeItem  = 'i'
	ShapeKeyed = 'k'
	ShapeMore  = '+' // the hook returns a function that takes (shape, items...) again
)

func ident(name string) ast.Expr { return &ast.IdentExpr{Value: name} }

func number(n int) ast.Expr { return &ast.NumberExpr{Value: num.Format(n)} }

// single cuts a call or "..." to one value.
func single(node ast.Expr) ast.Expr {
	switch node := node.(type) {
	case *ast.FuncCallExpr:
		node.AdjustRet = true
	case *ast.Comma3Expr:
		node.AdjustRet = true
	}
	return node
}

func isMultiple(node ast.Expr) bool {
	call, isCall := node.(*ast.FuncCallExpr)
	dots, isDots := node.(*ast.Comma3Expr)
	return isCall && !call.AdjustRet || isDots && !dots.AdjustRet
}

func local(names []string, values ...ast.Expr) ast.Stmt {
	return &ast.LocalAssignStmt{Names: names, Exprs: values}
}

func set(target, value ast.Expr) ast.Stmt {
	return &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{value}}
}

// pad is for a loop's body that may start with a jump, as a constant
// condition does. The compiler loses its way when a loop jumps back to one.
func pad(body []ast.Stmt) []ast.Stmt {
	return append([]ast.Stmt{&ast.DoBlockStmt{Stmts: []ast.Stmt{local([]string{"(pad)"})}}}, body...)
}

func forever(body []ast.Stmt) ast.Stmt {
	return &ast.WhileStmt{Condition: &ast.TrueExpr{}, Stmts: pad(body)}
}

func while(condition ast.Expr, body []ast.Stmt) ast.Stmt {
	return forever(append([]ast.Stmt{breakIf(&ast.UnaryNotOpExpr{Expr: condition})}, body...))
}

func breakIf(condition ast.Expr) ast.Stmt {
	return &ast.IfStmt{Condition: condition, Then: []ast.Stmt{&ast.BreakStmt{}}}
}

// declaration adds a spare value, without which "local f = function" would see itself.
func declaration(names []string, values []expr) ast.Stmt {
	list := nodes(values)
	if len(list) == 1 {
		if _, ok := list[0].(*ast.FunctionExpr); ok {
			list = append(list, &ast.NilExpr{})
		}
	}
	return local(names, list...)
}

// opaque hides that an expression is constant. The compiler would work out % and ^
// by its own rules, and takes a constant that is assigned into for a register.
func opaque(e expr) ast.Expr {
	if !e.constant {
		return e.node
	}
	return &ast.LogicalOpExpr{Operator: "and", Lhs: &ast.TrueExpr{}, Rhs: e.node}
}

// iterate gives a generic for exactly three values, as the compiler miscounts any other number.
func (p *parser) iterate(line int, names []string, values []expr, body []ast.Stmt) ast.Stmt {
	const generator, state, control = "(for generator)", "(state)", "(control)"
	loop := &ast.GenericForStmt{Names: names, Exprs: []ast.Expr{ident("(generator)"), ident(state), ident(control)}, Stmts: pad(body)}
	loop.SetLine(p.addSite(Site{line, []Name{{"iterator", generator}}}))
	return &ast.DoBlockStmt{Stmts: []ast.Stmt{local([]string{"(generator)", state, control}, nodes(values)...), loop}}
}

// closeOnBreak makes a loop's own block hold a captured local. Only then does
// break close the upvalues of the blocks inside it.
func closeOnBreak(body []ast.Stmt) []ast.Stmt {
	const name = "(loop)"
	capture := &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: []ast.Stmt{&ast.ReturnStmt{Exprs: []ast.Expr{ident(name)}}}}
	never := &ast.IfStmt{Condition: ident(name), Then: []ast.Stmt{set(ident(name), capture)}}
	return append([]ast.Stmt{local([]string{name}), never}, body...)
}

// withArgTable fills arg, which Lua 5.1 gives to a variadic function that never says "...".
func withArgTable(body []ast.Stmt) []ast.Stmt {
	call := &ast.FuncCallExpr{Func: ident(HookArg), Args: []ast.Expr{&ast.Comma3Expr{}}, AdjustRet: true}
	return append([]ast.Stmt{local([]string{"arg"}, call)}, body...)
}

// assign works out every value before it stores any, and stores from right to left.
func (p *parser) assign(line int, targets, values []expr) ast.Stmt {
	if len(targets) == 1 && len(values) == 1 && (targets[0].name.Kind != "local" || writesOnce(values[0].node)) {
		return set(p.place(line, targets[0], func(e ast.Expr) ast.Expr { return e }), single(values[0].node))
	}
	var steps, stores []ast.Stmt
	hold := func(e ast.Expr) ast.Expr {
		name := "(place " + num.Format(len(steps)) + ")"
		steps = append(steps, local([]string{name}, e))
		return ident(name)
	}
	names := make([]string, len(targets))
	for i, target := range targets {
		names[i] = "(value " + num.Format(i) + ")"
		stores = append(stores, set(p.place(line, target, hold), ident(names[i])))
	}
	slices.Reverse(stores)
	return &ast.DoBlockStmt{Stmts: slices.Concat(steps, []ast.Stmt{local(names, nodes(values)...)}, stores)}
}

// writesOnce reports whether an expression can be compiled straight into a local that it may also read.
func writesOnce(node ast.Expr) bool {
	switch node.(type) {
	case ast.ConstExpr, *ast.IdentExpr, *ast.ArithmeticOpExpr, *ast.StringConcatOpExpr, *ast.AttrGetExpr:
		return true
	}
	return false
}

// place is the left side of an assignment, with its table and key passed through hold.
func (p *parser) place(line int, target expr, hold func(ast.Expr) ast.Expr) ast.Expr {
	switch {
	case target.object != nil:
		return p.operation(&ast.AttrGetExpr{Object: hold(opaque(*target.object)), Key: hold(target.key.node)}, line, *target.object).node
	case target.name.Kind == "global":
		return p.operation(ident(target.name.Text), line).node
	}
	return target.node
}

// table passes a constructor's items to the hook in batches, since each takes a register.
func (p *parser) table(items []item) expr {
	listed, keyed := 0, 0
	for i, it := range items {
		switch {
		case it.key != nil:
			keyed++
		case i < len(items)-1 || !isMultiple(it.value.node):
			listed++
		}
	}
	batch := max(8, len(items)/(maxHeight/2))
	e, args := expr{node: ident(HookTable)}, []ast.Expr{number(listed), number(keyed)}
	for first := true; first || len(items) > 0; first, args = false, nil {
		n := min(batch, len(items))
		shape, values, height := describe(items[:n], n < len(items))
		args = append(append(args, &ast.StringExpr{Value: shape}), values...)
		e = p.operation(&ast.FuncCallExpr{Func: e.node, Args: args, AdjustRet: true}, p.lastLine, expr{height: max(e.height, height)})
		items = items[n:]
	}
	return e
}

func describe(batch []item, more bool) (shape string, values []ast.Expr, height int) {
	for i, it := range batch {
		height = max(height, it.value.height)
		switch {
		case it.key != nil:
			shape, values = shape+string(ShapeKeyed), append(values, it.key.node, single(it.value.node))
			height = max(height, it.key.height)
		case !more && i == len(batch)-1 && isMultiple(it.value.node):
			values = append(values, it.value.node)
		default:
			shape, values = shape+string(ShapeItem), append(values, single(it.value.node))
		}
	}
	if more {
		shape += string(ShapeMore)
	}
	return shape, values, height
}
