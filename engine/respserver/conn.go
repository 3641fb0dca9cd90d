package respserver

import (
	"context"
	"strings"
	"unsafe"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/counters"
	"github.com/kvplay/kvplay/engine/internal/request"
)

// conn is one client. The server's lock guards all but the socket.
type conn struct {
	*Server
	route  // its ID is 0 once the server has forgotten it
	redis  *call.Server
	client *call.Client
	socket socket
	held   int64 // its part of the server's buffered

	parser     request.Parser
	partial    []byte // input that the parser can't use yet
	allocated  int    // the capacity of the buffer that commands are now cut from
	received   int64  // the memory that those two hold
	unanswered int    // commands
	waiting    int64  // their size
	farewell   error  // a protocol error, to send once they are answered
	closed     bool   // it takes no more commands or output
	gone       bool   // and its buffers no longer count

	out      []byte   // the buffer that output is added to
	backlog  [][]byte // full ones, which come before it
	pinned   int      // the capacity of those, and of the one being written
	unsent   int      // bytes in all of them
	messages int      // how many of those came unasked, or more
	writing  bool     // some goroutine will write what is added to out
}

func (c *conn) serve(ctx context.Context) {
	defer context.AfterFunc(ctx, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.abort()
	})()
	c.socket.receive(c.take)
	c.leave()
}

// take runs the commands that a piece of input completes.
func (c *conn) take(piece []byte) (answered bool, room []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.partial = append(c.partial, piece...); len(c.partial) >= c.parser.Need {
		input := codec.AsString(c.partial) // arguments are cut out of this one copy
		c.partial, c.allocated = nil, cap(c.partial)
		c.keep(c.run(input))
		c.parser.Detach()
	} else if cap(c.partial) < min(c.parser.Need, len(c.partial)+readSize) {
		c.keep(codec.AsString(c.partial))
	}
	if c.closed || c.farewell != nil {
		c.dropInput()
	}
	c.received = int64(cap(c.partial)) + c.parser.Size
	c.recount()
	c.shed()
	if cap(c.partial) > readSize {
		room = c.partial[len(c.partial):cap(c.partial)]
	}
	return c.received == 0 && c.unanswered == 0, room
}

// keep holds on to input that the parser can't use yet. A long argument's room grows in few steps, yet only as fast as it really arrives.
func (c *conn) keep(input string) {
	const growth = 72
	spare := readSize
	if c.parser.Need > readSize {
		spare = 256 // enough for options such as EX 60, and little to waste if a key keeps the buffer
	}
	c.partial = withRoom(input, min(growth*len(input), c.parser.Need+spare))
}

// withRoom copies input to a buffer of at least that size. Unlike make, a Builder does not fill its room with zeros.
func withRoom(input string, size int) []byte {
	if input == "" {
		return nil
	}
	var b strings.Builder
	b.Grow(max(size, len(input)))
	b.WriteString(input)
	return unsafe.Slice(unsafe.StringData(b.String()), b.Cap())[:len(input)]
}

func (c *conn) dropInput() {
	c.parser, c.partial, c.received = request.Parser{}, nil, 0
	c.recount()
}

// run sends the engine each whole command of the input, and returns the rest.
func (c *conn) run(input string) (rest string) {
	for more := true; more && !c.closed; {
		for c.unsent > maxUnsent && !c.closed {
			c.progress.Wait()
		}
		writer := !c.writing
		c.writing = true
		c.tick()
		for unseen := len(input); more && c.unsent <= maxUnsent; {
			if len(input) <= unseen && c.parser.Missing == 0 {
				unseen = c.prefetch(input)
			}
			input, more = c.next(input)
		}
		if c.setAlarm(); writer {
			c.writeNow()
		}
	}
	return input
}

// next runs the command that the input starts with, if it is all there.
func (c *conn) next(input string) (rest string, more bool) {
	if c.closed || c.farewell != nil || input == "" {
		return "", false
	}
	args, rest, err := c.parser.Next(input, c.redis.Config.ProtoMaxBulkLen, c.isGuest())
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
		if c.deliver(c.exec(args)); c.unanswered > 0 {
			if c.waiting += call.Size(args); c.waiting > maxWaiting && c.unanswered > 1 {
				c.abort()
			}
		}
	}
	return rest, true
}

// exec lets the engine keep an argument that fills four fifths of its buffer. Go may round a copy up by as much.
func (c *conn) exec(args []string) []engine.Output {
	for _, arg := range args {
		if len(arg) >= c.allocated-c.allocated/5 {
			c.redis.Given = arg
		}
	}
	outputs := c.group.Exec(c.port, c.id, args)
	c.redis.Given = ""
	return outputs
}

// count adds to the traffic that CLIENT LIST and INFO show.
func (c *conn) count(in, out int) {
	for _, traffic := range [...]*counters.Traffic{&c.client.Traffic, &c.redis.Stats.Traffic} {
		traffic.In += int64(in)
		traffic.Out += int64(out)
	}
}

// isGuest reports whether the client has yet to give a password.
func (c *conn) isGuest() bool {
	return !c.client.Is(call.Authenticated) && c.redis.Hooks.NeedsPassword != nil && c.redis.Hooks.NeedsPassword()
}

// isHTTP spots a web page that is trying to reach this port through its visitor's browser.
func isHTTP(name string) bool {
	return len(name) == 4 && strings.EqualFold(name, "POST") || len(name) == 5 && strings.EqualFold(name, "Host:")
}
