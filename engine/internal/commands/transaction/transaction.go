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
	allowance := c.Server.OutputLimit()
	for i, args := range transaction.Queue {
		entry, _ := c.Server.Table.Resolve(args)
		before := client.Protocol
		if err := c.Server.Authorize(client, entry, args, call.FromMulti); err != nil {
			c.Server.Stats.CountError(err.Error())
			replies[i] = resp.Error(err)
		} else {
			replies[i] = c.Server.Invoke(client, entry, args, call.FromMulti)
		}
		if client.Protocol > before { // after a queued HELLO 3, earlier replies are still RESP2's
			copy(replies, downgrade(replies[:i]))
		}
		if allowance -= replies[i].Size(); allowance < 0 {
			replies[i] = resp.None // the rest must still run
		}
	}
	if allowance < 0 {
		return resp.Error(call.ErrReplyTooLarge)
	}
	return resp.Array(replies...)
}

func downgrade(replies []resp.Reply) []resp.Reply {
	plain := make([]resp.Reply, len(replies))
	for i, reply := range replies {
		if plain[i] = reply.In(resp.RESP2); plain[i].Kind() == resp.KindArray {
			plain[i] = resp.Array(downgrade(reply.Elems())...)
		}
	}
	return plain
}

func watch(c *call.Call) resp.Reply {
	if c.Client.Multi != nil {
		return resp.Fail("ERR WATCH inside MULTI is not allowed")
	}
	if err := c.State.(*watches).names.Admit(c.Server, c.Args[1:], "watched keys"); err != nil {
		c.Client.Set(call.WatchBroken, true) // no transaction may go on as if they were watched
		return resp.Error(err)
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
