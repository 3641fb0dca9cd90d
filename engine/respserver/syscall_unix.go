//go:build unix && !linux

package respserver

import "syscall"

var read, write = syscall.Read, syscall.Write
