package resp

import "strconv"

// Protocol is a version of RESP.
type Protocol uint8

// The protocols that HELLO can choose.
const (
	RESP2 Protocol = 2
	RESP3 Protocol = 3
)

// In returns r as a client of the given protocol receives it. Only the outer
// value is converted: call In on each element as well.
func (r Reply) In(p Protocol) Reply {
	if p == RESP3 {
		if r.kind == KindNilArray {
			return Nil
		}
		return r
	}
	switch r.kind {
	case KindMap, KindSet, KindPush:
		r.kind = KindArray
	case KindBool:
		r.kind = KindInt
	case KindDouble, KindVerbatim, KindBigNumber:
		return Bulk(r.Text())
	default:
	}
	return r
}

var markers = [...]byte{
	KindSimple: '+', KindError: '-', KindInt: ':', KindBulk: '$', KindNil: '$', KindNilArray: '*',
	KindArray: '*', KindMap: '%', KindSet: '~', KindPush: '>', KindDouble: ',', KindBool: '#',
	KindVerbatim: '=', KindBigNumber: '(',
}

// Append adds the wire form of r to dst.
func Append(dst []byte, r Reply, p Protocol) []byte {
	r = r.In(p)
	marker := markers[r.kind]
	switch r.kind {
	case KindSimple, KindError, KindDouble, KindBigNumber:
		return appendLine(append(dst, marker), r.Text())
	case KindInt:
		return appendHeader(dst, marker, r.n)
	case KindBool:
		return append(dst, marker, "ft"[r.n], '\r', '\n')
	case KindBulk:
		return appendLine(appendHeader(dst, marker, r.n), r.Text())
	case KindVerbatim:
		const format = "txt:"
		dst = appendHeader(dst, marker, int64(len(format))+r.n)
		return appendLine(append(dst, format...), r.Text())
	case KindNil, KindNilArray:
		if p == RESP3 {
			return appendLine(dst, "_")
		}
		return appendHeader(dst, marker, -1)
	case KindMap:
		dst = appendHeader(dst, marker, r.n/2)
	case KindArray, KindSet, KindPush:
		dst = appendHeader(dst, marker, r.n)
	case KindSequence:
	}
	for _, elem := range r.Elems() {
		dst = Append(dst, elem, p)
	}
	return dst
}

// AppendCommand adds the wire form of a request to dst.
func AppendCommand(dst []byte, args ...string) []byte {
	return Append(dst, Array(Bulks(args)...), RESP2)
}

func appendHeader(dst []byte, marker byte, n int64) []byte {
	if 0 <= n && n < 10 {
		return append(dst, marker, '0'+byte(n), '\r', '\n')
	}
	return append(strconv.AppendInt(append(dst, marker), n, 10), '\r', '\n')
}

func appendLine(dst []byte, s string) []byte {
	return append(append(dst, s...), '\r', '\n')
}
