package table

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/resp"
)

// shapes has each shape, after a colon, and then the commands that reply in it.
const shapes = ":fields HGETALL CONFIG|GET XINFO|STREAM MEMORY|STATS ACL|GETUSER VINFO FT.INFO TS.INFO CF.INFO CMS.INFO TOPK.INFO TDIGEST.INFO " +
	":scores ZPOPMIN ZPOPMAX " +
	":entries XRANGE XREVRANGE XCLAIM " +
	":streams XREAD XREADGROUP " +
	":records XINFO|GROUPS XINFO|CONSUMERS ACL|LOG " +
	":results FT.SEARCH FT.AGGREGATE "

// ShapeOf says what kind of table or document the reply to a command is, or returns "".
func ShapeOf(args []string, reply resp.Reply) string {
	if text := reply.Text(); reply.Kind() == resp.KindBulk && looksLikeJSON(text) {
		return "json"
	}
	if len(reply.Elems()) == 0 || len(args) < 2 {
		return ""
	}
	name, shape := call.Upper(args[0]), ""
	if strings.Contains(shapes, name) {
		if at := max(strings.Index(shapes, " "+name+" "), strings.Index(shapes, " "+name+"|"+call.Upper(call.Excerpt(args[1], 10))+" ")); at >= 0 {
			shape, _, _ = strings.Cut(shapes[strings.LastIndexByte(shapes[:at], ':')+1:], " ")
		}
	}
	for _, arg := range args[2:] {
		switch {
		case call.Is(arg, "WITHSCORES") && (name[0] == 'Z' || name == "VSIM"):
			shape = "scores"
		case call.Is(arg, "WITHVALUES") && name == "HRANDFIELD":
			shape = "fields"
		case call.Is(arg, "JUSTID"), call.Is(arg, "NOCONTENT"), call.Is(arg, "WITHATTRIBS"), call.Is(arg, "WITHCURSOR"), call.Is(arg, "WITHPAYLOADS"),
			call.Is(arg, "WITHSORTKEYS"), call.Is(arg, "EXPLAINSCORE"):
			return ""
		}
	}
	if shape == "results" && !hasResults(reply) {
		return ""
	}
	return shape
}

// hasResults reports whether a search has found more than a count. In RESP3 it is a map.
func hasResults(reply resp.Reply) bool {
	elems := reply.Elems()
	for i := 1; i < len(elems); i++ {
		if elems[i-1].Text() == "results" && reply.Kind() == resp.KindMap {
			return len(elems[i].Elems()) > 0
		}
	}
	return len(elems) > 1
}

// looksLikeJSON reports whether a text seems to be an object, or a list that holds one.
func looksLikeJSON(text string) bool {
	if text == "" {
		return false
	}
	first, last := text[0], text[len(text)-1]
	return (first == '{' && last == '}' || first == '[' && last == ']') && strings.Contains(text, `":`)
}
