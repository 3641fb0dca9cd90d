package pubsub

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
)

// notify publishes a keyspace event on each kind of channel that notify-keyspace-events turns on.
func (h *hub) notify(e keyspace.Event) {
	if len(h.byClient) == 0 {
		return
	}
	send := func(class keyspace.Class, space, name, message string) {
		if h.server.Config.Notify&class != 0 {
			h.publish(channel, "__"+space+"@"+num.Format(e.DB)+"__:"+name, message)
		}
	}
	send(keyspace.KeyspaceChannel, "keyspace", e.Key, e.Name)
	send(keyspace.KeyeventChannel, "keyevent", e.Name, e.Key)
	if len(e.Fields) == 0 {
		return
	}
	counted := make([]string, len(e.Fields))
	for i, field := range e.Fields {
		counted[i] = withLength(field)
	}
	fields := strings.Join(counted, ",")
	send(keyspace.SubkeyspaceChannel, "subkeyspace", e.Key, e.Name+"|"+fields)
	send(keyspace.SubkeyeventChannel, "subkeyevent", e.Name, withLength(e.Key)+"|"+fields)
	if !strings.Contains(e.Key, "\n") { // it separates the key from the field
		for _, field := range e.Fields {
			send(keyspace.SubkeyItemChannel, "subkeyspaceitem", e.Key+"\n"+field, e.Name)
		}
	}
	send(keyspace.SubkeyspaceAndEvents, "subkeyspaceevent", e.Name+"|"+e.Key, fields)
}

func withLength(s string) string { return num.Format(len(s)) + ":" + s }
