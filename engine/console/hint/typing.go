package hint

// Lines that are not cut into arguments where their writer thinks.

import (
	"strings"
	"unicode/utf8"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/session"
	"github.com/kvplay/kvplay/engine/transcript"
)

// Unsplit returns the hints for a line that redis-cli calls "Invalid argument(s)".
func Unsplit(line string) []session.Hint {
	c := Case{line: line}
	if !c.programCode() && !c.lookalike() && !c.semicolon(true) {
		c.quotes()
	}
	return c.hints
}

func splits(line string) bool {
	_, err := transcript.Split(line)
	return err == nil
}

// quotes mends the line word by word, and names the first fault.
func (c *Case) quotes() {
	const maxFaults = 16
	id, mended, rest := "", "", c.line
	for range maxFaults {
		at := firstFault(rest)
		if at == len(rest) {
			c.say(id, mended+rest)
			return
		}
		fault, word, after := mend(rest[at:])
		if mended, rest = mended+rest[:at]+word, after; id == "" {
			id = fault
		}
		if !splits(mended) {
			break
		}
	}
	c.say("openQuote", "")
}

// firstFault returns where the word starts that can't be read, or the JSON that it is part of.
func firstFault(line string) int {
	for rest, json := line, -1; ; {
		rest = strings.TrimLeft(rest, " \t\n\r")
		at := len(line) - len(rest)
		arg, after, ok := transcript.CutArg(rest)
		switch {
		case rest == "":
			return at
		case !ok && json >= 0:
			return json
		case !ok:
			return at
		case json < 0 && (rest[0] == '{' || rest[0] == '[') && !strings.ContainsAny(arg, "}]"):
			json = at
		}
		rest = after
	}
}

// mend quotes what text starts with.
func mend(text string) (id, quoted, rest string) {
	word, _, _ := strings.Cut(text, " ")
	open, end := strings.IndexAny(word, "{["), max(strings.LastIndexByte(text, '}'), strings.LastIndexByte(text, ']'))+1
	if open >= 0 && open < end && strings.Contains(text[open:end], `"`) {
		before, quoted := text[:open], "'"+strings.ReplaceAll(text[open:end], "'", `\'`)+"'"
		if rest = strings.TrimPrefix(text[end:], before); before == "" || before == `"` || before == "'" {
			return "json", quoted, rest
		}
		return "jsonGlued", before + " " + quoted, text[end:]
	}
	if inner := strings.Trim(word, "'"); strings.Contains(inner, "'") && !strings.Contains(word, `"`) {
		if word[0] != '\'' {
			inner = word
		}
		return "apostrophe", transcript.Quote(inner), text[len(word):]
	}
	if quote := text[:1]; quote == `"` || quote == "'" {
		return "openQuote", text + quote, ""
	}
	return "openQuote", text, ""
}

// lookalikes are what word processors and input methods put in the place of ASCII.
var lookalikes = [...]struct{ char, code, id, plain string }{
	{"\u00a0", "U+00A0", "noBreakSpace", " "},
	{"\u202f", "U+202F", "noBreakSpace", " "},
	{"\u3000", "U+3000", "wideSpace", " "},
	{"\u200b", "U+200B", "invisible", ""},
	{"\ufeff", "U+FEFF", "invisible", ""},
	{"–", "–", "dash", "-"},
	{"−", "−", "dash", "-"},
	{"“", "“ ”", "curlyQuotes", `"`},
	{"‘", "‘ ’", "curlyQuotes", "'"},
}

// lookalike finds such characters outside quotes. A dash counts only before a
// number and a curly quote only around words, since both also occur in text.
func (c *Case) lookalike() bool {
	if utf8.RuneCountInString(c.line) == len(c.line) {
		return false
	}
	var plain []byte
	first := -1
	for rest := c.line; rest != ""; {
		text, width := rest[:1], 1
		if text == `"` || text == "'" {
			_, after, _ := transcript.CutArg(rest)
			width = len(rest) - len(after)
			text = rest[:width]
		}
		for i := 0; i < len(lookalikes) && rest[0] >= utf8.RuneSelf && width == 1; i++ {
			after, found := strings.CutPrefix(rest, lookalikes[i].char)
			if !found {
				continue
			}
			if standIn, taken, ok := replace(i, after, len(plain) > 0 && plain[len(plain)-1] == ' '); ok {
				if text, width = standIn, len(rest)-len(after)+taken; first < 0 {
					first = i
				}
			}
		}
		plain, rest = append(plain, text...), rest[width:]
	}
	if first < 0 || !splits(string(plain)) {
		return false
	}
	c.say(lookalikes[first].id, strings.TrimSpace(string(plain)), lookalikes[first].code)
	return true
}

// replace returns what stands for a lookalike, and for how much of the text after it.
func replace(i int, after string, startsWord bool) (text string, taken int, ok bool) {
	switch like := &lookalikes[i]; like.id {
	case "dash":
		return like.plain, 0, startsWord && after != "" && (chars.IsDigit(after[0]) || strings.HasPrefix(after, "inf"))
	case "curlyQuotes":
		_, closing, _ := strings.Cut(like.code, " ")
		inner, _, closed := strings.Cut(after[:min(len(after), maxQuoted)]+" ", closing+" ")
		return like.plain + strings.ReplaceAll(inner, like.plain, `\`+like.plain) + like.plain, len(inner) + len(closing), startsWord && closed
	default:
		return like.plain, 0, true
	}
}

// maxQuoted bounds the search for a closing curly quote.
const maxQuoted = 4000
