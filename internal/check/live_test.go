//go:build oracle

package check

import (
	"testing"

	"github.com/kvplay/kvplay/internal/redis"
)

func TestLiveAgainst(t *testing.T) {
	server, err := redis.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	testAgainst(t, server.Addr)
}
