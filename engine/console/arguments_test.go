//go:build !core

package console

// Hints, completion and the panels see every line, even those that the engine refuses.

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/console/protocol"
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/session"
	"github.com/kvplay/kvplay/engine/transcript"
)

const keyOfEachType = `SET text 1 EX 100
RPUSH list a 1
SADD set a 1
ZADD zset 1 a 2 1
HSET hash a 1
XADD stream 1 a 1
XGROUP CREATE stream a 0
ARSET array 0 a 1`

var (
	keyNames   = []string{"text", "list", "set", "zset", "hash", "stream", "array", "missing"}
	plainWords = []string{"0", "1", "2", "-1", "a"}
	oddWords   = []string{
		"", " ", "\x00", "\xff", "a b", `"`, "<key>", "*", "$", ">", "-", "+", "(", "[", "#", "1-*", "–1", "a\u00a0b", "{", ":",
		"1.5", "nan", "-inf", "4294967296", "9223372036854775807", "-9223372036854775808", strings.Repeat("é", 150),
	}
)

// argumentsFor draws from the keys, the command's own options and example, and plain and odd words.
func argumentsFor(random *rand.Rand, entry *call.Entry, count int) []string {
	example, _ := transcript.Split(entry.Example)
	own := append(strings.FieldsFunc(entry.Usage(), func(r rune) bool { return strings.ContainsRune(" []<>|.", r) }), example...)
	args := strings.Fields(entry.Title())
	for i := range count {
		pools := [][]string{keyNames, plainWords, plainWords, own, oddWords}
		if at := len(args); at < len(example) {
			pools = append(pools, example[at:at+1], example[at:at+1])
		}
		pool := pools[random.IntN(len(pools))]
		if i == 0 && len(entry.Keys) > 0 && random.IntN(2) == 0 {
			pool = keyNames
		}
		args = append(args, pool[random.IntN(len(pool))])
	}
	return args
}

// typeAndLook does what a page does for one line, and returns what the line printed.
func typeAndLook(t *testing.T, c *Console, args []string) []Line {
	line := transcript.Join(args)
	defer func() {
		if fault := recover(); fault != nil {
			t.Logf("the line was %q", line)
			panic(fault)
		}
	}()
	look := func(topic string, query protocol.Args) {
		if _, err := c.Look("", topic, query); err != nil {
			t.Errorf("%q: the topic %s gave %v", line, topic, err)
		}
	}
	look(protocol.LookAssist, protocol.AssistQuery{Line: line[:len(line)-1]}.Args())
	look(protocol.LookAssist, protocol.AssistQuery{Line: line + " "}.Args())
	lines := c.Run(line)
	look(protocol.LookTree, protocol.TreeQuery{Count: 100}.Args())
	look(protocol.LookPatterns, nil)
	for _, key := range args[1:] {
		look(protocol.LookKey, protocol.KeyQuery{Key: protocol.Bytes(key)}.Args())
	}
	return lines
}

// isAtRest reports whether the next line would run as it does on a new connection.
func isAtRest(c *Console, printed []Line) bool {
	answered := slices.ContainsFunc(printed, func(line Line) bool { return line.Kind == session.Reply || line.Kind == session.Error })
	state := c.Connections()[0]
	return answered && state.Prompt == defaultPrompt+"> " && !state.Monitoring && !c.Engine().Server().Paused()
}

func TestEveryCommandTakesAnyArguments(t *testing.T) {
	const mostArguments, draws = 5, 4
	fresh := func() *Console {
		c := New(Options{Record: true, MemoryLimit: 1 << 20, Now: start})
		c.Run(keyOfEachType)
		return c
	}
	random := rand.New(rand.NewPCG(1, 0))
	hints := map[string]bool{}
	for _, entry := range fresh().table().All() {
		c := fresh()
		for n := range 1 + mostArguments*draws {
			args := argumentsFor(random, entry, (n+draws-1)/draws)
			printed := typeAndLook(t, c, args)
			if len(printed) == 0 || printed[0].Kind != session.Command {
				t.Fatalf("%q never ran", args)
			}
			for _, line := range printed {
				for _, hint := range line.Hints {
					hints[hint.ID] = true
				}
			}
			if !isAtRest(c, printed) {
				c = fresh()
			}
		}
	}
	for _, id := range []string{"hint.syntax", "hint.wrongType", "hint.spaces", "hint.placeholder", "hint.oldForm", "hint.dash"} {
		if !hints[id] {
			t.Errorf("no line led to %s", id)
		}
	}
}
