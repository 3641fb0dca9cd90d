//go:build unix

package redis

import (
	"errors"
	"syscall"
)

// socketReady asks the kernel, since a short deadline can pass before Go tries to read.
func (c *Conn) socketReady() bool {
	var peekErr error
	raw, err := c.socket.SyscallConn()
	if err == nil {
		err = raw.Control(func(fd uintptr) {
			_, _, peekErr = syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK)
		})
	}
	return err != nil || !errors.Is(peekErr, syscall.EAGAIN)
}
