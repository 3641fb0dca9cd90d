package inspect

// A value has one or more views, and a view is a list of rows of cells. The
// page draws each view with the fragment of its name, in templates/pictures.templ.

import (
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/footprint"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/resp"
)

// pageRows is the size of a page of elements.
const pageRows = 50

// A view is one way to show a value.
type view struct {
	name  string
	total int // of its units: elements, bytes or bits
	size  int // units on a page
	// rows draws the units from first up to end.
	rows func(first, end int) []resp.Reply
}

// describe answers with a key's facts and the page of a view that holds unit first:
//
//	[label, type, encoding, length, bytes, deadline, [view...], [view, first, page size, total, [row...]]]
//
// A missing key has no views. If the key has no view of that name, its first is shown.
func describe(db *keyspace.DB, key, wanted string, first int) resp.Reply {
	it := db.Peek(key)
	if !it.Exists() {
		blank, zero := resp.Bulk(""), resp.Int(0)
		return resp.Array(resp.Bulk(label(key)), blank, blank, zero, zero, resp.Nil, resp.Array(),
			resp.Array(blank, zero, zero, zero, resp.Array()))
	}
	views, length := viewsOf(it)
	var names []resp.Reply
	shown := views[0]
	for _, v := range views {
		names = append(names, resp.Bulk(v.name))
		if v.name == wanted {
			shown = v
		}
	}
	first = max(0, min(first, shown.total-1)) / shown.size * shown.size
	page := resp.Array(resp.Bulk(shown.name), resp.Int(first), resp.Int(shown.size), resp.Int(shown.total),
		resp.Array(shown.rows(first, min(first+shown.size, shown.total))...))
	return resp.Array(resp.Bulk(label(key)), resp.Bulk(it.Type().String()), resp.Bulk(it.Encoding()),
		resp.Int(length), resp.Int(footprint.Of(it)), deadlineOf(db, key), resp.Array(names...), page)
}

func viewsOf(it keyspace.Item) (views []view, length int) {
	if it.Type() == ds.String {
		return stringViews(it.View()), len(it.View())
	}
	return collectionViews(it.Value()), it.Value().Len()
}

func cells(texts ...string) resp.Reply { return resp.Array(resp.Bulks(texts)...) }
