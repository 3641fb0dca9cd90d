package respserver

import "net"

const readSize = 16 << 10

// A socket is a connection, with the two things that the server does most.
type socket interface {
	net.Conn
	// receive passes on each piece of input until there is no more.
	receive(take taker)
	// tryWrite writes what it can without waiting. Errors are left for Write to find.
	tryWrite(out []byte) int
}

// A taker is given a piece of input, which is good only during the call. It reports whether the client has had
// an answer to all that it has sent. The next piece may be read into room, which spares a copy of a long argument.
type taker func(piece []byte) (answered bool, room []byte)

// plainSocket works with any net.Conn.
type plainSocket struct{ net.Conn }

func (s plainSocket) receive(take taker) {
	usual := make([]byte, readSize)
	for buffer := usual; ; {
		n, err := s.Read(buffer)
		if n > 0 {
			_, room := take(buffer[:n])
			if buffer = usual; len(room) > 0 {
				buffer = room
			}
		}
		if err != nil {
			return
		}
	}
}

func (plainSocket) tryWrite([]byte) int { return 0 }
