package query

// The clauses that name a field. Dialect 1 leaves out one whose field is unknown, and later dialects refuse it.

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/ds/geo"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/internal/search/expr"
	"github.com/kvplay/kvplay/engine/internal/search/schema"
	"github.com/kvplay/kvplay/engine/internal/search/shape"
	"github.com/kvplay/kvplay/engine/internal/search/text"
	"github.com/kvplay/kvplay/engine/resp"
)

// A mention is a field's name in a query, and the field, or nil.
type mention struct {
	token
	*schema.Field
}

func (p *parser) mention(t token) mention {
	m := mention{t, p.Schema.Field(t.text)}
	if m.Field == nil && !p.legacy {
		p.failAt(t, "Unknown field")
	}
	return m
}

func (p *parser) field() mention {
	t := p.expect(field)
	t.text = text.Unescape(t.text)
	return p.mention(t)
}

func (p *parser) require(m mention, t schema.Type) {
	if m.Field != nil && m.Type != t && !p.legacy {
		p.failAt(m.token, "Expected a "+t.String()+" field")
	}
}

// on gives a node its field.
func (p *parser) on(m mention, t schema.Type, n *Node) *Node {
	if p.require(m, t); m.Field == nil {
		return nil
	}
	n.Field = m.Field
	return n
}

func (p *parser) fieldClause() *Node {
	m := p.field()
	if p.token.kind == compare {
		return p.comparisonWith(m)
	}
	fields, several := p.Schema.Bit(m.text), p.token.kind == '|'
	for p.take('|') {
		t := p.expectWord()
		p.require(m, schema.Text)
		p.require(p.mention(t), schema.Text)
		fields |= p.Schema.Bit(t.text)
	}
	p.expect(':')
	switch {
	case !several && p.take('{'):
		return p.on(m, schema.Tag, p.tags())
	case !several && p.take('['):
		return p.bracketed(m)
	}
	floor := p.rank(':')
	if p.legacy {
		floor = p.rank(and)
	}
	n := p.expression(floor, !p.legacy).Node
	if p.require(m, schema.Text); n != nil {
		n.Walk(func(n *Node) { n.Fields &= fields })
	}
	return n
}

func (p *parser) missing() *Node {
	p.advance()
	p.expect('(')
	m := p.field()
	p.expect(')')
	if m.Field != nil && !m.IndexMissing {
		p.failAt(m.token, "'ismissing' requires defining the field with 'INDEXMISSING'")
	}
	n := New(Missing)
	n.Field = m.Field
	return n
}

// tags reads after the brace. In dialect 1 closing braces are optional, and the list may go on after one.
func (p *parser) tags() *Node {
	n := New(Tags)
	for more := true; more; more = p.take('|') {
		n.Children = append(n.Children, p.tag())
		for p.legacy && p.token.kind == '}' {
			p.advance()
		}
	}
	if !p.legacy {
		p.expect('}')
	}
	return n
}

func (p *parser) tag() *Node {
	t := p.token
	switch {
	case t.kind == pattern:
		return p.pattern(true)
	case p.take(stopWord):
		return newTerm(t.text)
	}
	n := p.termList(true)
	if n.Kind == Term { // it keeps its case until the field's is known
		if n.Text = t.text; t.kind == param {
			n.Text = p.Params[t.text]
		}
	}
	return n
}

// An operand is a number, or a parameter that stands for one.
type operand struct {
	token
	open bool
}

func (p *parser) operand(mayBeOpen bool) operand {
	open, sign, signs := mayBeOpen && !p.legacy && p.take('('), 1.0, 0
	for p.token.kind == '-' || p.legacy && p.token.kind == '(' {
		if p.advance().kind == '-' {
			sign, signs = -sign, signs+1
		} else {
			open = true
		}
	}
	if p.token.kind != number && (p.token.kind != param || p.legacy || signs > 1) {
		p.syntaxError()
	}
	o := operand{p.advance(), open}
	o.value *= sign
	return o
}

func parseFloat(s string) (float64, bool) {
	if s == "" {
		return 0, true
	}
	return expr.ParseNumber(s)
}

func (p *parser) number(o operand) float64 {
	if o.kind != param {
		return o.value
	}
	f, ok := expr.ParseNumber(p.lookUp(o.text))
	if !ok {
		p.failNumber(o.text)
	}
	return f * o.value
}

func (p *parser) failNumber(name string) {
	p.failParam("Invalid numeric value (" + p.Params[name] + ") for parameter `" + name + "`")
}

// ParseBound reads an end of a range, as FILTER and parameters write it. Outward is -1 for the lower end and 1 for the upper.
func ParseBound(s string, sign, outward float64) (Bound, error) {
	s, open := strings.CutPrefix(s, "(")
	f, ok := parseFloat(s)
	switch f *= sign; {
	case ok && f*outward != math.Inf(-1):
		return Bound{f, open}, nil
	case outward < 0:
		return Bound{}, resp.Fault("Bad lower range: " + s)
	}
	return Bound{}, resp.Fault("Bad upper range: " + s)
}

