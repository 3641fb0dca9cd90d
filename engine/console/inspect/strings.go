package inspect

// The views of a string: text, JSON, bytes in hex, and a grid of bits.

import (
	"strings"
	"unicode/utf8"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

const (
	textPage = 4096     // bytes
	maxJSON  = 32 << 10 // bytes; a document cannot be laid out in parts
	hexRow   = 8        // bytes
	bitRow   = 16       // bits
)

// stringViews puts first the view that suits the value's first bytes.
func stringViews(s string) []view {
	text := view{"text", len(s), textPage, func(first, end int) []resp.Reply {
		return textRows(s[chars.RuneStart(s, first):chars.RuneStart(s, end)])
	}}
	hex := view{"hex", len(s), 32 * hexRow, func(first, end int) []resp.Reply { return hexRows(s, first, end) }}
	bits := view{"bits", 8 * len(s), 32 * bitRow, func(first, end int) []resp.Reply { return bitRows(s, first, end) }}
	switch {
	case !isText(s[:chars.RuneStart(s, textPage)]):
		return []view{bits, hex, text}
	case isBracketed(s) && len(s) <= maxJSON && utf8.ValidString(s):
		json := view{"json", 1, 1, func(int, int) []resp.Reply { return []resp.Reply{cells(strings.Clone(s))} }}
		if strings.Contains(s, `"`) {
			return []view{json, text, hex, bits}
		}
		return []view{text, json, hex, bits}
	}
	return []view{text, hex, bits}
}

func isText(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' && c != '\n' && c != '\r' && c != '\t' {
			return false
		}
	}
	return utf8.ValidString(s)
}

func isBracketed(s string) bool {
	s = strings.Trim(s, " \t\r\n")
	return len(s) >= 2 && (s[0] == '{' && s[len(s)-1] == '}' || s[0] == '[' && s[len(s)-1] == ']')
}

func textRows(s string) []resp.Reply {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return []resp.Reply{cells(strings.Join(lines, "\n"))}
}

func hexRows(s string, first, end int) (rows []resp.Reply) {
	for at := first; at < end; at += hexRow {
		var hex []byte
		ascii := []byte(s[at:min(at+hexRow, end)])
		for i, c := range ascii {
			hex = chars.AppendHex(hex, " ", c)
			if c < ' ' || c > '~' {
				ascii[i] = '.'
			}
		}
		rows = append(rows, cells(num.Format(at), string(hex[1:]), string(ascii)))
	}
	return rows
}

// bitRows numbers bits as SETBIT does: the highest of each byte comes first.
func bitRows(s string, first, end int) (rows []resp.Reply) {
	for at := first; at < end; at += bitRow {
		var digits []byte
		for bit := at; bit < min(at+bitRow, end); bit++ {
			digits = append(digits, '0'+s[bit/8]>>(7-bit%8)&1)
		}
		rows = append(rows, cells(num.Format(at), string(digits)))
	}
	return rows
}
