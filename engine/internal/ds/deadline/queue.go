// Package deadline keeps a time for each of a set of names, and finds the
// earliest in O(1). It is a binary heap over a dict. Equal times are ordered by
// name, so what comes first never depends on history.
package deadline

import (
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds/dict"
)

// Queue holds deadlines. Its zero value is empty and ready to use.
type Queue struct {
	names dict.Dict[int64] // name to place in heap
	heap  []timer
}

type timer struct {
	at   int64
	name int32 // position in names
}

// Len counts the names.
func (q *Queue) Len() int { return len(q.heap) }

// Get returns the deadline of a name.
func (q *Queue) Get(name string) (at int64, ok bool) {
	entry := q.names.Get(name)
	if entry == nil {
		return 0, false
	}
	return q.heap[entry.Value].at, true
}

// At returns a name and its deadline by position, from 0 to Len-1, for sampling.
func (q *Queue) At(position int) (name string, at int64) {
	entry := q.names.At(position)
	return entry.Key, q.heap[entry.Value].at
}

// First returns the name with the earliest deadline.
func (q *Queue) First() (name string, at int64, ok bool) {
	if len(q.heap) == 0 {
		return "", 0, false
	}
	return q.name(q.heap[0]), q.heap[0].at, true
}

// Set adds or moves a deadline. The name is kept as given, not cloned.
func (q *Queue) Set(name string, at int64) {
	position, added := q.names.Insert(name)
	entry := q.names.At(position)
	entry.Key = name
	q.names.Saved.Change(position)
	if added {
		entry.Value = int64(len(q.heap))
		q.heap = append(q.heap, timer{})
	}
	q.sift(int(entry.Value), timer{at, int32(position)})
}

// Remove drops a name and reports whether it was there.
func (q *Queue) Remove(name string) bool {
	position := q.names.Find(name)
	if position < 0 {
		return false
	}
	place, last := int(q.names.At(position).Value), len(q.heap)-1
	moved := q.heap[last]
	q.heap = q.heap[:last]
	if place < last {
		q.sift(place, moved)
	}
	q.names.DeleteAt(position)
	if position < q.names.Len() {
		q.heap[q.names.At(position).Value].name = int32(position)
	}
	return true
}

// Clone returns an independent copy.
func (q *Queue) Clone() Queue {
	return Queue{names: q.names.Clone(), heap: append([]timer(nil), q.heap...)}
}

// Save writes the queue, positions included.
func (q *Queue) Save(w *codec.Writer) {
	w.Count(q.Len())
	w.Runs(&q.names.Saved, q.Len(), func(from, to int) {
		var lastName string
		var lastAt int64
		if from > 0 {
			_, lastAt = q.At(from - 1)
		}
		for position := from; position < to; position++ {
			name, at := q.At(position)
			w.Delta(&lastName, name)
			w.Int(at - lastAt)
			lastAt = at
		}
	})
}

// Load reads what Save wrote, and hands each deadline to set, in order.
func Load(r *codec.Reader, set func(name string, at int64)) {
	var name string
	var at int64
	for n := r.Count(); n > 0 && r.Err() == nil; n-- {
		r.Delta(&name)
		at += r.Int()
		set(name, at)
	}
}

func (q *Queue) name(t timer) string { return q.names.At(int(t.name)).Key }

func (q *Queue) before(a, b timer) bool {
	return a.at < b.at || a.at == b.at && q.name(a) < q.name(b)
}

// sift fills the hole at place with t, moving the hole up or down to where t belongs.
func (q *Queue) sift(place int, t timer) {
	for parent := (place - 1) / 2; place > 0 && q.before(t, q.heap[parent]); parent = (place - 1) / 2 {
		q.put(place, q.heap[parent])
		place = parent
	}
	for child := 2*place + 1; child < len(q.heap); child = 2*place + 1 {
		if child+1 < len(q.heap) && q.before(q.heap[child+1], q.heap[child]) {
			child++
		}
		if !q.before(q.heap[child], t) {
			break
		}
		q.put(place, q.heap[child])
		place = child
	}
	q.put(place, t)
}

func (q *Queue) put(place int, t timer) {
	q.heap[place] = t
	q.names.At(int(t.name)).Value = int64(place)
}
