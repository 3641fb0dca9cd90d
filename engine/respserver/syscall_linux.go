package respserver

// These calls never block, so Go's scheduler need not be told of them. When it
// is, it often hands the processor to another thread in the middle of a write.

import (
	"syscall"
	"unsafe"
)

func read(fd int, data []byte) (int, error)  { return transfer(syscall.SYS_READ, fd, data) }
func write(fd int, data []byte) (int, error) { return transfer(syscall.SYS_WRITE, fd, data) }

func transfer(call uintptr, fd int, data []byte) (int, error) {
	n, _, errno := syscall.RawSyscall(call, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}
