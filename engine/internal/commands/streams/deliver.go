package streams

import (
	"github.com/kvplay/kvplay/engine/internal/ds/stream"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// delivery is one stream's part of XREADGROUP.
type delivery struct {
	*reading
	s     *stream.Stream
	g     *stream.Group
	to    *stream.Consumer
	found []resp.Reply
}

func (r *reading) serveGroup(key string, s *stream.Stream, after stream.ID) (found []resp.Reply, ok bool) {
	d := delivery{reading: r, s: s, g: s.Group(r.group)}
	d.to = visit(r.Call, key, d.g, r.consumer)
	if after != undelivered {
		r.claims = false // for the streams after this one too, as in Redis
		d.history(after)
		edited(r.Call, key, "", 0)
		return d.found, true
	}
	if r.claims {
		d.idle()
	}
	d.fresh()
	edited(r.Call, key, "", min(len(d.found), 1))
	return d.found, d.found != nil
}

func (d *delivery) hasRoom() bool { return d.count == 0 || int64(len(d.found)) < d.count }

// history delivers again what the consumer has not acknowledged.
func (d *delivery) history(after stream.ID) {
	var again []*stream.Pending
	from, _ := after.Next()
	d.to.List().Walk(from, stream.MaxID, func(id stream.ID, p *stream.Pending) bool {
		pairs := d.s.Get(id)
		if d.found = append(d.found, entryReply(id, pairs)); pairs != nil {
			again = append(again, p)
		}
		return d.hasRoom()
	})
	d.redeliver(again)
}

// idle takes over pending entries for CLAIM, and notes when the next will be ready.
func (d *delivery) idle() {
	var taken []*stream.Pending
	d.g.ByAge(func(p *stream.Pending) bool {
		pairs := d.s.Get(p.ID)
		if pairs == nil {
			return true
		}
		if idle := d.Now() - p.Time; idle >= d.minIdle {
			d.show(p.ID, pairs, idle, p.Deliveries)
			d.to.Active, taken = d.Now(), append(taken, p)
			return d.hasRoom()
		}
		if at, ok := num.Add(p.Time, d.minIdle); ok && (d.claimableAt == 0 || at < d.claimableAt) {
			d.claimableAt = at
		}
		return false
	})
	d.redeliver(taken)
}

func (d *delivery) redeliver(list []*stream.Pending) {
	for _, p := range list {
		d.g.Assign(p.ID, d.to, d.Now(), p.Redelivered())
	}
}

// fresh delivers entries that no consumer of the group has had.
func (d *delivery) fresh() {
	from, more := d.g.LastID.Next()
	if !more || !d.hasRoom() {
		return
	}
	before := d.s.Bytes()
	d.s.Walk(from, stream.MaxID, func(id stream.ID, pairs []string) bool {
		if d.g.Advance(id); !d.noAck {
			d.g.Assign(id, d.to, d.Now(), 1)
			d.to.Active = d.Now()
		}
		d.show(id, pairs, 0, 0)
		return d.hasRoom() && d.Server.Reserve(d.s.Bytes()-before) == nil // the next call gets the error
	})
}

func (d *delivery) show(id stream.ID, pairs []string, idle, deliveries int64) {
	entry := entryReply(id, pairs)
	if d.claims {
		entry = resp.Array(append(entry.Elems(), resp.Int(idle), resp.Int(deliveries))...)
	}
	d.found = append(d.found, entry)
}
