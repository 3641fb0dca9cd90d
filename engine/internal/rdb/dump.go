package rdb

import (
	"math"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/hash"
	"github.com/kvplay/kvplay/engine/internal/ds/list"
	"github.com/kvplay/kvplay/engine/internal/ds/set"
	"github.com/kvplay/kvplay/engine/internal/ds/zset"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// The first byte of a payload names a type and its encoding.
const (
	typeString           = 0
	typeLinkedList       = 1
	typeSet              = 2
	typeZSetText         = 3
	typeHash             = 4
	typeZSet             = 5
	typeHashZipmap       = 9
	typeListZiplist      = 10
	typeSetIntset        = 11
	typeZSetZiplist      = 12
	typeHashZiplist      = 13
	typeListOfZiplists   = 14
	typeHashListpack     = 16
	typeZSetListpack     = 17
	typeList             = 18
	typeSetListpack      = 20
	typeHashEarlyTTL     = 22
	typeHashEarlyTTLPack = 23
	typeHashTTL          = 24
	typeHashTTLPack      = 25
)

// The kinds of node in a list.
const (
	plainNode  = 1
	packedNode = 2
)

// errUncovered refuses the types whose payloads kvplay neither writes nor reads.
func errUncovered(what string) error {
	return resp.Fault("ERR DUMP and RESTORE of " + what + " values are not available in kvplay")
}

// Dump returns the payload of a key that exists.
func Dump(it keyspace.Item, uncompressed bool) (string, error) {
	w := Writer{Uncompressed: uncompressed}
	if it.Value() == nil {
		w.Text(it.View())
	} else if err := w.Value(it.Value()); err != nil {
		return "", err
	}
	return w.Seal(), nil
}

// Text writes the value of a string key.
func (w *Writer) Text(s string) {
	w.Byte(typeString)
	w.String(s)
}

// Value writes a collection.
func (w *Writer) Value(value ds.Value) error {
	switch v := value.(type) {
	case *list.List:
		w.list(v)
	case *set.Set:
		w.set(v)
	case *zset.ZSet:
		w.zset(v)
	case *hash.Hash:
		w.hash(v)
	default:
		return errUncovered(value.Type().String())
	}
	return nil
}

func (w *Writer) list(l *list.List) {
	w.Byte(typeList)
	w.count(l.Nodes())
	for at, first := 0, 0; at < l.Nodes(); at++ {
		count, plain := l.Node(at)
		elements := make([]string, count)
		for i := range elements {
			elements[i] = l.At(first + i)
		}
		if first += count; plain {
			w.count(plainNode)
			w.String(elements[0])
		} else {
			w.count(packedNode)
			w.listpack(elements)
		}
	}
}

func (w *Writer) set(s *set.Set) {
	switch members := s.Members(); s.Form() {
	case set.Intset:
		block := appendInt(appendInt(nil, int64(s.Width()), 4), int64(s.Len()), 4)
		for _, member := range members {
			n, _ := num.Int(member)
			block = appendInt(block, n, s.Width())
		}
		w.Byte(typeSetIntset)
		w.String(string(block))
	case set.Listpack:
		w.Byte(typeSetListpack)
		w.listpack(members)
	default:
		w.Byte(typeSet)
		w.count(len(members))
		for _, member := range members {
			w.String(member)
		}
	}
}

func (w *Writer) zset(z *zset.ZSet) {
	cursor := z.Seek(0, !z.Packed())
	if z.Packed() {
		elements := make([]string, 0, 2*z.Len())
		for range z.Len() {
			e := cursor.Next()
			elements = append(elements, e.Member, resp.FormatDouble(e.Score))
		}
		w.Byte(typeZSetListpack)
		w.listpack(elements)
		return
	}
	w.Byte(typeZSet)
	w.count(z.Len())
	for range z.Len() {
		e := cursor.Next()
		w.String(e.Member)
		w.buf = appendInt(w.buf, int64(math.Float64bits(e.Score)), 8)
	}
}

func (w *Writer) hash(h *hash.Hash) {
	earliest, volatile := h.NextExpiry()
	switch encoding := h.Encoding(); {
	case encoding == "listpack":
		w.Byte(typeHashListpack)
		w.packedHash(h, false)
	case encoding == "listpackex":
		w.buf = appendInt(append(w.buf, typeHashTTLPack), earliest, 8)
		w.packedHash(h, true)
	case volatile:
		w.buf = appendInt(append(w.buf, typeHashTTL), earliest, 8)
		w.largeHash(h)
	default:
		w.Byte(typeHash)
		w.largeHash(h)
	}
}

// packedHash writes each deadline after its value, with 0 for none.
func (w *Writer) packedHash(h *hash.Hash, withDeadlines bool) {
	var elements []string
	h.Each(func(field, value string) bool {
		if elements = append(elements, field, value); withDeadlines {
			at, _ := h.Deadline(field)
			elements = append(elements, num.Format(at))
		}
		return true
	})
	w.listpack(elements)
}

// largeHash writes each deadline before its field, counting from 1 for the earliest.
func (w *Writer) largeHash(h *hash.Hash) {
	earliest, volatile := h.NextExpiry()
	w.count(h.Len())
	h.Each(func(field, value string) bool {
		if at, ok := h.Deadline(field); ok {
			w.length(uint64(at - earliest + 1))
		} else if volatile {
			w.length(0)
		}
		w.String(field)
		w.String(value)
		return true
	})
}
