package arrays

import (
	"slices"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/ds/array"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// fits reports whether there are indexes for that many values from start on.
func fits(start uint64, values []string) bool { return start <= array.MaxIndex-uint64(len(values)-1) }

func arset(c *call.Call) resp.Reply {
	values := c.Args[3:]
	start, err := parseIndex(c.Args[2])
	switch {
	case err != nil:
		return resp.Error(err)
	case !fits(start, values):
		return resp.Fail("ERR array index overflow")
	}
	return store(c, len(values), func(a *array.Array) { a.Set(start, values, c.Limits()) })
}

func armset(c *call.Call) resp.Reply {
	pairs := c.Args[2:]
	if len(pairs)%2 != 0 {
		return resp.Error(call.ErrArity(c.Name))
	}
	indexes, err := parseIndexes(pairs, 2)
	if err != nil {
		return resp.Error(err)
	}
	return store(c, len(indexes), func(a *array.Array) {
		for i, index := range indexes {
			a.Set(index, pairs[2*i+1:][:1], c.Limits())
		}
	})
}

// store lets set write n values, and replies with how many of their indexes were empty.
func store(c *call.Call, n int, set func(*array.Array)) resp.Reply {
	a, err := open(c)
	if err != nil {
		return resp.Error(err)
	}
	before := a.Len()
	set(a)
	c.DB.Changed(c.Args[1], c.Name, n)
	return resp.Int(a.Len() - before)
}

func arinsert(c *call.Call) resp.Reply {
	values := c.Args[2:]
	a, err := open(c)
	switch {
	case err != nil:
		return resp.Error(err)
	case !fits(a.Next, values):
		return resp.Fail("ERR insert index overflow")
	}
	a.Set(a.Next, values, c.Limits())
	a.Next += uint64(len(values))
	c.DB.Changed(c.Args[1], c.Name, len(values))
	return resp.Uint(a.Latest())
}

func arring(c *call.Call) resp.Reply {
	size, ok := num.Int(c.Args[2])
	switch {
	case !ok:
		return resp.Fail("ERR invalid size")
	case size < 1:
		return resp.Fail("ERR size must be positive")
	}
	a, err := open(c)
	if err != nil {
		return resp.Error(err)
	}
	a.FitRing(uint64(size), c.Limits())
	values := c.Args[3:]
	for i := range values {
		a.Next %= uint64(size)
		a.Set(a.Next, values[i:i+1], c.Limits())
		a.Next++
	}
	c.DB.Changed(c.Args[1], c.Name, len(values))
	return resp.Uint(a.Latest())
}

func arseek(c *call.Call) resp.Reply {
	next, err := parsePlace(c.Args[2])
	if err != nil {
		return resp.Error(err)
	}
	a, err := write(c)
	if err != nil {
		return resp.Error(err)
	}
	if a != nil {
		a.Next = next
		c.DB.Changed(c.Args[1], c.Name, 1)
	}
	return resp.Flag(a != nil)
}

func ardel(c *call.Call) resp.Reply { return deleteEach(c, 1) }

func ardelrange(c *call.Call) resp.Reply {
	if len(c.Args)%2 != 0 {
		return resp.Error(call.ErrArity(c.Name))
	}
	return deleteEach(c, 2)
}

// deleteEach removes ranges that are each given by one index or by two.
func deleteEach(c *call.Call, width int) resp.Reply {
	indexes, err := parseIndexes(c.Args[2:], 1)
	if err != nil {
		return resp.Error(err)
	}
	a, err := write(c)
	switch {
	case err != nil:
		return resp.Error(err)
	case a == nil:
		return resp.Int(0)
	}
	before := a.Len()
	for ends := range slices.Chunk(indexes, width) {
		a.DeleteRange(ends[0], ends[width-1], c.Limits())
	}
	removed := before - a.Len()
	if removed > 0 {
		c.DB.Changed(c.Args[1], c.Name, removed)
	}
	return resp.Int(removed)
}
