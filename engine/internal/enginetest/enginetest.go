// Package enginetest lets a test type at an engine.
package enginetest

import (
	"testing"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/transcript"
)

// Client is one connection to an engine.
type Client struct {
	*engine.Engine
	ID engine.ConnID
}

// Open connects to a new engine.
func Open(options engine.Options) Client {
	e := engine.New(options)
	return Client{e, e.Connect("")}
}

// Do sends a line as redis-cli would, and returns the first reply. The line must get one at once.
func (c Client) Do(line string) resp.Reply {
	args, err := transcript.Split(line)
	if err != nil {
		panic("enginetest: bad quotes in " + line)
	}
	return c.Exec(c.ID, args...)[0].Reply
}

// Must is Do for lines that prepare a test, which ends if one gives an error.
func (c Client) Must(t testing.TB, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if reply := c.Do(line); reply.IsError() {
			t.Fatalf("%s: %s", line, reply.Text())
		}
	}
}
