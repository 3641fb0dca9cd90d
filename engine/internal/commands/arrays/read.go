package arrays

import (
	"slices"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/ds/array"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// answer replies with something about the command's array, which may be nil.
func answer(c *call.Call, about func(a *array.Array) resp.Reply) resp.Reply {
	a, err := read(c)
	if err != nil {
		return resp.Error(err)
	}
	return about(a)
}

func arcount(c *call.Call) resp.Reply {
	return answer(c, func(a *array.Array) resp.Reply { return resp.Int(a.Len()) })
}

func arlen(c *call.Call) resp.Reply {
	return answer(c, func(a *array.Array) resp.Reply { return resp.Uint(a.Span()) })
}

func arnext(c *call.Call) resp.Reply {
	return answer(c, func(a *array.Array) resp.Reply {
		switch {
		case a == nil:
			return resp.Int(0)
		case a.Next > array.MaxIndex:
			return resp.Nil
		}
		return resp.Uint(a.Next)
	})
}

func arget(c *call.Call) resp.Reply {
	values := armget(c)
	if values.IsError() {
		return values
	}
	return values.Elems()[0]
}

func armget(c *call.Call) resp.Reply {
	return answer(c, func(a *array.Array) resp.Reply {
		indexes, err := parseIndexes(c.Args[2:], 1)
		if err != nil {
			return resp.Error(err)
		}
		values := make([]resp.Reply, len(indexes))
		for i, index := range indexes {
			values[i] = resp.BulkOrNil(a.Get(index))
		}
		return resp.Array(values...)
	})
}

func argetrange(c *call.Call) resp.Reply {
	const most = 1_000_000
	from, to, err := parseRange(c)
	if err != nil {
		return resp.Error(err)
	}
	distance := func(index uint64) uint64 { return max(from, index) - min(from, index) }
	return answer(c, func(a *array.Array) resp.Reply {
		if distance(to) >= most {
			return resp.Fail("ERR range exceeds maximum of " + num.Format(most) + " items")
		}
		values := slices.Repeat([]resp.Reply{resp.Nil}, int(distance(to))+1)
		a.Walk(from, to, func(index uint64, value string) bool {
			values[distance(index)] = resp.Bulk(value)
			return true
		})
		return resp.Array(values...)
	})
}

func arscan(c *call.Call) resp.Reply {
	from, to, err := parseRange(c)
	limit := int64(noLimit)
	switch args := c.Args[4:]; {
	case err != nil || len(args) == 0:
	case len(args) != 2:
		err = call.ErrArity(c.Name)
	case !call.Is(args[0], "LIMIT"):
		err = call.ErrSyntax
	default:
		limit, err = parseLimit(args[1])
	}
	if err != nil {
		return resp.Error(err)
	}
	return answer(c, func(a *array.Array) resp.Reply {
		return (&search{limit: limit, withValues: true, all: true}).run(a, from, to)
	})
}

func arlastitems(c *call.Call) resp.Reply {
	count, ok := num.Int(c.Args[2])
	newestFirst := len(c.Args) > 3
	switch {
	case !ok:
		return resp.Fail("ERR invalid COUNT")
	case count <= 0:
		return resp.Array()
	case len(c.Args) > 4:
		return resp.Error(call.ErrArity(c.Name))
	case newestFirst && !call.Is(c.Args[3], "REV"):
		return resp.Error(call.ErrSyntax)
	}
	return answer(c, func(a *array.Array) resp.Reply {
		if a == nil {
			return resp.Array()
		}
		values, index := make([]resp.Reply, min(count, int64(a.Len()))), a.Latest()
		for i := range values {
			values[i], index = resp.BulkOrNil(a.Get(index)), a.Before(index)
		}
		if !newestFirst {
			slices.Reverse(values)
		}
		return resp.Array(values...)
	})
}

func arinfo(c *call.Call) resp.Reply {
	full := len(c.Args) > 2
	if len(c.Args) > 3 || full && !call.Is(c.Args[2], "FULL") {
		return resp.Error(call.ErrSyntax)
	}
	return answer(c, func(a *array.Array) resp.Reply {
		if a == nil {
			return resp.Error(call.ErrNoSuchKey)
		}
		shape := a.Shape()
		facts := []resp.Reply{
			resp.Bulk("count"), resp.Int(a.Len()),
			resp.Bulk("len"), resp.Uint(a.Span()),
			resp.Bulk("next-insert-index"), resp.Uint(a.Next % (array.MaxIndex + 1)),
			resp.Bulk("slices"), resp.Uint(shape.Slices),
			resp.Bulk("directory-size"), resp.Uint(shape.Directory),
			resp.Bulk("super-dir-entries"), resp.Uint(shape.Blocks),
			resp.Bulk("slice-size"), resp.Uint(shape.SliceSize),
		}
		if !full {
			return resp.Map(facts...)
		}
		dense, sparse := a.Usage()
		return resp.Map(append(facts,
			resp.Bulk("dense-slices"), resp.Uint(dense.Slices),
			resp.Bulk("sparse-slices"), resp.Uint(sparse.Slices),
			resp.Bulk("avg-dense-size"), ratio(dense.Room, dense.Slices),
			resp.Bulk("avg-dense-fill"), ratio(dense.Elements, dense.Room),
			resp.Bulk("avg-sparse-size"), ratio(sparse.Room, sparse.Slices),
		)...)
	})
}

func ratio(total, over uint64) resp.Reply { return resp.Double(float64(total) / float64(max(over, 1))) }
