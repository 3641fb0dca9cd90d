// Package respserver puts the engine behind a net.Listener, so that redis-cli
// and client libraries can use it.
//
// One lock guards the engine. Each connection's goroutine reads a batch of
// commands, runs it under the lock and writes its own replies; it never waits
// for a socket while it holds the lock. One more goroutine keeps time: it
// wakes at the engine's deadlines and runs long scripts a slice at a time.
package respserver

import (
	"context"
	"errors"
	"math"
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
	conns    map[engine.ConnID]*conn
	ahead    time.Duration // of the machine's clock
	wakeAt   int64         // when the timekeeper will next look
	progress sync.Cond     // a script has ended, output has drained or a connection has closed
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

// Advance moves the clock forward. Keys expire and blocked clients time out before it returns.
func (s *Server) Advance(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tick()
	d = max(d, 0)
	s.ahead += d
	s.deliver(s.engine.Advance(d.Milliseconds()))
	s.wakeAt = math.MaxInt64
	s.setAlarm()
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

func (s *Server) connect(socket net.Conn) *conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.conns) >= maxClients {
		writerFor(socket)(resp.Append(nil, resp.Fail("ERR max number of clients reached"), resp.RESP2))
		socket.Close()
		return nil
	}
	s.tick()
	c := &conn{Server: s, socket: socket, tryWrite: writerFor(socket), id: s.engine.Connect(socket.RemoteAddr().String())}
	c.client = s.engine.Server().Client(int64(c.id))
	s.conns[c.id] = c
	return c
}

// tick brings the engine's clock up to date.
func (s *Server) tick() {
	if s.stopped {
		return
	}
	if ms := time.Now().Add(s.ahead).UnixMilli() - s.engine.Now(); ms > 0 {
		s.deliver(s.engine.Advance(ms))
	}
}

// deliver queues outputs on their connections, and closes those that fall too far behind.
func (s *Server) deliver(outputs []engine.Output) {
	var behind []*conn
	for _, out := range outputs {
		if c := s.conns[out.Conn]; c != nil && !c.queue(out) {
			c.closed, behind = true, append(behind, c)
		}
	}
	for _, c := range behind { // only now: closing is an event, which ends the life of outputs
		c.abort()
	}
}

// setAlarm wakes the timekeeper if it has work sooner than it thought.
func (s *Server) setAlarm() {
	if at, ok := s.engine.Deadline(); s.engine.Busy() || ok && at < s.wakeAt {
		s.wakeAt = at
		select {
		case s.alarm <- struct{}{}:
		default:
		}
	}
}

func (s *Server) keepTime(ctx context.Context) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		if pause := s.work(); pause > 0 {
			timer.Reset(pause)
			select {
			case <-timer.C:
			case <-s.alarm:
			case <-ctx.Done():
			}
		}
	}
}

// work does what is due, and returns how long nothing more will be.
func (s *Server) work() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tick(); s.engine.Busy() {
		if s.deliver(s.engine.Resume()); !s.engine.Busy() {
			s.progress.Broadcast()
		}
		return 0
	}
	pause := time.Hour.Milliseconds()
	if at, ok := s.engine.Deadline(); ok && !s.stopped {
		pause = min(pause, max(at-s.engine.Now(), 1))
	}
	s.wakeAt = s.engine.Now() + pause
	return time.Duration(pause) * time.Millisecond
}
