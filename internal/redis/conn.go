// Package redis talks to a real Redis, and starts a private one.
package redis

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/kvplay/kvplay/engine/resp"
)

// Timeout bounds each dial, write and read.
const Timeout = 30 * time.Second

// Conn is one connection. Replies come as they are on the wire, in whichever protocol it speaks.
type Conn struct {
	socket *net.TCPConn
	in     *bufio.Reader
	out    []byte
}

// Dial connects to host:port.
func Dial(addr string) (*Conn, error) {
	socket, err := net.DialTimeout("tcp", addr, Timeout)
	if err != nil {
		return nil, err
	}
	return &Conn{socket: socket.(*net.TCPConn), in: bufio.NewReader(socket)}, nil
}

// Close hangs up.
func (c *Conn) Close() error { return c.socket.Close() }

// Send writes commands in one piece, and waits for no reply.
func (c *Conn) Send(commands ...[]string) error {
	c.out = c.out[:0]
	for _, args := range commands {
		c.out = resp.AppendCommand(c.out, args...)
	}
	if err := c.socket.SetDeadline(time.Now().Add(Timeout)); err != nil {
		return err
	}
	_, err := c.socket.Write(c.out)
	return err
}

// Receive reads the next reply or push.
func (c *Conn) Receive() (resp.Reply, error) {
	if err := c.socket.SetDeadline(time.Now().Add(Timeout)); err != nil {
		return resp.None, err
	}
	return resp.Parse(c.in)
}

// Do sends a command and reads one reply. An error reply is a reply, not an error.
func (c *Conn) Do(args ...string) (resp.Reply, error) {
	if err := c.Send(args); err != nil {
		return resp.None, err
	}
	return c.Receive()
}

// Await reports whether a reply, or the end of the connection, comes within the limit.
func (c *Conn) Await(limit time.Duration) bool {
	if c.socket.SetDeadline(time.Now().Add(limit)) != nil {
		return true
	}
	_, err := c.in.Peek(1)
	return !errors.Is(err, os.ErrDeadlineExceeded)
}

// Ready reports whether a reply, or the end of the connection, has come already.
func (c *Conn) Ready() bool { return c.in.Buffered() > 0 || c.socketReady() }

// Settle returns once the server has acted on all that was sent to it, and
// written what follows from that. It opens a connection and ends it unused:
// Redis takes one turn of its event loop to accept it and another to close it,
// and no command shows in MONITOR, SLOWLOG or the statistics.
func Settle(addr string) error {
	c, err := Dial(addr)
	if err != nil {
		return err
	}
	defer c.Close()
	if err := c.socket.CloseWrite(); err != nil {
		return err
	}
	if reply, err := c.Receive(); !errors.Is(err, io.EOF) {
		return errors.Join(err, fmt.Errorf("%s did not close an unused connection %s", addr, reply.Text()))
	}
	return nil
}
