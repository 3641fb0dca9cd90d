package rdb

// A restored value takes the encoding that today's limits give it. As in Redis, a
// block that is already packed is held only to the limit on entries, not on their length.

import (
	"math"
	"slices"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/hash"
	"github.com/kvplay/kvplay/engine/internal/ds/list"
	"github.com/kvplay/kvplay/engine/internal/ds/set"
	"github.com/kvplay/kvplay/engine/internal/ds/zset"
	"github.com/kvplay/kvplay/engine/internal/num"
)

// Value reads what Writer.Text or Writer.Value wrote. The collection is nil for a string.
func (r *Reader) Value(limits *ds.Limits) (text string, value ds.Value, err error) {
	if kind := r.Byte(); kind == typeString {
		text = r.String()
	} else if value = r.collection(kind, limits); r.err == nil && r.require(value.Len() > 0) {
		r.holds(value)
	}
	return text, value, r.err
}

func (r *Reader) collection(kind byte, limits *ds.Limits) ds.Value {
	packed := *limits
	packed.SetMaxListpackValue, packed.ZSetMaxListpackValue, packed.HashMaxListpackValue = math.MaxInt64, math.MaxInt64, math.MaxInt64
	switch kind {
	case typeLinkedList:
		l := flatList(r.strings(1), limits)
		l.Settle(limits)
		return l
	case typeListZiplist: // Redis leaves this a quicklist, however small
		return flatList(r.ziplist(), limits)
	case typeList, typeListOfZiplists:
		return r.list(kind, limits)
	case typeSet:
		return r.set(r.strings(1), set.Intset, limits)
	case typeSetListpack:
		return r.set(r.listpack(), set.Listpack, &packed)
	case typeSetIntset:
		return r.intset(limits)
	case typeZSet, typeZSetText:
		return r.zset(kind, limits)
	case typeZSetListpack:
		return r.packedZSet(r.listpack(), &packed)
	case typeZSetZiplist:
		return r.packedZSet(r.ziplist(), &packed)
	case typeHash:
		return r.hash(r.strings(2), limits)
	case typeHashZipmap:
		return r.hash(r.zipmap(), limits)
	case typeHashZiplist:
		return r.hash(r.ziplist(), &packed)
	case typeHashListpack:
		return r.hash(r.listpack(), &packed)
	case typeHashTTL, typeHashEarlyTTL:
		return r.volatileHash(kind, limits)
	case typeHashTTLPack, typeHashEarlyTTLPack:
		return r.packedVolatileHash(kind, &packed)
	}
	r.err = refusal(kind)
	return nil
}

func refusal(kind byte) error {
	switch kind {
	case 15, 19, 21, 26, 27:
		return errUncovered("stream")
	case 28:
		return errUncovered("array")
	case 7:
		return errUncovered("module")
	}
	return ErrFormat
}

func flatList(elements []string, limits *ds.Limits) *list.List {
	l := list.NewQuick(limits)
	l.Push(true, limits, elements...)
	return l
}

func (r *Reader) list(kind byte, limits *ds.Limits) *list.List {
	l := list.NewQuick(limits)
	for nodes := r.count(); nodes > 0 && r.err == nil; nodes-- {
		if kind == typeListOfZiplists {
			l.AppendNode(r.ziplist(), false)
		} else if container := r.length(); container == plainNode {
			element := r.String()
			r.require(element != "")
			l.AppendNode(r.keep(nil, element), true)
		} else if r.require(container == packedNode) {
			l.AppendNode(r.listpack(), false)
		}
	}
	l.Settle(limits)
	return l
}

func (r *Reader) set(members []string, form set.Form, limits *ds.Limits) *set.Set {
	s := set.New(form)
	s.Expect(len(members), limits)
	for i := 0; i < len(members) && r.require(s.Add(members[i], limits)) && r.holds(s); i++ {
	}
	return s
}

// holds stops a value that is being built from growing past the memory limit.
func (r *Reader) holds(value ds.Value) bool {
	if r.err == nil {
		r.err = r.reserve(value.Bytes())
	}
	return r.err == nil
}

