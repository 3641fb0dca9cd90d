//go:build unix

package respserver

import (
	"net"
	"syscall"
)

// writerFor returns a function that writes as much as a socket takes without
// waiting. Errors are left for an ordinary Write to find.
func writerFor(socket net.Conn) func([]byte) int {
	var raw syscall.RawConn
	switch socket := socket.(type) { // a wrapper must see every byte, even if it exposes its socket
	case *net.TCPConn:
		raw, _ = socket.SyscallConn()
	case *net.UnixConn:
		raw, _ = socket.SyscallConn()
	}
	var data []byte
	var n int
	write := func(fd uintptr) { n, _ = syscall.Write(int(fd), data) }
	return func(out []byte) int {
		if data, n = out, 0; raw != nil {
			_ = raw.Control(write)
		}
		data = nil
		return max(n, 0)
	}
}
