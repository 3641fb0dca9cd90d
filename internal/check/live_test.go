//go:build oracle

package check

import (
	"testing"

	"github.com/kvplay/kvplay/internal/redis/redistest"
)

func TestLiveAgainst(t *testing.T) {
	testAgainst(t, redistest.Start(t))
}
