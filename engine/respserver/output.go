package respserver

// Output gathers in a buffer, and one goroutine at a time writes it. Usually
// that is the reader, and the socket takes it all at once. Whatever would
// block goes to a goroutine of its own, so that the reader goes on reading:
// some clients send a whole pipeline before they read any reply.

import (
	"runtime"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/resp"
)

// Connections share a few buffers, so that an idle one holds none.
const maxSpares, maxSpareSize = 16, 256 << 10

// queue takes an output, and reports whether the client is keeping up.
func (c *conn) queue(out *engine.Output) bool {
	if c.closed {
		return true
	}
	size := c.add(out.Reply, out.Protocol)
	switch out.Kind {
	case engine.Answer:
		if c.unanswered--; c.unanswered == 0 {
			c.waiting = 0
			c.recount()
			c.sayFarewell()
		}
	case engine.Message:
		c.messages += size
	case engine.Hangup:
		c.finish()
	}
	// Commands that waited in the engine run whether or not their replies are read.
	return c.messages <= maxMessages && (c.unanswered == 0 || c.unsent <= maxWaiting)
}

func (c *conn) add(reply resp.Reply, protocol resp.Protocol) (size int) {
	before := len(c.out)
	if last := len(c.spares) - 1; c.out == nil && last >= 0 {
		c.out, c.spares = c.spares[last], c.spares[:last]
	}
	c.out = resp.Append(c.out, reply, protocol)
	c.unsent += len(c.out) - before
	c.count(0, len(c.out)-before)
	c.recount()
	c.startWriter()
	return len(c.out) - before
}

// writeNow is called by the reader, with writing set.
func (c *conn) writeNow() {
	if len(c.out) > 0 {
		out := c.takeOutput()
		c.mu.Unlock()
		runtime.Gosched() // other readers run first, so replies leave in a burst, and a client with many connections is woken once
		n := c.socket.tryWrite(out)
		c.mu.Lock()
		if c.sent(n); n < len(out) {
			go c.drain(out[n:])
			return
		}
		c.recycle(out)
	}
	if c.writing = false; len(c.out) > 0 || c.closed {
		c.startWriter()
	}
}

func (c *conn) startWriter() {
	if !c.writing {
		c.writing = true
		go c.drain(nil)
	}
}

// drain writes out, and all that is queued meanwhile.
func (c *conn) drain(out []byte) {
	for {
		var err error
		if len(out) > 0 {
			_, err = c.socket.Write(out)
		}
		c.mu.Lock()
		c.sent(len(out))
		c.recycle(out)
		c.progress.Broadcast()
		if err != nil {
			c.abort()
		}
		if len(c.out) == 0 {
			break
		}
		out = c.takeOutput()
		c.mu.Unlock()
	}
	c.writing = false
	closed := c.closed
	c.mu.Unlock()
	if closed {
		c.socket.Close()
	}
}

func (c *conn) takeOutput() []byte {
	out := c.out
	c.out = nil
	return out
}

func (c *conn) recycle(out []byte) {
	if 0 < cap(out) && cap(out) <= maxSpareSize && len(c.spares) < maxSpares {
		c.spares = append(c.spares, out[:0])
	}
}

func (c *conn) sent(n int) {
	c.unsent -= n
	c.messages = min(c.messages, c.unsent)
	c.recount()
}
