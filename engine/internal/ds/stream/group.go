package stream

import (
	"math"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/ds/ordered"
)

// Unknown is a count of entries read that deletions have made impossible to tell.
const Unknown = -1

// Group shares a stream's entries among consumers, and remembers each delivery until it is acknowledged.
type Group struct {
	Name        string
	LastID      ID    // the last that it delivered
	EntriesRead int64 // how many entries were ever added up to that one, or Unknown

	stream    *Stream
	consumers ordered.Map[name, *Consumer]
	numbered  []*Consumer // as a snapshot lists them; a new one renumbers no other
	pending   ordered.Map[ID, *Pending]
	byAge     ordered.Map[ID, *Pending] // by Pending.place
	turns     uint64
	released  int
}

// Consumer is one reader in a group. Its times are in Unix milliseconds.
type Consumer struct {
	Name   string
	Seen   int64 // its last attempt to read or claim
	Active int64 // its last success, or -1

	pending ordered.Map[ID, *Pending]
	number  int // in Group.numbered, from 1
}

// Pending is an entry that was delivered and not yet acknowledged. Only Assign may change it.
type Pending struct {
	ID         ID
	Owner      *Consumer // nil once XNACK has released it
	Time       int64     // of the last delivery, or 0 if released
	Deliveries int64

	turn uint64 // orders equal times
}

// place sorts the released entries first, and then the rest by how long they have been idle.
func (p *Pending) place() ID {
	if p.Owner == nil {
		return ID{0, p.turn}
	}
	return ID{uint64(p.Time) + 1, p.turn}
}

// Redelivered returns the count of deliveries after one more.
func (p *Pending) Redelivered() int64 { return min(p.Deliveries, math.MaxInt64-1) + 1 }

// Groups counts the groups.
func (s *Stream) Groups() int { return s.groups.Len() }

// Group returns a group, or nil if it or the stream is missing.
func (s *Stream) Group(group string) *Group {
	if s == nil {
		return nil
	}
	g, _ := s.groups.Get(name(group))
	return g
}

// EachGroup visits the groups in order of name.
func (s *Stream) EachGroup(visit func(*Group)) { s.groups.Each(func(_ name, g *Group) { visit(g) }) }

// AddGroup makes a group, whose name must be free.
func (s *Stream) AddGroup(group string) *Group {
	g := &Group{Name: strings.Clone(group), stream: s}
	s.groups.Set(name(g.Name), g)
	s.bytes += groupBytes + int64(len(group))
	return g
}

// Destroy removes the group from its stream.
func (g *Group) Destroy() {
	s := g.stream
	s.groups.Delete(name(g.Name))
	s.bytes -= groupBytes + int64(len(g.Name)+g.pending.Len()*pendingBytes)
	g.EachConsumer(func(c *Consumer) { s.bytes -= consumerBytes + int64(len(c.Name)) })
}

// Consumers counts the consumers.
func (g *Group) Consumers() int { return g.consumers.Len() }

// Consumer returns a consumer, or nil.
func (g *Group) Consumer(consumer string) *Consumer {
	c, _ := g.consumers.Get(name(consumer))
	return c
}

// EachConsumer visits the consumers in order of name.
func (g *Group) EachConsumer(visit func(*Consumer)) {
	g.consumers.Each(func(_ name, c *Consumer) { visit(c) })
}

// AddConsumer makes a consumer, whose name must be free.
func (g *Group) AddConsumer(consumer string, now int64) *Consumer {
	c := &Consumer{Name: strings.Clone(consumer), Seen: now, Active: -1, number: len(g.numbered) + 1}
	g.numbered = append(g.numbered, c)
	g.consumers.Set(name(c.Name), c)
	g.stream.bytes += consumerBytes + int64(len(consumer))
	return c
}

// DeleteConsumer removes a consumer, and forgets what it had pending.
func (g *Group) DeleteConsumer(c *Consumer) {
	for id, _, ok := c.pending.First(); ok; id, _, ok = c.pending.First() {
		g.Ack(id)
	}
	last := len(g.numbered) - 1
	moved := g.numbered[last]
	moved.number, g.numbered[c.number-1] = c.number, moved
	moved.pending.Each(func(_ ID, p *Pending) { g.byAge.Change(p.place()) })
	g.numbered[last], g.numbered = nil, g.numbered[:last]
	g.consumers.Delete(name(c.Name))
	g.stream.bytes -= consumerBytes + int64(len(c.Name))
}

// PendingList is a group's or a consumer's pending entries by ID, to read only.
type PendingList = *ordered.Map[ID, *Pending]

// List returns all that the group has pending.
func (g *Group) List() PendingList { return &g.pending }

// List returns all that the consumer has pending.
func (c *Consumer) List() PendingList { return &c.pending }

// Pending returns the record of a delivery, or nil.
func (g *Group) Pending(id ID) *Pending {
	p, _ := g.pending.Get(id)
	return p
}

// Released counts the pending entries that have no owner.
func (g *Group) Released() int { return g.released }

// ByAge visits the pending entries, the longest idle first, until visit returns false.
func (g *Group) ByAge(visit func(*Pending) bool) {
	g.byAge.Walk(ID{}, MaxID, func(_ ID, p *Pending) bool { return visit(p) })
}

// Assign makes an entry pending for a consumer, or for none, in place of any earlier delivery.
func (g *Group) Assign(id ID, owner *Consumer, time, deliveries int64) {
	g.Ack(id)
	g.turns++
	g.link(&Pending{ID: id, Owner: owner, Time: time, Deliveries: deliveries, turn: g.turns})
}

func (g *Group) link(p *Pending) {
	g.pending.Set(p.ID, p)
	g.byAge.Set(p.place(), p)
	if p.Owner == nil {
		g.released++
	} else {
		p.Owner.pending.Set(p.ID, p)
	}
	g.stream.bytes += pendingBytes
}

// Ack forgets a delivery, and reports whether there was one.
func (g *Group) Ack(id ID) bool {
	p, found := g.pending.Delete(id)
	if !found {
		return false
	}
	g.byAge.Delete(p.place())
	if p.Owner == nil {
		g.released--
	} else {
		p.Owner.pending.Delete(id)
	}
	g.stream.bytes -= pendingBytes
	return true
}
