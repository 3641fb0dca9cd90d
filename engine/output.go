package engine

// A reply can share its strings with the data, so a small request can describe
// a huge one: HMGET of one large field, named a million times. The host would
// have to write it all out. So each event has an allowance for its outputs, and
// a script has one for all its slices. Past it, a long answer becomes an error,
// and a listener is disconnected, as when it overfills its buffer in Redis.

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/resp"
)

// shortAnswer is the size of an answer that is always given.
const shortAnswer = 256

// begin starts an event, letting go of the last one's outputs.
func (e *Engine) begin() {
	for i := range e.outputs {
		e.outputs[i].Reply = resp.None
	}
	e.outputs = e.outputs[:0]
	if e.script == nil {
		e.allowance = e.server.OutputLimit()
	}
}

func (e *Engine) emit(client *call.Client, kind OutputKind, reply resp.Reply) {
	n := len(e.outputs)
	if n == cap(e.outputs) {
		e.outputs = append(e.outputs, Output{})
	}
	e.outputs = e.outputs[:n+1]
	out := &e.outputs[n] // filled field by field, as WASM calls out to copy a struct of this size
	out.Conn, out.Kind, out.Protocol, out.Reply = ConnID(client.ID), kind, client.Protocol, reply
}

// afford returns an answer, or the error that replaces it.
func (e *Engine) afford(answer resp.Reply) resp.Reply {
	switch size := answer.Size(); {
	case size <= shortAnswer:
	case size <= e.allowance:
		e.allowance -= size
	default:
		return resp.Error(call.ErrReplyTooLarge)
	}
	return answer
}

// mayTell reports whether a client can have a message. If not, it is hung up on when the event settles.
func (e *Engine) mayTell(client *call.Client, message resp.Reply) bool {
	if e.allowance >= 0 {
		e.allowance -= message.Size()
	}
	if e.allowance < 0 && !client.Is(call.Closing) {
		client.Flags |= call.Closing
		e.flooded = append(e.flooded, client)
	}
	return e.allowance >= 0
}

func (e *Engine) dropFlooded() {
	for _, client := range e.flooded {
		e.server.Disconnect(client)
	}
	e.flooded = nil
}
