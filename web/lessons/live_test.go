//go:build oracle

package lessons

import (
	"testing"

	"github.com/kvplay/kvplay/internal/check"
	"github.com/kvplay/kvplay/internal/redis"
)

func TestLiveCourse(t *testing.T) {
	server, err := redis.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	checkCourse(t, check.Options{Against: server.Addr})
}
