//go:build !unix

package respserver

import "net"

func newSocket(conn net.Conn) socket { return plainSocket{conn} }
