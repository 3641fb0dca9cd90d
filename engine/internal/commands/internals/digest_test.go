package internals_test

import (
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine"
)

func digestAfter(lines string) string {
	e := engine.New(engine.Options{})
	conn := e.Connect("")
	for line := range strings.SplitSeq(lines, ";") {
		e.Exec(conn, strings.Fields(line)...)
	}
	return e.Exec(conn, "DEBUG", "DIGEST")[0].Reply.Text()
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
		if same := digestAfter(c.a) == digestAfter(c.b); same != c.same {
			t.Errorf("%q against %q: same is %v", c.a, c.b, same)
		}
	}
}