func (p *parser) bound(o operand, outward float64) Bound {
	if o.kind != param {
		return Bound{o.value, o.open}
	}
	bound, err := ParseBound(p.lookUp(o.text), o.value, outward)
	if err != nil {
		p.failParam(err.Error())
	}
	return Bound{bound.Value, o.open}
}

func (p *parser) comparisonWith(m mention) *Node {
	operator, n := p.advance().text, New(Range)
	at := Bound{p.number(p.operand(false)), len(operator) == 1}
	n.Low, n.High = at, at
	switch operator[0] {
	case '<':
		n.Low = Bound{Value: math.Inf(-1)}
	case '>':
		n.High = Bound{Value: math.Inf(1)}
	case '!':
		return New(Not, p.on(m, schema.Numeric, n))
	}
	return p.on(m, schema.Numeric, n)
}

// bracketed reads after the bracket of a range, a circle, a shape or a vector's radius.
func (p *parser) bracketed(m mention) *Node {
	if !p.legacy && p.isWord() && p.token.kind != number {
		return p.named(m)
	}
	n, first := New(Range), p.operand(true)
	if !p.legacy && !first.open && p.take(']') {
		n.Low.Value = p.number(first)
		n.High = n.Low
		return p.on(m, schema.Numeric, n)
	}
	second := p.operand(true)
	if !p.legacy && (first.open || second.open) || p.token.kind == ']' {
		p.expect(']')
		n.Low, n.High = p.bound(first, -1), p.bound(second, 1)
		return p.on(m, schema.Numeric, n)
	}
	n.Kind, n.Area = Circle, &Area{}
	n.Area.Centre.Longitude, n.Area.Centre.Latitude = p.number(first), p.number(second)
	n.Area.Radius = p.number(p.operand(false))
	if p.legacy && p.token.kind != word {
		p.syntaxError()
	}
	unitKind := p.token.kind
	n.Area.Unit = chars.Lower(p.value())
	p.expect(']')
	if _, err := n.Area.Metres(); err != nil && (p.legacy || unitKind == number) {
		p.fail(err.Error())
	}
	return p.on(m, schema.Geo, n)
}

// Metres returns the radius, or what is wrong with the area.
func (a *Area) Metres() (float64, error) {
	switch unit := geo.Metres(chars.Upper(a.Unit)); {
	case unit == 0:
		return 0, ErrUnit
	case math.Abs(a.Centre.Latitude) > 90 || math.Abs(a.Centre.Longitude) > 180:
		return 0, resp.Fault("Invalid GeoFilter lat/lon")
	case a.Radius <= 0:
		return 0, resp.Fault("Invalid GeoFilter radius")
	default:
		return a.Radius * unit, nil
	}
}

// ErrUnit is for a unit of distance that is not known.
const ErrUnit = resp.Fault("Invalid GeoFilter unit")

// named reads a bracket that starts with a word.
func (p *parser) named(m mention) *Node {
	name := p.advance()
	radius := p.operand(false)
	if radius.kind == param && radius.value > 0 && p.take(']') {
		relation := slices.Index(shape.Relations, chars.Upper(name.text))
		if relation < 0 {
			p.fail("Syntax error: Expecting a geoshape predicate at offset " + num.Format(radius.at))
		}
		n := New(Region)
		n.Relation, n.Text = shape.Relation(relation), p.lookUp(radius.text)
		return p.on(m, schema.Shape, n)
	}
	n := p.newVector(Near)
	if !chars.EqualFold(name.text, "VECTOR_RANGE") {
		p.failAt(name, "Syntax error: expecting vector similarity range command")
	}
	n.Vector.Radius = p.number(radius)
	p.expect(']')
	return p.on(m, schema.Vector, n)
}

// newVector takes the parameter that holds a vector.
func (p *parser) newVector(kind Kind) *Node {
	n, name := New(kind), p.expect(param).text
	n.Vector = &Vector{Param: name, Blob: p.lookUp(name)}
	return n
}

// nearest reads the KNN clause after its arrow. Only attributes may follow it.
func (p *parser) nearest(filter *Node) *Node {
	p.expect('[')
	name := p.token
	if name.kind == number {
		p.syntaxError()
	}
	p.expectWord()
	count := p.token
	if count.kind != param && (count.kind != number || !chars.Only(count.text, chars.Digits)) {
		p.syntaxError()
	}
	p.advance()
	m := p.field()
	n := p.newVector(Nearest)
	if p.on(m, schema.Vector, n); !chars.EqualFold(name.text, "KNN") {
		p.failAt(name, "Syntax error: Expecting Vector Similarity command")
	}
	if n.Vector.Count = int64(min(count.value, 1<<62)); count.kind == param {
		var err error
		if n.Vector.Count, err = strconv.ParseInt(p.lookUp(count.text), 10, 64); err != nil || n.Vector.Count < 0 {
			p.failNumber(count.text)
		}
	}
	for p.isWord() && p.token.kind != number {
		option := p.advance().text
		if chars.EqualFold(option, "AS") {
			n.Vector.Alias = p.value()
			break
		}
		n.Vector.Options = append(n.Vector.Options, Option{option, p.value()})
	}
	if p.expect(']'); p.take(arrow) {
		p.attributes(n)
	}
	if filter != nil {
		n.Children = []*Node{filter}
	}
	return n
}
