package redis

import (
	"errors"
	"io"
	"syscall"
	"time"

	"github.com/kvplay/kvplay/engine/resp"
)

// Closed stands among a connection's replies at the point where the server hung up.
var Closed = resp.Simple("(connection closed)")

// Clients is a set of named connections to one server. Each opens when it is
// first used, and again after it was closed.
type Clients struct {
	Addr     string
	Patience time.Duration // how long Await waits
	conns    map[string]*Conn
}

// Conn returns the connection with a name.
func (c *Clients) Conn(name string) (*Conn, error) {
	if conn := c.conns[name]; conn != nil {
		return conn, nil
	}
	conn, err := Dial(c.Addr)
	if err != nil {
		return nil, err
	}
	if c.conns == nil {
		c.conns = map[string]*Conn{}
	}
	c.conns[name] = conn
	return conn, nil
}

// Send writes a command, and returns when the server has run it or parked it.
func (c *Clients) Send(name string, args []string) error {
	conn, err := c.Conn(name)
	if err != nil {
		return err
	}
	if err := conn.Send(args); err != nil && !isHangup(err) {
		return err
	}
	const readSize = 16 << 10              // what Redis reads from a client in one turn
	for range 2 + len(conn.out)/readSize { // the second is for accepting a new connection, or closing one
		if err := Settle(c.Addr); err != nil {
			return err
		}
	}
	return nil
}

// Take returns what a connection has received since the last Take.
func (c *Clients) Take(name string) ([]resp.Reply, error) {
	var replies []resp.Reply
	for conn := c.conns[name]; conn != nil && conn.Ready(); {
		reply, err := conn.Receive()
		if isHangup(err) {
			delete(c.conns, name)
			return append(replies, Closed), conn.Close()
		} else if err != nil {
			return nil, err
		}
		replies = append(replies, reply)
	}
	return replies, nil
}

func isHangup(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

// Await lets time pass until a connection has something to take, or patience runs out.
func (c *Clients) Await(name string) error {
	if conn := c.conns[name]; conn != nil {
		conn.Await(c.Patience)
	}
	return Settle(c.Addr)
}

// Wait lets time pass.
func (c *Clients) Wait(ms int64) error {
	time.Sleep(time.Duration(ms) * time.Millisecond)
	return Settle(c.Addr)
}

// Hangup closes a connection, and returns when the server has noticed.
func (c *Clients) Hangup(name string) error {
	if conn := c.conns[name]; conn != nil {
		delete(c.conns, name)
		return errors.Join(conn.Close(), Settle(c.Addr))
	}
	return nil
}

// Close closes every connection.
func (c *Clients) Close() {
	for _, conn := range c.conns {
		// A reset leaves no TIME_WAIT, of which a long test would gather enough to run out of ports.
		_, _ = conn.socket.SetLinger(0), conn.Close()
	}
	clear(c.conns)
}

// Inbox is the receiving side of Clients, or of a stand-in for them.
type Inbox interface {
	Take(conn string) ([]resp.Reply, error)
	Await(conn string) error
}

// Collect returns what a connection has received, as one reply. If that is nothing, it can wait for something.
func Collect(target Inbox, conn string, await bool) (resp.Reply, error) {
	replies, err := target.Take(conn)
	if err == nil && len(replies) == 0 && await {
		if err = target.Await(conn); err == nil {
			replies, err = target.Take(conn)
		}
	}
	if len(replies) == 1 {
		return replies[0], err
	}
	return resp.Sequence(replies...), err
}
