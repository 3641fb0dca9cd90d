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

const jsonEnd = "T_END"

var punctuation = [...]string{"T_OBJ_BEGIN", "T_OBJ_END", "T_ARR_BEGIN", "T_ARR_END", "T_COLON", "T_COMMA"}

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
	value := r.value(1)
	if t := r.token(); t.kind != jsonEnd {
		r.refuse(t, "the end")
	}
	return vm.Return(value)
}

func (r *jsonReader) refuse(t jsonToken, wanted string) {
	r.vm.Fail("Expected " + wanted + " but found " + t.kind + " at character " + num.Format(t.at+1))
}

// peek returns the first byte of the next token, or 0 at the end.
func (r *jsonReader) peek() byte {
	for ; r.at < len(r.text); r.at++ {
		if c := r.text[r.at]; c > ' ' || c != ' ' && c != '\t' && c != '\n' && c != '\r' {
			return c
		}
	}
	return 0
}

// skip takes the next token if it is that mark.
func (r *jsonReader) skip(mark byte) bool {
	if r.peek() != mark {
		return false
	}
	r.vm.Work(1)
	r.at++
	return true
}

// more takes the comma or the closing mark after an element.
func (r *jsonReader) more(closer byte, wanted string) bool {
	if r.skip(',') {
		return true
	} else if !r.skip(closer) {
		r.refuse(r.token(), wanted)
	}
	return false
}

func (r *jsonReader) value(depth int) Value {
	opener := r.peek()
	if opener != '{' && opener != '[' {
		t := r.token()
		if t.value.IsNil() {
			r.refuse(t, "value")
		}
		return t.value
	}
	if r.skip(opener); depth > min(setting(r.settings, decodeMaxDepth), maxDataDepth) {
		r.vm.Fail("Found too many nested data structures (" + num.Format(depth) + ") at character " + num.Format(r.at))
	}
	if opener == '{' {
		return r.object(depth)
	}
	return r.array(depth)
}

func (r *jsonReader) object(depth int) Value {
	object := r.vm.NewTable(0, 0)
	for more := !r.skip('}'); more; more = r.more('}', "comma or object end") {
		key := r.token()
		if key.value.Kind() != KindString {
			r.refuse(key, "object key string")
		} else if !r.skip(':') {
			r.refuse(r.token(), "colon")
		}
		r.vm.Set(object, key.value, r.value(depth+1))
	}
	return object.Value()
}

func (r *jsonReader) array(depth int) Value {
	array := r.vm.NewTable(0, 0)
	if setting(r.settings, markArrays) == 1 {
		array.meta = r.vm.builtins["(array)"].Table()
	}
	for i, more := 1, !r.skip(']'); more; i, more = i+1, r.more(']', "comma or array end") {
		r.vm.SetAt(array, i, r.value(depth+1))
	}
	return array.Value()
}

func (r *jsonReader) token() jsonToken {
	if r.vm.Work(1); r.peek() == '"' {
		return r.quoted()
	}
	rest := r.text[r.at:]
	take := func(length int, kind string, value Value) jsonToken {
		r.at += length
		return jsonToken{kind, r.at - length, value}
	}
	if rest == "" {
		return take(0, jsonEnd, Nil)
	}
	if n, length := plainNumber(rest); length > 0 {
		return take(length, "T_NUMBER", Number(n))
	}
	if i := strings.IndexByte("{}[]:,", rest[0]); i >= 0 {
		return take(1, punctuation[i], Nil)
	}
	switch {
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

// plainNumber reads a number such as 12 or 0.25 that ends an element. Its length is 0 for any other.
// With so few digits both sides of the division are exact, so it rounds as C does.
func plainNumber(s string) (n float64, length int) {
	const exactDigits = 15
	digits, scale, point := 0, 1, -1
	for i := range min(len(s), exactDigits+1) {
		switch c := s[i]; {
		case chars.IsDigit(c) && (i != 1 || digits > 0):
			if digits = digits*10 + int(c-'0'); point >= 0 {
				scale *= 10
			}
		case c == '.' && i > 0 && point < 0:
			point = i
		case c == ',' || c == '}' || c == ']':
			return float64(digits) / float64(scale), i
		default:
			return 0, 0
		}
	}
	return 0, 0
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
			return jsonToken{"T_STRING", start, out.value()}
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
