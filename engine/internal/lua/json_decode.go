package lua

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/num"
)

// jsonToken is named as cjson's errors name it. One that is malformed has its fault for a kind.
type jsonToken struct {
	kind  string
	at    int
	value Value // of a string, number, boolean or null
}

const (
	objectBegin, objectEnd = "T_OBJ_BEGIN", "T_OBJ_END"
	arrayBegin, arrayEnd   = "T_ARR_BEGIN", "T_ARR_END"
	colon, comma           = "T_COLON", "T_COMMA"
	jsonString, jsonEnd    = "T_STRING", "T_END"
)

var punctuation = [...]string{objectBegin, objectEnd, arrayBegin, arrayEnd, colon, comma}

type jsonReader struct {
	vm       *VM
	settings *Table
	text     string
	at       int
}

func jsonDecode(vm *VM) int {
	vm.checkArg(vm.Args() == 1, 1, "expected 1 argument")
	text := vm.stringArg(1)
	if len(text) >= 2 && (text[0] == 0 || text[1] == 0) {
		vm.Fail("JSON parser does not support UTF-16 or UTF-32")
	}
	vm.Work(len(text) / 8)
	r := jsonReader{vm: vm, settings: vm.jsonSettings(), text: chars.CString(text)}
	value := r.value(r.token(), 1)
	r.expect(r.token(), jsonEnd, "the end")
	return vm.Return(value)
}

func (r *jsonReader) expect(t jsonToken, kind, wanted string) {
	if t.kind != kind {
		r.vm.Fail("Expected " + wanted + " but found " + t.kind + " at character " + num.Format(t.at+1))
	}
}

func (r *jsonReader) value(t jsonToken, depth int) Value {
	switch {
	case !t.value.IsNil():
		return t.value
	case t.kind != objectBegin:
		r.expect(t, arrayBegin, "value")
	}
	if depth > min(setting(r.settings, decodeMaxDepth), maxDataDepth) {
		r.vm.Fail("Found too many nested data structures (" + num.Format(depth) + ") at character " + num.Format(r.at))
	}
	if t.kind == objectBegin {
		return r.object(depth)
	}
	return r.array(depth)
}

// elements reads a list with commas, up to its closing token.
func (r *jsonReader) elements(closer, wanted string, read func(first jsonToken)) {
	t := r.token()
	for more := t.kind != closer; more; {
		read(t)
		t = r.token()
		if more = t.kind != closer; more {
			r.expect(t, comma, wanted)
			t = r.token()
		}
	}
}

func (r *jsonReader) object(depth int) Value {
	object := r.vm.NewTable(0, 0)
	r.elements(objectEnd, "comma or object end", func(key jsonToken) {
		r.expect(key, jsonString, "object key string")
		r.expect(r.token(), colon, "colon")
		r.vm.Set(object, key.value, r.value(r.token(), depth+1))
	})
	return object.Value()
}

func (r *jsonReader) array(depth int) Value {
	array, length := r.vm.NewTable(0, 0), 0
	if setting(r.settings, markArrays) == 1 {
		array.meta = r.vm.builtins["(array)"].Table()
	}
	r.elements(arrayEnd, "comma or array end", func(first jsonToken) {
		length++
		r.vm.SetAt(array, length, r.value(first, depth+1))
	})
	return array.Value()
}

func (r *jsonReader) token() jsonToken {
	r.vm.Work(1)
	for c := chars.At(r.text, r.at); c == ' ' || c == '\t' || c == '\n' || c == '\r'; c = chars.At(r.text, r.at) {
		r.at++
	}
	rest := r.text[r.at:]
	take := func(length int, kind string, value Value) jsonToken {
		r.at += length
		return jsonToken{kind, r.at - length, value}
	}
	if rest == "" {
		return take(0, jsonEnd, Nil)
	}
	if i := strings.IndexByte("{}[]:,", rest[0]); i >= 0 {
		return take(1, punctuation[i], Nil)
	}
	switch {
	case rest[0] == '"':
		return r.quoted()
	case strings.HasPrefix(rest, "true"):
		return take(4, "T_BOOLEAN", Bool(true))
	case strings.HasPrefix(rest, "false"):
		return take(5, "T_BOOLEAN", Bool(false))
	case strings.HasPrefix(rest, "null"):
		return take(4, "T_NULL", null)
	}
	numeric, lenient := rest[0] == '-' || chars.IsDigit(rest[0]), setting(r.settings, decodeInvalid) == 1
	if !numeric && (!lenient || !isLooseNumber(rest)) {
		return take(0, "invalid token", Nil)
	}
	n, after, _ := num.LeadingFloat(rest)
	if len(after) == len(rest) || !lenient && isLooseNumber(rest) {
		return take(0, "invalid number", Nil)
	}
	return take(len(rest)-len(after), "T_NUMBER", Number(n))
}

// isLooseNumber reports whether s starts with a number that C reads but JSON forbids.
func isLooseNumber(s string) bool {
	if s[0] == '+' {
		return true
	}
	s = strings.TrimPrefix(s, "-")
	return chars.At(s, 0) == '0' && (chars.At(s, 1)|0x20 == 'x' || chars.IsDigit(chars.At(s, 1))) ||
		chars.HasPrefixFold(s, "inf") || chars.HasPrefixFold(s, "nan")
}

func (r *jsonReader) quoted() jsonToken {
	start, out := r.at, buffer{vm: r.vm}
	for r.at++; ; {
		end := r.at
		for end < len(r.text) && r.text[end] != '"' && r.text[end] != '\\' {
			end++
		}
		if end == len(r.text) {
			return jsonToken{kind: "unexpected end of string", at: len(r.text)}
		}
		out.add(r.text[r.at:end])
		r.at = end
		switch c := chars.At(r.text, r.at+1); {
		case r.text[r.at] == '"':
			r.at++
			return jsonToken{jsonString, start, out.value()}
		case c == 'u':
			char, length := unicodeEscape(r.text[r.at:])
			if length == 0 {
				return jsonToken{kind: "invalid unicode escape code", at: r.at}
			}
			out.add(string(char))
			r.at += length
		case strings.IndexByte(jsonEscapes, c) >= 0:
			out.addByte(jsonEscaped[strings.IndexByte(jsonEscapes, c)])
			r.at += 2
		default:
			return jsonToken{kind: "invalid escape code", at: r.at}
		}
	}
}

// unicodeEscape reads one \uXXXX, or a surrogate pair of them. Its length is 0 if it is malformed.
func unicodeEscape(s string) (char rune, length int) {
	const unitLength = len(`\uXXXX`)
	unit := func(s string) rune {
		if len(s) >= unitLength && s[:2] == `\u` {
			if n, err := strconv.ParseUint(s[2:unitLength], 16, 16); err == nil {
				return rune(n)
			}
		}
		return -1
	}
	switch char = unit(s); {
	case char < 0:
		return 0, 0
	case !utf16.IsSurrogate(char):
		return char, unitLength
	}
	if char = utf16.DecodeRune(char, unit(s[unitLength:])); char == utf8.RuneError {
		return 0, 0
	}
	return char, 2 * unitLength
}
