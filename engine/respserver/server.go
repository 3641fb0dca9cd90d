// Package respserver puts the engine behind a net.Listener, so that redis-cli
// and client libraries can use it.
//
// One lock guards the engine. Each connection's goroutine reads a batch of
// commands, runs it under the lock and writes its own replies; it never waits
// for a socket while it holds the lock. It is quickest with GOMAXPROCS set to 1.
package respserver

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/resp"
)

const maxClients = 10_000

// Options set up a Server.
type Options struct {
	Seed        uint64 // decides every random choice
	MemoryLimit int64  // in bytes; 0 means engine.DefaultMemoryLimit

	// StoppedAt stops the clock at that time, so that only Advance moves it.
	// By default the clock is the machine's.
	StoppedAt time.Time

	KeepGoroutine bool // see engine.Options
}

// Server is one Redis. Its methods are safe for concurrent use.
type Server struct {
	stopped bool
	alarm   chan struct{} // tells the timekeeper to look again

	mu       sync.Mutex
	engine   *engine.Engine
	conns    map[engine.ConnID]*conn // until their sockets are done with
	recent   *conn                   // had the last output, and most likely has the next
	buffered int64                   // what they hold in all
	spares   [][]byte                // empty buffers for output
	scout    parser                  // for prefetch
	ahead    time.Duration           // of the machine's clock
	wakeAt   int64                   // when the timekeeper will next look
	progress sync.Cond               // a script has ended, output has drained or a connection has closed
}

// New returns an empty server.
func New(options Options) *Server {
	s := &Server{stopped: !options.StoppedAt.IsZero(), alarm: make(chan struct{}, 1), conns: map[engine.ConnID]*conn{}}
	s.progress.L = &s.mu
	started := time.Now()
	setup := engine.Options{Seed: options.Seed, MemoryLimit: options.MemoryLimit, Now: options.StoppedAt.UnixMilli(), KeepGoroutine: options.KeepGoroutine}
	if !s.stopped {
		setup.Now = started.UnixMilli()
		setup.Stopwatch = func() int64 { return time.Since(started).Microseconds() }
	}
	s.engine = engine.New(setup)
	return s
}

// Serve accepts connections until ctx ends or the listener is closed, then
// closes them all. The data stays. Only one Serve may run at a time.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	var running sync.WaitGroup
	defer running.Wait()
	serving, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(serving, func() { listener.Close() })
	running.Go(func() { s.keepTime(serving) })
	for {
		socket, err := listener.Accept()
		var failure interface{ Temporary() bool }
		switch {
		case err == nil:
			if c := s.connect(socket); c != nil {
				running.Go(func() { c.serve(serving) })
			} else {
				running.Go(func() { turnAway(socket) })
			}
		case ctx.Err() != nil || errors.Is(err, net.ErrClosed):
			return nil
		case errors.As(err, &failure) && failure.Temporary(): // as when file descriptors run out
			time.Sleep(20 * time.Millisecond)
		default:
			return err
		}
	}
}

func turnAway(socket net.Conn) {
	defer socket.Close()
	if socket.SetDeadline(time.Now().Add(time.Second)) == nil {
		_, _ = socket.Write(resp.Append(nil, resp.Fail("ERR max number of clients reached"), resp.RESP2))
	}
}

// connect returns nil if there are too many clients.
func (s *Server) connect(socket net.Conn) *conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.conns) >= maxClients {
		return nil
	}
	s.tick()
	c := &conn{Server: s, socket: newSocket(socket), id: s.engine.Connect(socket.RemoteAddr().String())}
	c.client = s.engine.Server().Client(int64(c.id))
	s.conns[c.id] = c
	return c
}

func (s *Server) find(id engine.ConnID) *conn {
	if s.recent == nil || s.recent.id != id {
		s.recent = s.conns[id]
	}
	return s.recent
}

// deliver queues outputs on their connections, and closes those that fall too far behind.
func (s *Server) deliver(outputs []engine.Output) {
	var behind []*conn
	for i := range outputs {
		if c := s.find(outputs[i].Conn); c != nil && !c.queue(&outputs[i]) {
			c.closed, behind = true, append(behind, c)
		}
	}
	for _, c := range behind { // only now: closing is an event, which ends the life of outputs
		c.abort()
	}
	s.shed()
}
