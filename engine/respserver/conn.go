package respserver

import (
	"context"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/resp"
)

const (
	readSize   = 16 << 10
	keptBuffer = 64 << 10 // a larger one is let go once it is empty

	maxUnsent   = 64 << 20  // past this much unsent output, a connection's commands wait
	maxMessages = 32 << 20  // past this much in unsent messages, it is closed
	maxWaiting  = 256 << 20 // and so it is past this much in commands behind a blocked one

	lastWrite = 10 * time.Second // for a closed connection to take what is left
)

// conn is one client. The server's lock guards all but the socket.
type conn struct {
	*Server
	id       engine.ConnID
	client   *call.Client
	socket   net.Conn
	tryWrite func([]byte) int

	parser     parser
	unanswered int   // commands
	waiting    int64 // their size
	farewell   error // a protocol error, to send once they are answered
	closed     bool  // the engine has forgotten it

	out, spare []byte
	unsent     int  // bytes in out, and in the write under way
	messages   int  // how many of those came unasked, or more
	writing    bool // some goroutine will write what is added to out
}

func (c *conn) serve(ctx context.Context) {
	defer context.AfterFunc(ctx, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.abort()
	})()
	in := make([]byte, 0, readSize)
	for {
		in = slices.Grow(in, readSize/2)
		n, err := c.socket.Read(in[len(in):cap(in)])
		if in = in[:len(in)+n]; len(in) >= c.parser.need && n > 0 {
			// Arguments are cut out of this one copy.
			if in = append(in[:0], c.run(string(in))...); len(in) == 0 && cap(in) > keptBuffer {
				in = make([]byte, 0, readSize)
			}
		}
		if err != nil {
			c.leave()
			return
		}
	}
}

// run sends the engine each whole command of the input, and returns the rest.
func (c *conn) run(input string) (rest string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for more := true; more && !c.closed; {
		for c.unsent > maxUnsent && !c.closed {
			c.progress.Wait()
		}
		writer := !c.writing
		c.writing = true
		c.tick()
		for more && c.unsent <= maxUnsent {
			input, more = c.next(input)
		}
		if c.setAlarm(); writer {
			c.writeNow()
		}
	}
	if c.closed {
		return ""
	}
	return input
}

// next runs the command that the input starts with, if it is all there.
func (c *conn) next(input string) (rest string, more bool) {
	if c.closed || c.farewell != nil || input == "" {
		return "", false
	}
	args, rest, err := c.parser.next(input, c.engine.Server().Config.ProtoMaxBulkLen, c.isGuest())
	c.count(len(input)-len(rest), 0)
	switch {
	case err != nil:
		c.farewell = err
		c.sayFarewell()
	case args == nil:
		return rest, false
	case isHTTP(args[0]):
		c.abort()
	default:
		c.unanswered++
		if c.deliver(c.engine.Exec(c.id, args...)); c.unanswered > 0 {
			if c.waiting += call.Size(args); c.waiting > maxWaiting && c.unanswered > 1 {
				c.abort()
			}
		}
	}
	return rest, true
}

// count adds to the traffic that CLIENT LIST and INFO show.
func (c *conn) count(in, out int) {
	for _, traffic := range [...]*call.Traffic{&c.client.Traffic, &c.engine.Server().Stats.Traffic} {
		traffic.In += int64(in)
		traffic.Out += int64(out)
	}
}

// isGuest reports whether the client has yet to give a password.
func (c *conn) isGuest() bool {
	server := c.engine.Server()
	return !c.client.Is(call.Authenticated) && server.Hooks.NeedsPassword != nil && server.Hooks.NeedsPassword()
}

// isHTTP spots a web page that is trying to reach this port through its visitor's browser.
func isHTTP(name string) bool {
	return len(name) == 4 && strings.EqualFold(name, "POST") || len(name) == 5 && strings.EqualFold(name, "Host:")
}

// sayFarewell sends the protocol error in its turn. The reader then sees the socket close, and leaves.
func (c *conn) sayFarewell() {
	if c.farewell != nil && c.unanswered == 0 {
		c.add(resp.Error(c.farewell), resp.RESP2)
		c.finish()
	}
}

// queue takes an output, and reports whether the client is keeping up.
func (c *conn) queue(out engine.Output) bool {
	if c.closed {
		return true
	}
	size := c.add(out.Reply, out.Protocol)
	switch out.Kind {
	case engine.Answer:
		if c.unanswered--; c.unanswered == 0 {
			c.waiting = 0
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
	c.out = resp.Append(c.out, reply, protocol)
	c.unsent += len(c.out) - before
	c.count(0, len(c.out)-before)
	c.startWriter()
	return len(c.out) - before
}

// finish closes the socket once its output is written.
func (c *conn) finish() {
	if !c.closed {
		c.closed = true
		_ = c.socket.SetWriteDeadline(time.Now().Add(lastWrite)) // it fails only if the socket is closed
		c.startWriter()
		c.progress.Broadcast()
	}
}

// abort closes the connection at once.
func (c *conn) abort() {
	c.closed = true
	c.sent(len(c.out))
	c.out = nil
	go c.socket.Close() // it may wait for a write that is under way
	c.forget()
}

func (c *conn) forget() {
	if c.conns[c.id] != nil {
		delete(c.conns, c.id)
		c.deliver(c.engine.Close(c.id))
		c.setAlarm()
	}
	c.progress.Broadcast()
}

// leave handles the end of the client's input. Commands that only wait for a script still run, as in Redis.
func (c *conn) leave() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.engine.Busy() && c.unanswered > 0 && !c.closed {
		if state, _ := c.engine.Conn(c.id); state.Blocked {
			break
		}
		c.progress.Wait()
	}
	c.finish()
	c.forget()
	for c.writing {
		c.progress.Wait()
	}
}
