package hash

// Like Redis's listpackex, a small hash keeps the fields that have deadlines at
// the front, the earliest first. Setting or dropping one moves its field.

import (
	"sort"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/ds/deadline"
)

// AllowDeadlines turns a listpack into a listpackex, which it then stays.
func (h *Hash) AllowDeadlines() {
	if h.deadlines == nil {
		h.deadlines = new(deadline.Queue)
	}
}

// Deadline returns when a field expires, in Unix milliseconds, if it does.
func (h *Hash) Deadline(field string) (at int64, ok bool) {
	if h == nil || h.deadlines == nil {
		return 0, false
	}
	return h.deadlines.Get(field)
}

// SetDeadline gives an existing field a deadline.
func (h *Hash) SetDeadline(field string, at int64) {
	h.AllowDeadlines()
	if h.large == nil {
		from := h.find(field)
		to := sort.Search(h.deadlines.Len(), func(i int) bool {
			other, _ := h.deadlines.Get(h.small[i].field)
			return other >= at
		})
		if from < to {
			to--
		}
		h.move(from, to)
	}
	h.putDeadline(strings.Clone(field), at)
}

// Persist drops a field's deadline, and reports whether it had one.
func (h *Hash) Persist(field string) bool {
	had := h.dropDeadline(field)
	if had && h.large == nil {
		h.move(h.find(field), len(h.small)-1)
	}
	return had
}

// NextExpiry returns the earliest deadline.
func (h *Hash) NextExpiry() (at int64, ok bool) {
	if h.deadlines != nil {
		_, at, ok = h.deadlines.First()
	}
	return at, ok
}

// ExpireFields removes and returns the fields whose deadline is now or earlier.
func (h *Hash) ExpireFields(now int64) (fields []string) {
	for h.deadlines != nil {
		field, at, ok := h.deadlines.First()
		if !ok || at > now {
			break
		}
		if h.large == nil {
			field = h.small[0].field // of equal deadlines, the one that is listed first
		}
		h.Delete(field)
		fields = append(fields, field)
	}
	return fields
}

func (h *Hash) putDeadline(field string, at int64) {
	before := h.deadlines.Len()
	h.deadlines.Set(field, at)
	h.text += int64(len(field) * (h.deadlines.Len() - before))
}

func (h *Hash) dropDeadline(field string) bool {
	had := h.deadlines != nil && h.deadlines.Remove(field)
	if had {
		h.text -= int64(len(field))
	}
	return had
}
