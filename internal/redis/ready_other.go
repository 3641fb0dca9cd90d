//go:build !unix

package redis

import "time"

func (c *Conn) socketReady() bool { return c.Await(10 * time.Millisecond) }
