package wire

// JSON is how values cross, because JSON.parse builds them faster than any
// script could. What JSON lacks is written as a tagged object: {"error":text},
// {"bigint":digits}, {"double":text}, {"hex":bytes} or {"map":[key,value...]}.

import (
	"strconv"
	"unicode/utf8"

	"github.com/kvplay/kvplay/engine/console"
	"github.com/kvplay/kvplay/engine/console/protocol"
	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/word"
	"github.com/kvplay/kvplay/engine/resp"
)

// json writes a comma after every value, and takes back the last of each group.
// Its smallest methods are kept from being inlined, which would swell the download.
type json struct {
	buf    []byte
	tagged bool // a tagged object has been written
	room   int  // value stops once this is negative; it counts as console.Size does
}

//go:noinline
func (j *json) open(bracket byte) { j.buf = append(j.buf, bracket) }

//go:noinline
func (j *json) Close(bracket byte) {
	if last := len(j.buf) - 1; j.buf[last] == ',' {
		j.buf = j.buf[:last]
	}
	j.buf = append(j.buf, bracket, ',')
}

// bytes returns the finished text.
func (j *json) bytes() []byte { return j.buf[:len(j.buf)-1] }

//go:noinline
func (j *json) key(name string) {
	if name != "" {
		j.buf = append(append(append(j.buf, '"'), name...), '"', ':')
	}
}

//go:noinline
func (j *json) literal(s string) { j.buf = append(append(j.buf, s...), ',') }

//go:noinline
func (j *json) number(n int64) { j.buf = append(strconv.AppendInt(j.buf, n, 10), ',') }

func (j *json) text(s string) {
	buf, start := j.buf, 0
	buf = append(buf, '"')
	for i := range len(s) {
		b := s[i]
		if b >= ' ' && b != '"' && b != '\\' {
			continue
		}
		buf, start = append(buf, s[start:i]...), i+1
		if b >= ' ' {
			buf = append(buf, '\\', b)
		} else {
			buf = chars.AppendHex(buf, `\u00`, b)
		}
	}
	j.buf = append(append(buf, s[start:]...), '"', ',')
}

func (j *json) value(reply resp.Reply, version resp.Protocol) {
	const maxSafe = 1<<53 - 1
	if kind := reply.Kind(); kind > resp.KindNil { // those before it are alike in both protocols
		reply = reply.In(version)
	}
	j.room -= console.ValueSize
	switch reply.Kind() {
	case resp.KindSimple, resp.KindBulk, resp.KindVerbatim:
		j.bulk(reply.Text())
	case resp.KindInt:
		if n := reply.Int(); -maxSafe <= n && n <= maxSafe {
			j.number(n)
		} else {
			j.tag("bigint", strconv.FormatInt(n, 10))
		}
	case resp.KindError:
		j.room -= len(reply.Text())
		j.tag("error", reply.Text())
	case resp.KindBigNumber:
		j.room -= len(reply.Text())
		j.tag("bigint", reply.Text())
	case resp.KindDouble:
		j.tag("double", reply.Text())
	case resp.KindBool:
		j.literal(strconv.FormatBool(reply.Int() == 1))
	case resp.KindNil, resp.KindNilArray:
		j.literal("null")
	case resp.KindMap:
		j.tagged = true
		j.open('{')
		j.key("map")
		j.array(reply.Elems(), version)
		j.Close('}')
	case resp.KindSequence:
		if len(reply.Elems()) == 0 {
			j.literal("null")
			return
		}
		fallthrough
	case resp.KindArray, resp.KindSet, resp.KindPush:
		j.array(reply.Elems(), version)
	}
}

func (j *json) bulk(s string) {
	if j.room -= console.TextSize(s); j.room < 0 {
		return
	}
	switch {
	case word.IsPlain(s):
		j.buf = append(append(append(j.buf, '"'), s...), '"', ',')
	case utf8.ValidString(s):
		j.text(s)
	default:
		j.tag("hex", hex(s))
	}
}

func (j *json) array(elems []resp.Reply, version resp.Protocol) {
	j.open('[')
	for i, elem := range elems {
		resp.Prefetch(elems, i)
		if cap(j.buf) > 1<<16 && cap(j.buf)-len(j.buf) < 1<<10 { // append would add only a quarter, and leave four times the garbage
			j.buf = append(make([]byte, 0, 2*cap(j.buf)), j.buf...)
		}
		if j.value(elem, version); j.room < 0 {
			break
		}
	}
	j.Close(']')
}

func (j *json) tag(name protocol.TextField, text string) {
	j.tagged = true
	j.open('{')
	j.Text(name, text)
	j.Close('}')
}

func hex(s string) string {
	digits := make([]byte, 0, 2*len(s))
	for i := range len(s) {
		digits = chars.AppendHex(digits, "", s[i])
	}
	return string(digits)
}
