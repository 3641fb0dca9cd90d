package engine

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/resp"
)

// host is the engine as handlers see it, kept off the public API.
type host struct {
	*Engine
}

func (h host) Invoke(client *call.Client, entry *call.Entry, args []string, origin call.Origin) resp.Reply {
	reply, _ := h.invoke(client, entry, args, origin)
	return reply
}

func (h host) Send(client *call.Client, message resp.Reply) {
	if client != h.turn.client {
		h.SendNow(client, message)
	} else if h.mayTell(client, message) {
		h.turn.messages = append(h.turn.messages, message)
	}
}

func (h host) SendNow(client *call.Client, message resp.Reply) {
	if h.mayTell(client, message) {
		h.emit(client, Message, message)
	}
}

func (h host) Unblock(client *call.Client, answer resp.Reply) {
	entry, _ := h.server.Table.Resolve(client.Blocked.Retry)
	h.count(client, entry)
	if entry.Has(call.Blocking) { // waiting is not work; DEBUG SLEEP has counted its own time
		h.server.CountDuration(entry, 0)
	}
	if answer.IsError() {
		entry.Stats.Failed++
		h.server.Stats.CountError(answer.Text())
	}
	h.release(client)
	h.answer(client, answer)
}

func (h host) Wake(db *keyspace.DB, key string) { h.waiting.wake(waitKey{db.Index, key}) }

func (h host) Disconnect(client *call.Client) {
	if h.drop(client) {
		h.emit(client, Hangup, resp.None)
	}
}

func (h host) Running() *call.Client { return h.turn.client }

func (h host) InScript() bool { return h.depth > 0 && h.calls[h.depth-1].Origin == call.FromScript }
