package differ

import (
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/internal/oracle/play"
)

func list(words string) resp.Reply { return resp.Array(resp.Bulks(strings.Fields(words))...) }

// The judge must allow for chance and the clock, and for nothing else.
func TestJudge(t *testing.T) {
	for _, c := range []struct {
		command      string
		hashed       bool
		ours, theirs resp.Reply
		agree        bool
	}{
		{"LPOP l 1", false, resp.Nil, resp.NilArray, false},
		{"GET k", false, resp.Simple("OK"), resp.Bulk("OK"), false},
		{"PTTL k", false, resp.Int(5000), resp.Int(4991), true},
		{"PTTL k", false, resp.Int(5000), resp.Int(4900), false},
		{"PTTL k", false, resp.Int(-1), resp.Int(-2), false},
		{"TTL k", false, resp.Int(5), resp.Int(4), false},
		{"HGETALL h", false, list("a 1 b 2"), list("b 2 a 1"), false},
		{"HGETALL h", true, list("a 1 b 2"), list("b 2 a 1"), true},
		{"HGETALL h", true, list("a 1 b 2"), list("b 1 a 2"), false},
		{"LRANGE l 0 -1", true, list("a b"), list("b a"), false},
		{"SRANDMEMBER s 2", false, list("a b"), list("b c"), true},
		{"SRANDMEMBER s 2", false, list("a a"), list("b c"), false},
		{"SRANDMEMBER s -2", false, list("a a"), list("b c"), true},
		{"SRANDMEMBER s 2", false, list("a z"), list("b c"), false},
		{"SRANDMEMBER s 2", false, list("a"), list("b c"), false},
		{"XADD s * a 1", false, resp.Bulk("1000-1"), resp.Bulk("1004-0"), true},
		{"XADD s 7-* a 1", false, resp.Bulk("7-1"), resp.Bulk("7-0"), false},
		{"XLEN s", false, resp.Int(1), resp.Int(2), false},
		{"SCAN 0", false, resp.Array(resp.Bulk("0"), list("a")), resp.Array(resp.Bulk("0"), list("b")), false},
	} {
		j := judge{hashed: c.hashed, start: 1000, now: 1010, previous: map[string]play.Answer{"": {Args: []string{"SMEMBERS", "s"}, Reply: list("a b c")}}}
		if _, ok := j.agree("", []play.Answer{{Args: strings.Fields(c.command), Reply: c.ours}}, []resp.Reply{c.theirs}); ok != c.agree {
			t.Errorf("%s: %s against %s: agreed is %v", c.command, kinds(c.ours), kinds(c.theirs), ok)
		}
	}
}

func TestGateRefusesHarm(t *testing.T) {
	tester := tester{}
	for name, group := range map[string]string{
		"shutdown": "server", "replicaof": "server", "debug": "server", "config|set": "server", "cluster|meet": "cluster",
		"migrate": "generic", "setrange": "string", "srandmember": "set", "eval": "scripting",
	} {
		tester.known = append(tester.known, command{name: name, group: group})
	}
	if err := tester.choose(); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]bool{
		"shutdown": false, "REPLICAOF host 1": false, "DEBUG SEGFAULT": false, "CLUSTER MEET host 1": false, "MIGRATE host 1 k 0 0": false,
		"CONFIG SET hash-max-listpack-value 1 dir /": false, "SETRANGE k 500000000 x": false, "SRANDMEMBER s -2147483649": false,
		"CONFIG SET hash-max-listpack-value 1": true, "SETRANGE k 5 x": true,
	} {
		args := strings.Fields(line)
		if tester.allows(args) != want || tester.allows(append([]string{"EVAL", wrappers[0], "0"}, args...)) != want {
			t.Errorf("%s: allowed should be %v", line, want)
		}
	}
}
