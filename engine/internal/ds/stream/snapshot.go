package stream

import (
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
)

// Clone returns an independent copy.
func (s *Stream) Clone() ds.Value { return ds.Reload(s, Load) }

// Save writes the entries node by node, then the groups and the producers.
func (s *Stream) Save(w *codec.Writer) {
	saveID(w, &ID{}, s.LastID)
	saveID(w, &ID{}, s.MaxDeletedID)
	w.Int(s.EntriesAdded)
	w.Count(s.nodes.Len())
	var previous ID
	s.nodes.Each(func(start ID, n *node) {
		if n.savedAfter != previous {
			n.savedAfter = previous
			n.saved.Change()
		}
		w.Run(&n.saved, func() { s.saveNode(w, previous, start, n) })
		previous = n.last
	})
	w.Count(s.Groups())
	s.EachGroup(func(g *Group) { g.save(w) })
	s.Producers.save(w)
}

func (s *Stream) saveNode(w *codec.Writer, previous, start ID, n *node) {
	saveID(w, &previous, start)
	w.Ints(&n.dead, &n.packed)
	w.Strings(n.fields)
	w.Count(int(n.live))
	s.Walk(start, n.last, func(id ID, pairs []string) bool {
		saveID(w, &previous, id)
		w.Strings(pairs)
		return true
	})
	saveID(w, &previous, n.last)
}

// Load reads what Save wrote.
func Load(r *codec.Reader) ds.Value {
	s := &Stream{LastID: loadID(r, &ID{}), MaxDeletedID: loadID(r, &ID{}), EntriesAdded: r.Int()}
	var previous ID
	for n := r.Count(); n > 0 && r.Holds(s.Bytes()); n-- {
		s.loadNode(r, &previous)
	}
	r.Require(!s.LastID.Before(previous), "a stream has entries past its last ID")
	for n := r.Count(); n > 0 && r.Holds(s.Bytes()); n-- {
		if group := r.String(); r.Require(s.Group(group) == nil, "a group comes twice") {
			s.AddGroup(group).load(r)
		}
	}
	s.Producers.load(r, s.Bytes())
	return s
}

func (s *Stream) loadNode(r *codec.Reader, previous *ID) {
	const disorder = "stream entries are out of order"
	before := *previous
	start, n := loadID(r, previous), new(node)
	r.Require(before.Before(start), disorder)
	r.Ints(&n.dead, &n.packed)
	n.fields, n.live = r.Strings(), int64(r.Count())
	for i := n.live; i > 0 && r.Holds(s.Bytes()); i-- {
		id, pairs := loadID(r, previous), r.Strings()
		r.Require(s.Newest().Before(id) && !id.Before(start), disorder)
		r.Require(len(pairs) > 0 && len(pairs)%2 == 0, "a stream entry is not fields and values")
		s.put(id, pairs)
	}
	n.last = loadID(r, previous)
	r.Require(!n.last.Before(start) && !n.last.Before(s.Newest()), disorder)
	s.putNode(start, n)
}

// saveID writes an ID as its distance from *previous, and makes it the previous one.
func saveID(w *codec.Writer, previous *ID, id ID) {
	w.Int(int64(id.Ms - previous.Ms))
	w.Int(int64(id.Seq - previous.Seq))
	*previous = id
}

func loadID(r *codec.Reader, previous *ID) ID {
	previous.Ms += uint64(r.Int())
	previous.Seq += uint64(r.Int())
	return *previous
}

func (g *Group) save(w *codec.Writer) {
	w.String(g.Name)
	saveID(w, &ID{}, g.LastID)
	w.Int(g.EntriesRead)
	w.Count(g.Consumers())
	for _, c := range g.numbered {
		w.String(c.Name)
		w.Ints(&c.Seen, &c.Active)
	}
	w.Count(g.pending.Len())
	g.byAge.Save(w, func(_ ID, before *Pending, _ ID, p *Pending) {
		var last Pending
		if before != nil {
			last.ID, last.Time = before.ID, before.Time
		}
		owner := 0
		if p.Owner != nil {
			owner = p.Owner.number
		}
		saveID(w, &last.ID, p.ID)
		w.Count(owner)
		w.Int(p.Time - last.Time)
		w.Int(p.Deliveries)
	})
}

func (g *Group) load(r *codec.Reader) {
	g.LastID, g.EntriesRead = loadID(r, &ID{}), r.Int()
	owners := []*Consumer{nil}
	for n := r.Count(); n > 0 && r.Holds(g.stream.Bytes()); n-- {
		consumer := r.String()
		r.Require(g.Consumer(consumer) == nil, "a consumer comes twice")
		c := g.AddConsumer(consumer, 0)
		r.Ints(&c.Seen, &c.Active)
		owners = append(owners, c)
	}
	var last Pending
	for n := r.Count(); n > 0 && r.Holds(g.stream.Bytes()); n-- {
		id, owner := loadID(r, &last.ID), owners[r.Below(len(owners))]
		last.Time += r.Int()
		r.Require(last.Time >= 0, "a delivery is before 1970")
		g.Assign(id, owner, last.Time, r.Int())
	}
}

func (p *Producers) save(w *codec.Writer) {
	w.Ints(&p.duration, &p.maxSize, &p.Added, &p.Duplicates)
	w.Count(p.byName.Len())
	w.Runs(&p.byName.Saved, p.byName.Len(), func(from, to int) {
		for position := from; position < to; position++ {
			entry := p.byName.At(position)
			w.String(entry.Key)
			entry.Value.save(w)
		}
	})
}

func (p *producer) save(w *codec.Writer) {
	w.Count(len(p.queue))
	var previous ID
	for _, m := range p.queue {
		w.String(m.name)
		saveID(w, &previous, p.ids.Get(m.name).Value)
		w.Int(m.until - int64(previous.Ms))
	}
}

func (p *Producers) load(r *codec.Reader, others int64) {
	r.Ints(&p.duration, &p.maxSize, &p.Added, &p.Duplicates)
	r.Require(0 < p.duration && p.duration <= MaxDuration && 0 < p.maxSize && p.maxSize <= MaxSize, "a stream's settings are out of range")
	for n := r.Count(); n > 0 && r.Err() == nil; n-- {
		from, previous := r.String(), ID{}
		for n := r.Count(); n > 0 && r.Holds(others+p.bytes); n-- {
			name, id := r.String(), loadID(r, &previous)
			_, known := p.Find(from, name)
			r.Require(!known, "a producer's message comes twice")
			p.put(from, message{name, r.Int() + int64(id.Ms)}, id)
		}
	}
}
