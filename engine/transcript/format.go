package transcript

// One walk over a reply both counts its lines and writes the first of
// them, so the start of a long reply costs little more than counting it.

import (
	"math"
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/resp"
)

// Style is a way to print replies. The zero Style is redis-cli on a terminal, in RESP2.
type Style struct {
	Protocol resp.Protocol
	Raw      bool // as redis-cli prints into a pipe
	UTF8     bool // show printable UTF-8 unescaped

	plain bool // raw, and with no line break of redis-cli's own at the end
}

// For returns the style of the reply to a command: redis-cli prints a few, such as INFO, as they come.
func (s Style) For(args []string) Style {
	s.plain = isReport(args)
	return s
}

// reports are those commands, with the number of their words if that matters.
var reports = [...]struct {
	name, sub string
	words     int
}{
	{"info", "", 0}, {"lolwut", "", 0}, {"client", "list", 0}, {"client", "info", 0}, {"memory", "doctor", 0}, {"memory", "malloc-stats", 0},
	{"debug", "htstats", 0}, {"debug", "htstats-key", 0}, {"debug", "client-eviction", 0}, {"proxy", "info", 0},
	{"cluster", "info", 2}, {"cluster", "nodes", 2}, {"latency", "doctor", 2}, {"latency", "graph", 3},
}

func isReport(args []string) bool {
	for i := 0; i < len(reports) && len(args) > 0; i++ {
		r := &reports[i]
		if chars.EqualFold(args[0], r.name) && (r.sub == "" || len(args) > 1 && chars.EqualFold(args[1], r.sub)) && (r.words == 0 || r.words == len(args)) {
			return true
		}
	}
	return false
}

// Format returns the lines of a reply, joined by line breaks.
func (s Style) Format(r resp.Reply) string {
	text, _ := s.Start(r, math.MaxInt)
	return text
}

// Start is Format for at most limit lines, with how many the reply has in all.
func (s Style) Start(r resp.Reply, limit int) (text string, total int) {
	p := printer{Style: s, limit: limit}
	p.reply(r)
	return codec.AsString(p.out[:max(len(p.out)-1, 0)]), p.total
}

// Lines returns every line of a reply.
func (s Style) Lines(r resp.Reply) []string {
	lines, _ := s.FirstLines(r, math.MaxInt)
	return lines
}

// FirstLines is Start, with the lines apart.
func (s Style) FirstLines(r resp.Reply, limit int) (lines []string, total int) {
	text, total := s.Start(r, limit)
	if min(total, limit) > 0 {
		lines = strings.Split(text, "\n")
	}
	return lines, total
}

type printer struct {
	Style
	limit int
	total int    // lines ended so far
	out   []byte // the visible lines, each ended by a line break
}

func (p *printer) visible() bool { return p.total < p.limit }

func (p *printer) write(s string) {
	if p.visible() {
		p.out = append(p.out, s...)
	}
}

func (p *printer) pad(n int) {
	for ; n > 0 && p.visible(); n-- {
		p.out = append(p.out, ' ')
	}
}

func (p *printer) endLine() {
	if p.visible() {
		p.out = append(p.out, '\n')
		if len(p.out) > cap(p.out)*7/8 { // append grows a long text by only a quarter at a time
			p.out = append(make([]byte, 0, 2*cap(p.out)), p.out...)
		}
	}
	p.total++
}

// text writes a string that may hold line breaks.
func (p *printer) text(s string) {
	for {
		line, rest, more := strings.Cut(s, "\n")
		if !more {
			p.write(line)
			return
		}
		p.write(strings.TrimSuffix(line, "\r"))
		p.endLine()
		s = rest
	}
}

func (p *printer) reply(r resp.Reply) {
	switch {
	case r.Kind() == resp.KindSequence:
		for _, part := range r.Elems() {
			p.reply(part)
		}
		return
	case p.plain:
		p.raw(r)
		if r.IsError() || strings.HasSuffix(r.Text(), "\n") || r.Equal(resp.Bulk("")) || r.Equal(resp.Verbatim("")) {
			return
		}
	case p.Raw:
		p.raw(r)
	case isInvalidation(r.In(p.Protocol)):
		p.invalidation(r.Elems()[1].Elems())
	default:
		p.terminal(r, 0)
	}
	p.endLine()
}

