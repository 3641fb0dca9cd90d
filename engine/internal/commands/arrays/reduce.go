package arrays

// AROP folds a range into one value. Elements that are not numbers are passed
// over, and a range with no number in it gives nil.

import (
	"math"
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/ds/array"
	"github.com/kvplay/kvplay/engine/internal/float80"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// fold takes elements one at a time.
type fold interface {
	add(value string)
	result() resp.Reply
}

func arop(c *call.Call) resp.Reply {
	from, to, err := parseRange(c)
	if err != nil {
		return resp.Error(err)
	}
	f, err := parseFold(c, call.Upper(c.Args[4]), c.Args[5:])
	if err != nil {
		return resp.Error(err)
	}
	return answer(c, func(a *array.Array) resp.Reply {
		a.Walk(from, to, func(_ uint64, value string) bool {
			f.add(value)
			return true
		})
		return f.result()
	})
}

func parseFold(c *call.Call, operation string, args []string) (f fold, err error) {
	switch operation {
	case "MATCH":
		if len(args) != 1 {
			return nil, resp.Fault("ERR MATCH requires a value argument")
		}
		return &tally{only: &args[0]}, nil
	case "USED":
		f = new(tally)
	case "SUM":
		f = new(sum)
	case "MIN":
		f = &extreme{side: -1}
	case "MAX":
		f = &extreme{side: 1}
	case "AND":
		f = &bitwise{bits: -1, combine: func(a, b int64) int64 { return a & b }}
	case "OR":
		f = &bitwise{combine: func(a, b int64) int64 { return a | b }}
	case "XOR":
		f = &bitwise{combine: func(a, b int64) int64 { return a ^ b }}
	default:
		return nil, resp.Fault("ERR unknown operation")
	}
	if len(args) > 0 {
		return nil, call.ErrArity(c.Name)
	}
	return f, nil
}

// number reads an element. Redis keeps a plain decimal as a double if that prints
// the same and has its two lowest bits to spare, and then computes with the double.
func number(value string) (*float80.Float, bool) {
	f, err := strconv.ParseFloat(value, 64)
	if err == nil && math.Float64bits(f)%4 == 0 && f != math.Trunc(f) && !strings.Contains(value, "e") && resp.FormatDouble(f) == value {
		value = strconv.FormatFloat(f, 'x', -1, 64)
	}
	return float80.Parse(value)
}

type tally struct {
	only  *string
	count int
}

func (t *tally) add(value string) {
	if t.only == nil || *t.only == value {
		t.count++
	}
}

func (t *tally) result() resp.Reply { return resp.Int(t.count) }

type sum struct {
	total    *float80.Float
	infinite float64 // the sum of the infinities, which a Float can't add
}

func (s *sum) add(value string) {
	f, ok := number(value)
	switch {
	case !ok:
	case f.IsInf():
		s.infinite += math.Inf(f.Cmp(new(float80.Float)))
	case s.total == nil:
		s.total = f
	case s.infinite == 0:
		if s.total, ok = s.total.Add(f); !ok {
			s.infinite = math.Inf(f.Cmp(new(float80.Float)))
		}
	}
}

func (s *sum) result() resp.Reply {
	if s.infinite != 0 {
		return resp.Bulk(resp.FormatDouble(s.infinite))
	}
	return floatReply(s.total)
}

type extreme struct {
	side int
	best *float80.Float
}

func (e *extreme) add(value string) {
	if f, ok := number(value); ok && (e.best == nil || f.Cmp(e.best) == e.side) {
		e.best = f
	}
}

func (e *extreme) result() resp.Reply { return floatReply(e.best) }

func floatReply(f *float80.Float) resp.Reply {
	if f == nil {
		return resp.Nil
	}
	return resp.Bulk(f.Significant())
}

type bitwise struct {
	combine func(a, b int64) int64
	bits    int64
	any     bool
}

func (b *bitwise) add(value string) {
	n, ok := num.Int(value)
	if !ok {
		if f, isFloat := number(value); isFloat {
			n, ok = f.Int64()
		}
	}
	if ok {
		b.bits, b.any = b.combine(b.bits, n), true
	}
}

func (b *bitwise) result() resp.Reply {
	if !b.any {
		return resp.Nil
	}
	return resp.Int(b.bits)
}
