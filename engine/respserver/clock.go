package respserver

// The engine reads no clock. It is told the time before each batch of commands,
// and by the timekeeper: a goroutine that wakes at the engine's deadlines, and
// runs long scripts a slice at a time.

import (
	"context"
	"math"
	"time"
)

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

// tick brings the engine's clock up to date.
func (s *Server) tick() {
	if s.stopped {
		return
	}
	if ms := time.Now().Add(s.ahead).UnixMilli() - s.engine.Now(); ms > 0 {
		s.deliver(s.engine.Advance(ms))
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
