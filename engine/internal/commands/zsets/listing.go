package zsets

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/ds/zset"
	"github.com/kvplay/kvplay/engine/resp"
)

// shape is how a reply lays out entries.
type shape uint8

const (
	membersOnly shape = iota
	flat              // member, score, member, score
	paired            // an array for each entry
)

func shapeFor(c *call.Call, withScores bool) shape {
	switch {
	case !withScores:
		return membersOnly
	case c.RESP3():
		return paired
	}
	return flat
}

// listing builds a reply of entries.
type listing struct {
	shape shape
	elems []resp.Reply
}

func newListing(count int, s shape) listing {
	if s != membersOnly {
		count *= 2
	}
	return listing{s, make([]resp.Reply, 0, count)}
}

func (l *listing) add(e zset.Entry) {
	l.elems = append(l.elems, resp.Bulk(e.Member))
	if l.shape != membersOnly {
		l.elems = append(l.elems, resp.Double(e.Score))
	}
}

func (l *listing) reply() resp.Reply {
	if l.shape != paired {
		return resp.Array(l.elems...)
	}
	pairs := make([]resp.Reply, len(l.elems)/2)
	for i := range pairs {
		pairs[i] = resp.Array(l.elems[2*i : 2*i+2]...)
	}
	return resp.Array(pairs...)
}

// window is a run of entries, counted from the lowest or if reverse from the highest.
type window struct {
	skip, count int
	reverse     bool
}

func (w window) reply(z *zset.ZSet, s shape) resp.Reply {
	l, cursor := newListing(w.count, s), z.Seek(w.skip, w.reverse)
	for range w.count {
		l.add(cursor.Next())
	}
	return l.reply()
}

func (w window) remove(z *zset.ZSet) {
	for range w.count {
		cursor := z.Seek(w.skip, w.reverse)
		z.Remove(cursor.Next().Member)
	}
}
