package pubsub

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds/dict"
	"github.com/kvplay/kvplay/engine/internal/glob"
	"github.com/kvplay/kvplay/engine/resp"
)

// kind is one of the three separate sets of names that a client can listen to.
type kind int

const (
	channel kind = iota
	pattern
	shard
	kinds
)

// prefixes start the words that name a kind's messages, as in "psubscribe".
var prefixes = [kinds]string{channel: "", pattern: "p", shard: "s"}

type listeners = dict.Entry[[]*call.Client]

// interests are the names that one client listens to.
type interests [kinds]dict.Dict[struct{}]

type hub struct {
	server   *call.Server
	byName   [kinds]dict.Dict[[]*call.Client]
	byClient map[*call.Client]*interests
	held     call.Names
}

func newHub(s *call.Server) call.State {
	h := &hub{server: s, byClient: map[*call.Client]*interests{}}
	s.Publish = h.notify
	s.Hooks.Subscriptions = h.subscriptions
	return h
}

func (h *hub) add(client *call.Client, k kind, name string) {
	if h.byClient[client] == nil {
		h.byClient[client] = &interests{}
		client.Set(call.Subscribed, true)
	}
	name = strings.Clone(name)
	if _, added := h.byClient[client][k].Insert(name); added {
		h.held.Add(name)
		position, _ := h.byName[k].Insert(name)
		entry := h.byName[k].At(position)
		entry.Value = append(entry.Value, client)
	}
}

func (h *hub) remove(client *call.Client, k kind, name string) {
	own := h.byClient[client]
	if own == nil || !own[k].Delete(name) {
		return
	}
	h.held.Remove(name)
	entry := h.byName[k].Get(name)
	if entry.Value = call.Without(entry.Value, client); len(entry.Value) == 0 {
		h.byName[k].Delete(name)
	}
	if own[channel].Len()+own[pattern].Len()+own[shard].Len() == 0 {
		delete(h.byClient, client)
		client.Set(call.Subscribed, false)
	}
}

func (h *hub) names(client *call.Client, k kind) (names []string) {
	if own := h.byClient[client]; own != nil {
		own[k].Each(func(e *dict.Entry[struct{}]) bool {
			names = append(names, e.Key)
			return true
		})
	}
	return names
}

func (h *hub) subscriptions(client *call.Client) (channels, patterns []string) {
	return append(h.names(client, channel), h.names(client, shard)...), h.names(client, pattern)
}

func (h *hub) count(client *call.Client, k kind) int64 {
	if own := h.byClient[client]; own != nil {
		return int64(own[k].Len())
	}
	return 0
}

func (h *hub) listeners(k kind, name string) []*call.Client {
	if entry := h.byName[k].Get(name); entry != nil {
		return entry.Value
	}
	return nil
}

// publish delivers a message on a channel or shard channel, and counts the deliveries.
func (h *hub) publish(k kind, name, message string) int {
	sent := 0
	send := func(clients []*call.Client, words ...string) {
		push := resp.Push(resp.Bulks(words)...)
		for _, client := range clients {
			h.server.Send(client, push)
		}
		sent += len(clients)
	}
	if clients := h.listeners(k, name); clients != nil {
		send(clients, prefixes[k]+"message", name, message)
	}
	if k == channel {
		h.byName[pattern].Each(func(e *listeners) bool {
			if glob.Match(e.Key, name) {
				send(e.Value, "pmessage", e.Key, name, message)
			}
			return true
		})
	}
	return sent
}

func (h *hub) Release(client *call.Client) {
	for k := range kinds {
		for _, name := range h.names(client, k) {
			h.remove(client, k, name)
		}
	}
}

func (h *hub) Gauge(name string, client *call.Client) (int64, bool) {
	for k, total := range [kinds]string{"pubsub_channels", "pubsub_patterns", "pubsubshard_channels"} {
		switch name {
		case total:
			return int64(h.byName[k].Len()), true
		case prefixes[k] + "sub":
			return h.count(client, kind(k)), true
		}
	}
	return int64(len(h.byClient)), name == "pubsub_clients"
}

func (h *hub) Save(w *codec.Writer) {
	for k := range kinds {
		h.byName[k].Each(func(e *listeners) bool {
			for _, client := range e.Value {
				w.Int(client.ID)
				w.Count(int(k))
				w.String(e.Key)
			}
			return true
		})
	}
}

func (h *hub) Load(r *codec.Reader) {
	for h.held.Loading(h.server, r) {
		if client, k, name := h.server.LoadClientID(r), kind(r.Below(int(kinds))), r.String(); client != nil &&
			r.Require(k != pattern || glob.Check(name) == nil, "a subscription's pattern is too complex") {
			h.add(client, k, name)
		}
	}
}
