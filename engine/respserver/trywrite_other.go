//go:build !unix

package respserver

import "net"

// writerFor has no way to write without waiting here, so it leaves every byte for drain.
func writerFor(net.Conn) func([]byte) int { return func([]byte) int { return 0 } }
