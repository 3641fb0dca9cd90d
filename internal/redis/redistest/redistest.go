// Package redistest gives a test a real Redis of its own, until the test ends.
package redistest

import (
	"testing"

	"github.com/kvplay/kvplay/internal/redis"
)

// Start runs an empty server, and returns its address.
func Start(t testing.TB) string {
	t.Helper()
	server, err := redis.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	return server.Addr
}

// Dial connects to a server.
func Dial(t testing.TB, addr string) *redis.Conn {
	t.Helper()
	conn, err := redis.Dial(addr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}
