//go:build unix

package respserver

// A request costs one read and one write. net.Conn would add a read that finds
// nothing, since a client that has just been answered has seldom sent more yet.
// The poller reports whatever arrives after a read, so it is safe to wait at
// once, but for one case: the end of the input, if it came along with the last
// piece. A deadline makes up for that.

import (
	"errors"
	"net"
	"os"
	"syscall"
	"time"
)

// lookAgain is how long a skipped read may be put off.
const lookAgain = 50 * time.Millisecond

type directSocket struct {
	net.Conn
	raw syscall.RawConn

	write   func(fd uintptr) // made once, to spare an allocation for each reply
	out     []byte
	written int
}

func newSocket(conn net.Conn) socket {
	s := &directSocket{Conn: conn}
	switch conn := conn.(type) { // a wrapper must see every byte, even if it exposes its socket
	case *net.TCPConn:
		s.raw, _ = conn.SyscallConn()
	case *net.UnixConn:
		s.raw, _ = conn.SyscallConn()
	}
	if s.raw == nil {
		return plainSocket{conn}
	}
	s.write = func(fd uintptr) { s.written, _ = write(int(fd), s.out) }
	return s
}

func (s *directSocket) tryWrite(out []byte) int {
	s.out, s.written = out, 0
	_ = s.raw.Control(s.write)
	s.out = nil
	return max(s.written, 0)
}

// receive stays inside one raw.Read, as each new one forgets what the poller has seen.
func (s *directSocket) receive(take taker) {
	usual, timed := make([]byte, readSize), false
	buffer := usual
	readReady := func(fd uintptr) (ended bool) {
		for {
			n, err := read(int(fd), buffer)
			if errors.Is(err, syscall.EINTR) {
				continue
			} else if n <= 0 {
				return !errors.Is(err, syscall.EAGAIN)
			}
			wasAll := n < len(buffer)
			answered, room := take(buffer[:n])
			if buffer = usual; len(room) > 0 {
				buffer = room
			}
			if answered && wasAll {
				timed = timed || s.SetReadDeadline(time.Now().Add(lookAgain)) == nil
				return false
			}
		}
	}
	for errors.Is(s.raw.Read(readReady), os.ErrDeadlineExceeded) && s.SetReadDeadline(time.Time{}) == nil {
		timed = false
	}
}
