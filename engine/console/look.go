package console

import (
	"errors"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/commands"
	"github.com/kvplay/kvplay/engine/resp"
)

// Watcher follows one engine, and answers a page's questions about it. It changes nothing.
type Watcher interface {
	// Before comes just before each command, in the present and in a replay.
	Before(conn engine.ConnID, args []string)
	// Look answers a question, or reports that the topic is not its own.
	Look(conn engine.ConnID, topic string, args []string) (resp.Reply, bool)
}

// Look asks about the data on view, as one connection sees it. The core build
// takes a topic that it doesn't know for one of the full build's.
func (c *Console) Look(name, topic string, args []string) (resp.Reply, error) {
	m := c.viewed()
	var id engine.ConnID
	if conn := m.find(name); conn != nil {
		id = conn.id
	}
	c.prepareLook(m, id, topic)
	for _, watcher := range m.watchers {
		if reply, ok := watcher.Look(id, topic, args); ok {
			return reply, nil
		}
	}
	if !commands.Full {
		return resp.None, engine.ErrNeedsFull
	}
	return resp.None, errors.New("there is no topic " + topic)
}

// Revision changes whenever Look may answer differently.
func (c *Console) Revision() int { return c.timeline.moves + c.count }