func isInvalidation(r resp.Reply) bool {
	elems := r.Elems()
	return r.Kind() == resp.KindPush && len(elems) == 2 && elems[0].Text() == "invalidate" && elems[1].Kind() == resp.KindArray
}

func (p *printer) invalidation(keys []resp.Reply) {
	p.write("-> invalidate: ")
	for i, key := range keys {
		if i > 0 {
			p.write(", ")
		}
		p.text("'" + key.Text() + "'")
	}
}

func (p *printer) raw(r resp.Reply) {
	switch r = r.In(p.Protocol); r.Kind() {
	case resp.KindInt:
		p.write(strconv.FormatInt(r.Int(), 10))
	case resp.KindBool:
		p.scalar(r)
	case resp.KindError:
		p.write(r.Text())
		p.endLine()
	default:
		p.text(r.Text())
	}
	for i, elem := range r.Elems() {
		if r.Kind() == resp.KindMap && i%2 == 1 {
			p.write(" ")
		} else if i > 0 {
			p.endLine()
		}
		p.raw(elem)
	}
}

// terminal writes r from the current column, and leaves its last line open.
func (p *printer) terminal(r resp.Reply, indent int) {
	r = r.In(p.Protocol)
	elems := r.Elems()
	if len(elems) == 0 {
		p.scalar(r)
		return
	}
	mark, stride := byte(')'), 1
	if r.Kind() == resp.KindMap {
		mark, stride = '#', 2
	} else if r.Kind() == resp.KindSet {
		mark = '~'
	}
	count := len(elems) / stride
	width := len(strconv.Itoa(count))
	inner := indent + width + len(") ")
	for i := range count {
		if i > 0 {
			p.endLine()
			p.pad(indent)
		}
		if !p.visible() && stride == 1 {
			p.skim(elems[i:])
			return
		}
		if p.visible() {
			resp.Prefetch(elems, i*stride+stride-1)
			var digits [20]byte
			index := strconv.AppendInt(digits[:0], int64(i+1), 10)
			p.pad(width - len(index))
			p.out = append(append(p.out, index...), mark, ' ')
		}
		p.terminal(elems[i*stride], inner)
		if stride == 2 {
			p.mapValue(elems[i*2+1], inner)
		}
	}
}

// skim counts the lines of elements that are past the limit, and leaves the last one open.
func (p *printer) skim(elems []resp.Reply) {
	p.total += max(len(elems)-1, 0)
	for i := range elems {
		switch elems[i].Kind() {
		case resp.KindBulk, resp.KindInt, resp.KindDouble:
		case resp.KindArray:
			p.skim(elems[i].Elems())
		default:
			p.terminal(elems[i], 0)
		}
	}
}

func (p *printer) mapValue(value resp.Reply, indent int) {
	p.write(" => ")
	if isTall(value) {
		p.endLine()
		p.pad(indent)
	}
	p.terminal(value, indent)
}

// isTall reports whether r has more than one entry at any depth.
func isTall(r resp.Reply) bool {
	elems := r.Elems()
	if r.Kind() == resp.KindMap && len(elems) == 2 {
		elems = elems[1:]
	}
	return len(elems) > 1 || len(elems) == 1 && isTall(elems[0])
}

// NoConnection starts the error for a server that is down. It is redis-cli's own, so it has no label.
const NoConnection = "Could not connect to Redis at "

// labels is what stands before a value's text on a terminal.
var labels = [...]string{
	resp.KindError: "(error) ", resp.KindInt: "(integer) ", resp.KindDouble: "(double) ",
	resp.KindNil: "(nil)", resp.KindNilArray: "(nil)", resp.KindBigNumber: "(big number) ",
	resp.KindArray: "(empty array)", resp.KindMap: "(empty hash)", resp.KindSet: "(empty set)", resp.KindPush: "(empty push)",
}

func (p *printer) scalar(r resp.Reply) {
	if !p.visible() && r.Kind() != resp.KindVerbatim {
		return
	}
	if !r.IsError() || !strings.HasPrefix(r.Text(), NoConnection) {
		p.write(labels[r.Kind()])
	}
	switch r.Kind() {
	case resp.KindBulk:
		p.out = appendQuoted(p.out, r.Text(), p.UTF8)
	case resp.KindInt:
		p.out = strconv.AppendInt(p.out, r.Int(), 10)
	case resp.KindBool:
		p.write([...]string{"(false)", "(true)"}[r.Int()])
	default:
		p.text(r.Text())
	}
}
