package internals_test

import (
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/enginetest"
)

func digestAfter(t *testing.T, lines string) string {
	c := enginetest.Open(engine.Options{})
	c.Must(t, strings.Split(lines, ";")...)
	return c.Do("DEBUG DIGEST").Text()
}

func TestDigestFollowsDataAndNotEncoding(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"SADD s 1 2", "SADD s x 2 1; SREM s x", true},
		{"HSET h a 1 b 2; ZADD z 1 a", "ZADD z 1 a; HSET h b 2 a 1; DEBUG RELOAD", true},
		{"RPUSH l a b", "RPUSH l b a", false},
		{"ZADD z 1 a", "ZADD z 2 a", false},
		{"SET k v", "SET k v EX 9", false},
		{"SET k v", "SELECT 1; SET k v", false},
	} {
		if same := digestAfter(t, c.a) == digestAfter(t, c.b); same != c.same {
			t.Errorf("%q against %q: same is %v", c.a, c.b, same)
		}
	}
}
