package model

import (
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/resp"
)

// unpack reads the outermost level of a JSON object or list; any other text is
// nil. It is no JSON parser, since lessons also write {user_id: 1001}.
func unpack(text string) resp.Reply {
	if text = strings.TrimSpace(text); text == "" || text[0] != '{' && text[0] != '[' {
		return resp.Nil
	}
	var parts []resp.Reply
	isObject, depth, start, quoted := text[0] == '{', 0, 1, false
	for i := 1; i < len(text) && depth >= 0; i++ {
		switch b := text[i]; {
		case quoted && b == '\\':
			i++
		case b == '"':
			quoted = !quoted
		case quoted:
		case b == '{' || b == '[':
			depth++
		case depth > 0 && (b == '}' || b == ']'):
			depth--
		case depth > 0:
		case b == '}' || b == ']':
			depth = -1
			fallthrough
		case b == ',' || b == ':' && isObject && len(parts)%2 == 0:
			parts, start = append(parts, scalar(strings.TrimSpace(text[start:i]))), i+1
		}
	}
	if isObject {
		return resp.Map(parts...)
	}
	return resp.Array(parts...)
}

func scalar(text string) resp.Reply {
	if unquoted, err := strconv.Unquote(strings.ReplaceAll(text, `\/`, "/")); err == nil {
		return resp.Bulk(unquoted)
	}
	return resp.BulkOrNil(text, text != "" && text != "null")
}
