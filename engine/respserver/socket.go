package respserver

import "net"

const readSize = 16 << 10

// A socket is a connection, with the two things that the server does most.
type socket interface {
	net.Conn
	// receive passes on each piece of input until there is no more. A piece is good only during
	// the call. take reports whether the client has had an answer to all that it has sent.
	receive(take func(piece []byte) (answered bool))
	// tryWrite writes what it can without waiting. Errors are left for Write to find.
	tryWrite(out []byte) int
}

// plainSocket works with any net.Conn.
type plainSocket struct{ net.Conn }

func (s plainSocket) receive(take func([]byte) bool) {
	buffer := make([]byte, readSize)
	for {
		n, err := s.Read(buffer)
		if n > 0 {
			take(buffer[:n])
		}
		if err != nil {
			return
		}
	}
}

func (plainSocket) tryWrite([]byte) int { return 0 }
