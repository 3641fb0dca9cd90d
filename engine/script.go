package engine

// A command that runs a script runs as a coroutine. The script yields after a
// counted number of instructions, and the engine returns to its caller, which
// may deliver other events before it calls Resume. The keyspace's clock stands
// still meanwhile. Where the slices fall depends on nothing but the script.
//
// A script that had to wait for its turn takes no slice in the event that frees
// it. So whoever undoes an unfinished script can keep all that finished before it.

import (
	"iter"

	"github.com/kvplay/kvplay/engine/internal/call"
)

type script struct {
	client  *call.Client
	started int64
	busy    error // the answer to other clients once it is slow
	next    func() (struct{}, bool)
	stop    func()
	yield   func(struct{}) bool // nil until its first slice
}

// Busy reports whether a script is paused between two slices. Call Resume until it is not.
func (e *Engine) Busy() bool { return e.script != nil }

// Poised returns the connection whose script is yet to take its first slice. Closing it drops the script.
func (e *Engine) Poised() (id ConnID, ok bool) {
	if e.script == nil || e.script.yield != nil {
		return 0, false
	}
	return ConnID(e.script.client.ID), true
}

// Resume runs the next slice of a paused script.
func (e *Engine) Resume() []Output {
	e.begin()
	if e.script != nil {
		e.stepScript()
	}
	return e.catchUp()
}

func (e *Engine) startScript(client *call.Client, entry *call.Entry, args []string) {
	args = append([]string(nil), args...) // the caller may reuse its slice while the script is paused
	s := &script{client: client, started: e.server.Clock}
	s.next, s.stop = iter.Pull(func(yield func(struct{}) bool) {
		s.yield = yield
		e.run(client, entry, args)
	})
	e.script = s
}

func (e *Engine) stepScript() {
	s := e.script
	if _, paused := s.next(); !paused {
		e.script = nil
		if s.client.Is(call.Closing) {
			e.server.Disconnect(s.client)
		}
	}
}

func (h host) Yield(busy error) {
	own := h.turn
	h.turn, h.script.busy = turn{}, busy
	h.script.yield(struct{}{})
	h.turn = own
}

func (e *Engine) scriptIsSlow() bool {
	return e.script.yield != nil && e.server.Clock-e.script.started >= e.server.Config.BusyReplyThreshold
}

func (e *Engine) isRunning(client *call.Client) bool {
	return client == e.turn.client || e.script != nil && e.script.client == client
}
