package redis

import "syscall"

// dieWithParent keeps a test that panics or is killed from leaving its server running.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
