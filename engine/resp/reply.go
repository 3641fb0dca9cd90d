// Package resp holds typed replies and their RESP2 and RESP3 encodings.
//
// A handler builds the RESP3 shape of its answer. Where RESP2 differs only by
// a fixed rule (a map flattens, a double becomes a bulk string), the rule is
// applied when the reply is encoded.
package resp

import (
	"math"
	"strconv"
	"unsafe"
)

// Kind is the protocol type of a Reply.
type Kind uint8

// The kinds of reply.
const (
	KindSequence  Kind = iota // replies in a row with no header around them
	KindSimple                // +OK
	KindError                 // -ERR ...
	KindInt                   // :1
	KindBulk                  // $3 abc
	KindNil                   // $-1 in RESP2
	KindNilArray              // *-1 in RESP2
	KindArray                 // *2
	KindMap                   // %1; its elements alternate between key and value
	KindSet                   // ~2
	KindPush                  // >3
	KindDouble                // ,1.5
	KindBool                  // #t
	KindVerbatim              // =7 txt:abc
	KindBigNumber             // (123
)

// Reply is one immutable protocol value. The zero Reply is None.
//
// Like slog.Value, it packs a number, a string or a slice into one pointer and
// one word, so that returning it allocates nothing and long arrays stay small.
type Reply struct {
	_    [0]func() // == would compare addresses; use Equal
	data unsafe.Pointer
	n    int64
	kind Kind
}

// Replies that need no arguments.
var (
	None     = Reply{} // nothing is sent
	OK       = Simple("OK")
	Nil      = Reply{kind: KindNil}
	NilArray = Reply{kind: KindNilArray}
)

// Fault is an error whose text is a whole Redis error, code first.
type Fault string

func (f Fault) Error() string { return string(f) }

func text(kind Kind, s string) Reply {
	return Reply{kind: kind, data: unsafe.Pointer(unsafe.StringData(s)), n: int64(len(s))}
}

func group(kind Kind, elems []Reply) Reply {
	return Reply{kind: kind, data: unsafe.Pointer(unsafe.SliceData(elems)), n: int64(len(elems))}
}

// Simple is a status line.
func Simple(s string) Reply { return text(KindSimple, oneLine(s)) }

// Fail is an error line. The message starts with its code, as in "ERR syntax error".
func Fail(message string) Reply { return text(KindError, oneLine(message)) }

// Error is Fail for a Go error.
func Error(err error) Reply { return Fail(err.Error()) }

// Int is an integer.
func Int[N ~int | ~int64](n N) Reply { return Reply{kind: KindInt, n: int64(n)} }

// Uint is an integer, or a big number if it is too large for one.
func Uint(n uint64) Reply {
	if n > math.MaxInt64 {
		return BigNumber(strconv.FormatUint(n, 10))
	}
	return Int(int64(n))
}

// Flag is the integer 1 or 0, which is how most commands say yes or no.
func Flag(yes bool) Reply {
	if yes {
		return Int(1)
	}
	return Int(0)
}

// Bool is RESP3's boolean, and Flag in RESP2.
func Bool(yes bool) Reply { return Reply{kind: KindBool, n: Flag(yes).n} }

// Bulk is a binary-safe string.
func Bulk(s string) Reply { return text(KindBulk, s) }

// BulkOrNil is Bulk when ok, and Nil otherwise.
func BulkOrNil(s string, ok bool) Reply {
	if !ok {
		return Nil
	}
	return Bulk(s)
}

// Double is a float, printed as Redis prints a score.
func Double(f float64) Reply { return Reply{kind: KindDouble, n: int64(math.Float64bits(f))} }

// DoubleText is a float whose digits are already chosen. It must not be empty.
func DoubleText(digits string) Reply { return text(KindDouble, digits) }

// Verbatim is plain text meant for people, and Bulk in RESP2.
func Verbatim(s string) Reply { return text(KindVerbatim, s) }

// BigNumber is an integer of any size, and Bulk in RESP2.
func BigNumber(digits string) Reply { return text(KindBigNumber, oneLine(digits)) }

// Array is an ordered list. Like the other aggregates, it keeps the slice.
func Array(elems ...Reply) Reply { return group(KindArray, elems) }

// Map takes keys and values in turn, and is a flat Array in RESP2.
func Map(pairs ...Reply) Reply { return group(KindMap, pairs) }

