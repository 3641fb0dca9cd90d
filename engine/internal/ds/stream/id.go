package stream

import (
	"cmp"
	"math"
	"strconv"
)

// ID names an entry: a time in Unix milliseconds, and a number within it.
type ID struct {
	Ms, Seq uint64
}

// MaxID is the highest ID. The lowest is the zero ID, which no entry has.
var MaxID = ID{math.MaxUint64, math.MaxUint64}

// Compare orders IDs.
func (id ID) Compare(other ID) int {
	if id.Ms != other.Ms {
		return cmp.Compare(id.Ms, other.Ms)
	}
	return cmp.Compare(id.Seq, other.Seq)
}

// Before reports whether id is the lower.
func (id ID) Before(other ID) bool { return id.Compare(other) < 0 }

// IsZero reports whether id is 0-0.
func (id ID) IsZero() bool { return id == ID{} }

// Next returns the following ID, unless there is none.
func (id ID) Next() (next ID, ok bool) {
	if id.Seq < math.MaxUint64 {
		return ID{id.Ms, id.Seq + 1}, true
	}
	return ID{id.Ms + 1, 0}, id != MaxID
}

// Previous returns the preceding ID, unless there is none.
func (id ID) Previous() (previous ID, ok bool) {
	if id.Seq > 0 {
		return ID{id.Ms, id.Seq - 1}, true
	}
	return ID{id.Ms - 1, math.MaxUint64}, !id.IsZero()
}

func (id ID) String() string {
	text := strconv.AppendUint(make([]byte, 0, 41), id.Ms, 10)
	return string(strconv.AppendUint(append(text, '-'), id.Seq, 10))
}
