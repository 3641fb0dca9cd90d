package inspect

// The views of hashes, lists, sets, sorted sets and arrays.

import (
	"math"
	"strconv"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/array"
	"github.com/kvplay/kvplay/engine/internal/ds/hash"
	"github.com/kvplay/kvplay/engine/internal/ds/list"
	"github.com/kvplay/kvplay/engine/internal/ds/set"
	"github.com/kvplay/kvplay/engine/internal/ds/stream"
	"github.com/kvplay/kvplay/engine/internal/ds/zset"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

func collectionViews(value ds.Value) []view {
	switch v := value.(type) {
	case *hash.Hash:
		return []view{fieldsView(v)}
	case *list.List:
		return []view{listView(v)}
	case *set.Set:
		return []view{byPosition("members", v.Len(), func(i int) resp.Reply { return cells(label(v.At(i))) })}
	case *zset.ZSet:
		return []view{rankingView(v)}
	case *array.Array:
		return []view{slotsView(v)}
	default:
		return streamViews(value.(*stream.Stream))
	}
}

func slotsView(a *array.Array) view {
	return byPosition("slots", a.Len(), func(rank int) resp.Reply {
		index, value := a.At(rank)
		return cells(strconv.FormatUint(index, 10), label(value))
	})
}

// byPosition makes a view with one row for each element.
func byPosition(name string, total int, row func(position int) resp.Reply) view {
	return view{name, total, pageRows, func(first, end int) (rows []resp.Reply) {
		for i := first; i < end; i++ {
			rows = append(rows, row(i))
		}
		return rows
	}}
}

func fieldsView(h *hash.Hash) view {
	return byPosition("fields", h.Len(), func(i int) resp.Reply {
		field, value := h.At(i)
		return resp.Array(resp.Bulk(label(field)), resp.Bulk(label(value)), deadline(h.Deadline(field)))
	})
}

// listView shows both ends on every page, since they are where a list is used.
func listView(l *list.List) view {
	last := l.Len() - 1
	element := func(i int) resp.Reply {
		return cells(label(l.At(i)), num.Format(i), num.Format(i-l.Len()), endName(i, last))
	}
	gap := cells("…", "", "", "")
	return view{"list", l.Len(), pageRows, func(first, end int) []resp.Reply {
		rows := []resp.Reply{element(0)}
		if first > 1 {
			rows = append(rows, gap)
		}
		for i := max(first, 1); i < min(end, last); i++ {
			rows = append(rows, element(i))
		}
		if end < last {
			rows = append(rows, gap)
		}
		if last > 0 {
			rows = append(rows, element(last))
		}
		return rows
	}}
}

// endName returns a key of the message catalogue, or "" for the middle of a list.
func endName(i, last int) string {
	switch {
	case last == 0:
		return "keys.bothEnds"
	case i == 0:
		return "keys.head"
	case i == last:
		return "keys.tail"
	}
	return ""
}

// rankingView draws each score's bar from zero, or from the lowest score if that is negative.
func rankingView(z *zset.ZSet) view {
	low, high := min(0, z.At(0).Score), z.At(z.Len()-1).Score
	return byPosition("ranking", z.Len(), func(rank int) resp.Reply {
		entry := z.At(rank)
		share := (entry.Score - low) / (high - low)
		if math.IsNaN(share) { // every score is the same, or this one is infinite
			share = 0
			if entry.Score > 0 {
				share = 1
			}
		}
		return cells(num.Format(rank), label(entry.Member), resp.FormatDouble(entry.Score), num.Format(int(100*share)))
	})
}
