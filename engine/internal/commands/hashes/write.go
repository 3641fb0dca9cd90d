package hashes

import (
	"github.com/kvplay/kvplay/engine/internal/argv"
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/ds/hash"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// open returns the command's hash, made empty if the key is missing. The caller must then set a field.
func open(c *call.Call) (*hash.Hash, error) {
	h, err := keyspace.Write[*hash.Hash](c.DB, c.Args[1])
	if h == nil && err == nil {
		h = new(hash.Hash)
		c.DB.Put(c.Args[1], h)
	}
	return h, err
}

func hset(c *call.Call) resp.Reply {
	pairs := c.Args[2:]
	if len(pairs)%2 != 0 {
		return resp.Error(call.ErrArity(c.Name))
	}
	h, err := open(c)
	if err != nil {
		return resp.Error(err)
	}
	before := h.Len()
	h.Expect(pairs, c.Limits())
	var fields []string // only notifications need them
	for i := 0; i < len(pairs); i += 2 {
		if c.Server.IsGiven(pairs[i+1]) {
			h.Keep(pairs[i], pairs[i+1], c.Limits())
		} else {
			h.Set(pairs[i], pairs[i+1], c.Limits())
		}
		if c.Server.Config.Notify != 0 {
			fields = append(fields, pairs[i])
		}
	}
	c.DB.ChangedFields(c.Args[1], "hset", len(pairs)/2, fields)
	return resp.Int(h.Len() - before)
}

func hmset(c *call.Call) resp.Reply {
	if reply := hset(c); reply.IsError() {
		return reply
	}
	return resp.OK
}

func hsetnx(c *call.Call) resp.Reply {
	h, err := open(c)
	if err != nil {
		return resp.Error(err)
	}
	_, exists := h.Get(c.Args[2])
	if !exists {
		h.Set(c.Args[2], c.Args[3], c.Limits())
		c.DB.ChangedFields(c.Args[1], "hset", 1, c.Args[2:3])
	}
	return resp.Flag(!exists)
}

func hincrby(c *call.Call) resp.Reply {
	amount, err := argv.Int(c.Args[3])
	if err != nil {
		return resp.Error(err)
	}
	h, err := open(c)
	if err != nil {
		return resp.Error(err)
	}
	var n int64
	var ok bool
	if old, exists := h.Get(c.Args[2]); exists {
		if n, ok = num.Int(old); !ok {
			return resp.Fail("ERR hash value is not an integer")
		}
	}
	if n, ok = num.Add(n, amount); !ok {
		return resp.Error(call.ErrOverflow)
	}
	h.Update(c.Args[2], num.Format(n), c.Limits())
	c.DB.ChangedFields(c.Args[1], "hincrby", 1, c.Args[2:3])
	return resp.Int(n)
}

func hdel(c *call.Call) resp.Reply {
	h, err := keyspace.Write[*hash.Hash](c.DB, c.Args[1])
	if err != nil {
		return resp.Error(err)
	}
	var deleted []string
	for _, field := range c.Args[2:] {
		if h != nil && h.Delete(field) {
			deleted = append(deleted, field)
		}
	}
	if len(deleted) > 0 {
		c.DB.ChangedFields(c.Args[1], "hdel", len(deleted), deleted)
	}
	return resp.Int(len(deleted))
}