// Set is an unordered list, and an Array in RESP2.
func Set(elems ...Reply) Reply { return group(KindSet, elems) }

// Push is out-of-band data, and an Array in RESP2.
func Push(elems ...Reply) Reply { return group(KindPush, elems) }

// Sequence is several replies to one command, as SUBSCRIBE gives.
func Sequence(replies ...Reply) Reply { return group(KindSequence, replies) }

// Bulks turns strings into the elements of an aggregate.
func Bulks(values []string) []Reply {
	elems := make([]Reply, len(values))
	for i, s := range values {
		elems[i] = Bulk(s)
	}
	return elems
}

// Kind returns the protocol type.
func (r Reply) Kind() Kind { return r.kind }

// IsError reports whether r is an error line.
func (r Reply) IsError() bool { return r.kind == KindError }

// Int returns an integer's value, or 1 or 0 for a boolean. Other kinds give 0.
func (r Reply) Int() int64 {
	if r.kind == KindInt || r.kind == KindBool {
		return r.n
	}
	return 0
}

// Text returns the content of a string, error, double or big number. Other kinds give "".
func (r Reply) Text() string {
	switch r.kind {
	case KindDouble:
		if r.data == nil {
			return FormatDouble(math.Float64frombits(uint64(r.n)))
		}
	case KindSimple, KindError, KindBulk, KindVerbatim, KindBigNumber:
	default:
		return ""
	}
	return unsafe.String((*byte)(r.data), r.n)
}

// Elems returns the elements of an aggregate. Other kinds give nil.
func (r Reply) Elems() []Reply {
	switch r.kind {
	case KindArray, KindMap, KindSet, KindPush, KindSequence:
		return unsafe.Slice((*Reply)(r.data), r.n)
	default:
		return nil
	}
}

// Content returns a reply's number or its text, whichever it holds. A double gives its bits, as printing it is slow.
func (r Reply) Content() (n int64, text string) {
	const texts = 1<<KindSimple | 1<<KindError | 1<<KindBulk | 1<<KindDouble | 1<<KindVerbatim | 1<<KindBigNumber
	switch {
	case r.data == nil:
		return r.n, ""
	case texts>>r.kind&1 == 1:
		return 0, unsafe.String((*byte)(r.data), r.n)
	}
	return 0, ""
}

// Prefetch is for each turn of a loop that reads the text of elems[i]. Strings lie all over
// memory, and a processor can wait for many at once only if nothing hangs on what they hold.
func Prefetch(elems []Reply, i int) {
	const ahead = 64
	if i%ahead == ahead-1 {
		firstBytes(elems[i:min(i+ahead, len(elems))])
	}
}

//go:noinline
func firstBytes(elems []Reply) (sum byte) {
	for i := range elems {
		if e := &elems[i]; e.kind == KindBulk && e.n > 0 {
			sum += *(*byte)(e.data)
		}
	}
	return sum
}

// IsShort reports, at almost no cost, whether r is a number, a nil or a short string.
func (r Reply) IsShort() bool {
	return r.data == nil || r.kind != KindSequence && r.kind <= KindBulk && r.n <= 200
}

// Size is the memory that r would take if none of its strings were shared.
func (r Reply) Size() int64 {
	size := int64(unsafe.Sizeof(r))
	if elems := r.Elems(); elems != nil {
		for i := range elems {
			size += elems[i].Size()
		}
	} else if r.data != nil {
		size += r.n
	}
	return size
}

// Equal reports whether two replies have the same kind and content.
func (r Reply) Equal(other Reply) bool {
	a, b := r.Elems(), other.Elems()
	if r.kind != other.kind || r.Int() != other.Int() || r.Text() != other.Text() || len(a) != len(b) {
		return false
	}
	for i := range a {
		if !a[i].Equal(b[i]) {
			return false
		}
	}
	return true
}

// oneLine blanks line breaks, which would end a line-framed reply early.
func oneLine(s string) string {
	var blanked []byte
	for i := range len(s) {
		if s[i] == '\r' || s[i] == '\n' {
			if blanked == nil {
				blanked = []byte(s)
			}
			blanked[i] = ' '
		}
	}
	if blanked == nil {
		return s
	}
	return string(blanked)
}
