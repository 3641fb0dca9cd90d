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
	return setEach(c, len(values), func(i int) (uint64, string) { return start + uint64(i), values[i] })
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
	return setEach(c, len(indexes), func(i int) (uint64, string) { return indexes[i], pairs[2*i+1] })
}

// setEach stores n elements, and replies with how many of their indexes were empty.
func setEach(c *call.Call, n int, element func(i int) (index uint64, value string)) resp.Reply {
	a, err := open(c)
	if err != nil {
		return resp.Error(err)
	}
	before := a.Len()
	for i := range n {
		index, value := element(i)
		a.Set(index, value, c.Limits())
	}
	c.DB.Changed(c.Args[1], c.Name, n)
	return resp.Int(a.Len() - before)
}

func arinsert(c *call.Call) resp.Reply {
	switch a, err := open(c); {
	case err != nil:
		return resp.Error(err)
	case !fits(a.Next, c.Args[2:]):
		return resp.Fail("ERR insert index overflow")
	default:
		return insert(c, a, c.Args[2:], array.MaxIndex+1)
	}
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
	return insert(c, a, c.Args[3:], uint64(size))
}

// insert writes at the cursor, which wraps round at size, and replies with the last index written.
func insert(c *call.Call, a *array.Array, values []string, size uint64) resp.Reply {
	for _, value := range values {
		a.Set(a.Next%size, value, c.Limits())
		a.Next = a.Next%size + 1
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
