package keys

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/resp"
)

func del(c *call.Call) resp.Reply { return count(c, c.DB.Delete) }

func exists(c *call.Call) resp.Reply {
	return count(c, func(key string) bool { return c.DB.Inspect(key).Exists() })
}

// touch works even for a client whose other commands leave no trace.
func touch(c *call.Call) resp.Reply {
	c.Server.NoTouch = false
	return count(c, func(key string) bool { return c.DB.Read(key).Exists() })
}

func count(c *call.Call, test func(key string) bool) resp.Reply {
	n := 0
	for _, key := range c.Args[1:] {
		if test(key) {
			n++
		}
	}
	return resp.Int(n)
}

func typeOf(c *call.Call) resp.Reply { return resp.Simple(c.DB.Inspect(c.Args[1]).Type().String()) }

const switchNote = " Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust."

func objectEncoding(c *call.Call) resp.Reply {
	return object(c, func(it keyspace.Item) resp.Reply { return resp.Bulk(it.Encoding()) })
}

// objectRefcount is always 1: since a value holds its own key, Redis shares none.
func objectRefcount(c *call.Call) resp.Reply {
	return object(c, func(keyspace.Item) resp.Reply { return resp.Int(1) })
}

func objectFreq(c *call.Call) resp.Reply {
	return object(c, func(it keyspace.Item) resp.Reply {
		if c.Server.Config.Recency != keyspace.UseCount {
			return resp.Fail("ERR An LFU maxmemory policy is not selected, access frequency not tracked." + switchNote)
		}
		return resp.Int(c.DB.Frequency(it))
	})
}

func objectIdletime(c *call.Call) resp.Reply {
	return object(c, func(it keyspace.Item) resp.Reply {
		if c.Server.Config.Recency == keyspace.UseCount {
			return resp.Fail("ERR An LFU maxmemory policy is selected, idle time not tracked." + switchNote)
		}
		return resp.Int(c.DB.Idle(it))
	})
}

// object describes a key. A miss is counted, but raises no event.
func object(c *call.Call, describe func(keyspace.Item) resp.Reply) resp.Reply {
	it := c.DB.Find(c.Args[2])
	if !it.Exists() {
		c.Server.Counters.Misses++
		return resp.Nil
	}
	c.Server.Counters.Hits++
	return describe(it)
}