func (r *Reader) intset(limits *ds.Limits) *set.Set {
	in := r.inner()
	width, count := int(in.uint(4)), in.uint(4)
	in.require((width == 2 || width == 4 || width == 8) && count*int64(width) == int64(len(in.rest)))
	var members []string
	for previous := int64(0); in.More(); {
		n := in.int(width)
		in.require(members == nil || n > previous)
		members, previous = in.keep(members, num.Format(n)), n
	}
	s := r.set(members, set.Intset, limits)
	s.Widen(width)
	return s
}

func (r *Reader) zset(kind byte, limits *ds.Limits) *zset.ZSet {
	z := zset.NewSkiplist()
	for n := r.count(); n > 0 && r.holds(z); n-- {
		member := r.String()
		var score float64
		if kind == typeZSet {
			score = math.Float64frombits(uint64(r.uint(8)))
		} else {
			score = r.textScore()
		}
		r.require(!math.IsNaN(score) && z.Set(member, score, limits))
	}
	z.Settle(limits)
	return z
}

func (r *Reader) textScore() float64 {
	const nan = 253 // a length from here on stands for NaN, +inf or -inf
	size := r.uint(1)
	if size >= nan {
		return [...]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[size-nan]
	}
	return r.score(r.take(size))
}

func (r *Reader) score(text string) float64 {
	score, ok := num.Float(text)
	if !r.require(ok) {
		return 0
	}
	return score
}

func (r *Reader) packedZSet(pairs []string, limits *ds.Limits) *zset.ZSet {
	z := zset.New()
	for r.require(len(pairs)%2 == 0); len(pairs) > 0 && r.holds(z); pairs = pairs[2:] {
		r.require(z.Set(pairs[0], r.score(pairs[1]), limits))
	}
	return z
}

func (r *Reader) hash(pairs []string, limits *ds.Limits) *hash.Hash {
	h := new(hash.Hash)
	h.Expect(pairs, limits)
	for r.require(len(pairs)%2 == 0); len(pairs) > 0 && r.holds(h); pairs = pairs[2:] {
		r.require(h.Set(pairs[0], pairs[1], limits))
	}
	return h
}

// maxFieldDeadline is the latest deadline that Redis can give a field.
const maxFieldDeadline = 1<<48 - 1

// expiring is a field with a deadline.
type expiring struct {
	field string
	at    int64
}

func (r *Reader) volatileHash(kind byte, limits *ds.Limits) *hash.Hash {
	earliest := int64(1)
	if kind == typeHashTTL {
		earliest = r.uint(8)
		r.require(0 <= earliest && earliest <= maxFieldDeadline+1)
	}
	var pairs []string
	var deadlines []expiring
	for n := r.count(); n > 0 && r.err == nil; n-- {
		after, field := r.length(), r.String()
		if pairs = r.keep(r.keep(pairs, field), r.String()); after > 0 {
			deadlines = append(deadlines, expiring{field, earliest + after - 1})
		}
	}
	return r.withDeadlines(r.hash(pairs, limits), deadlines)
}

func (r *Reader) packedVolatileHash(kind byte, limits *ds.Limits) *hash.Hash {
	if kind == typeHashTTLPack {
		r.uint(8) // the earliest deadline, which the fields tell as well
	}
	var pairs []string
	var deadlines []expiring
	for triples := r.listpack(); len(triples) > 0 && r.require(len(triples) >= 3); triples = triples[3:] {
		at, ok := num.Int(triples[2])
		if pairs = append(pairs, triples[:2]...); r.require(ok) && at != 0 {
			deadlines = append(deadlines, expiring{triples[0], at})
		}
	}
	slices.Reverse(deadlines) // each goes before those with the same deadline, so this keeps their order
	return r.withDeadlines(r.hash(pairs, limits), deadlines)
}

func (r *Reader) withDeadlines(h *hash.Hash, deadlines []expiring) *hash.Hash {
	h.AllowDeadlines()
	for _, d := range deadlines {
		if r.require(0 <= d.at && d.at <= maxFieldDeadline) {
			h.SetDeadline(d.field, d.at)
		}
	}
	return h
}
