package transaction

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/resp"
)

func multi(c *call.Call) resp.Reply {
	if c.Client.Multi != nil {
		return resp.Fail("ERR MULTI calls can not be nested")
	}
	c.Client.Multi = &call.Transaction{}
	return resp.OK
}

func discard(c *call.Call) resp.Reply {
	if c.Client.Multi == nil {
		return resp.Fail("ERR DISCARD without MULTI")
	}
	c.State.(*watches).Release(c.Client)
	return resp.OK
}

// exec goes on after a command fails: there is no rollback.
func exec(c *call.Call) resp.Reply {
	client, w := c.Client, c.State.(*watches)
	transaction := client.Multi
	if transaction == nil {
		return resp.Fail("ERR EXEC without MULTI")
	}
	defer w.Release(client)
	switch {
	case transaction.Failed:
		return resp.Fail("EXECABORT Transaction discarded because of previous errors.")
	case w.isBroken(client):
		return resp.NilArray
	}
	replies := make([]resp.Reply, len(transaction.Queue))
	for i, args := range transaction.Queue {
		entry, _ := c.Server.Table.Resolve(args)
		if err := c.Server.Authorize(client, entry, args, call.FromMulti); err != nil {
			c.Server.Stats.CountError(err.Error())
			replies[i] = resp.Error(err)
		} else {
			replies[i] = c.Server.Invoke(client, entry, args, call.FromMulti)
		}
	}
	return resp.Array(replies...)
}

func watch(c *call.Call) resp.Reply {
	if c.Client.Multi != nil {
		return resp.Fail("ERR WATCH inside MULTI is not allowed")
	}
	if !c.Client.Is(call.WatchBroken) {
		for _, key := range c.Args[1:] {
			c.DB.Find(key) // a key that has already expired must not count as changing later
			c.State.(*watches).add(c.Client, c.DB.Index, key)
		}
	}
	return resp.OK
}

func unwatch(c *call.Call) resp.Reply {
	c.State.(*watches).forget(c.Client)
	return resp.OK
}
