package pubsub

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/glob"
	"github.com/kvplay/kvplay/engine/resp"
)

func subscribe(c *call.Call) resp.Reply    { return join(c, channel) }
func ssubscribe(c *call.Call) resp.Reply   { return join(c, shard) }
func unsubscribe(c *call.Call) resp.Reply  { return leave(c, channel) }
func punsubscribe(c *call.Call) resp.Reply { return leave(c, pattern) }
func sunsubscribe(c *call.Call) resp.Reply { return leave(c, shard) }

func psubscribe(c *call.Call) resp.Reply {
	for _, name := range c.Args[1:] {
		if err := glob.Check(name); err != nil {
			return resp.Error(err)
		}
	}
	return join(c, pattern)
}

func join(c *call.Call, k kind) resp.Reply {
	if k == shard && c.Origin == call.FromMulti {
		return resp.Fail("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client")
	}
	h := c.State.(*hub)
	if err := h.held.Admit(c.Server, c.Args[1:], "subscriptions"); err != nil {
		return resp.Error(err)
	}
	return change(c, k, c.Args[1:], h.add)
}

func leave(c *call.Call, k kind) resp.Reply {
	h, names := c.State.(*hub), c.Args[1:]
	if len(names) == 0 {
		if names = h.names(c.Client, k); len(names) == 0 {
			return confirm(c, k, resp.Nil)
		}
	}
	return change(c, k, names, h.remove)
}

// change answers once for each name.
func change(c *call.Call, k kind, names []string, apply func(*call.Client, kind, string)) resp.Reply {
	replies := make([]resp.Reply, len(names))
	for i, name := range names {
		apply(c.Client, k, name)
		replies[i] = confirm(c, k, resp.Bulk(name))
	}
	if len(replies) == 1 {
		return replies[0]
	}
	return resp.Sequence(replies...)
}

// confirm counts channels and patterns together, and shard channels apart.
func confirm(c *call.Call, k kind, name resp.Reply) resp.Reply {
	h := c.State.(*hub)
	count := h.count(c.Client, shard)
	if k != shard {
		count = h.count(c.Client, channel) + h.count(c.Client, pattern)
	}
	return resp.Push(resp.Bulk(c.Name), name, resp.Int(count))
}

func publish(c *call.Call) resp.Reply {
	return resp.Int(c.State.(*hub).publish(channel, c.Args[1], c.Args[2]))
}

func spublish(c *call.Call) resp.Reply {
	return resp.Int(c.State.(*hub).publish(shard, c.Args[1], c.Args[2]))
}

func listChannels(c *call.Call) resp.Reply      { return list(c, channel) }
func listShardChannels(c *call.Call) resp.Reply { return list(c, shard) }

func list(c *call.Call, k kind) resp.Reply {
	if len(c.Args) > 3 {
		return resp.Error(c.ErrSubcommandSyntax())
	}
	if err := glob.Check(c.Args[len(c.Args)-1]); err != nil {
		return resp.Error(err)
	}
	var names []resp.Reply
	c.State.(*hub).byName[k].Each(func(e *listeners) bool {
		if len(c.Args) == 2 || glob.Match(c.Args[2], e.Key) {
			names = append(names, resp.Bulk(e.Key))
		}
		return true
	})
	return resp.Array(names...)
}

func numsub(c *call.Call) resp.Reply      { return countListeners(c, channel) }
func shardnumsub(c *call.Call) resp.Reply { return countListeners(c, shard) }

func countListeners(c *call.Call, k kind) resp.Reply {
	var pairs []resp.Reply
	for _, name := range c.Args[2:] {
		pairs = append(pairs, resp.Bulk(name), resp.Int(len(c.State.(*hub).listeners(k, name))))
	}
	return resp.Array(pairs...)
}

func numpat(c *call.Call) resp.Reply { return resp.Int(c.State.(*hub).byName[pattern].Len()) }
