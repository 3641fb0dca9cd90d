package transcript

// Replies are compared as printed lines, since a transcript in raw style has
// lost their structure. Indentation is ignored: the indexes carry the nesting.

import (
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	sorting "github.com/kvplay/kvplay/engine/internal/order"
	"github.com/kvplay/kvplay/engine/resp"
)

// AnyOrder, as the first line of expected output, lets the reply's entries come in any order.
const AnyOrder = "(in any order)"

// Comparison says how closely a reply must follow a transcript.
type Comparison struct {
	Protocol resp.Protocol

	// Strict is for kvplay's own tests. It reads only terminal style, excuses no
	// chance, and holds hashes and sets to the order shown, which small ones keep.
	Strict bool
	// NoChance holds even a reply of chance, such as RANDOMKEY's, to its output.
	NoChance bool
}

// Compare reports whether the reply to a step is what its Output shows, and if
// so, how many lines of Output that is: the rest, after a blank line, is prose.
func (c Comparison) Compare(step Step, reply resp.Reply) (lines int, ok bool) {
	styles := []Style{{}, {UTF8: true}, {Raw: true}}
	if c.Strict {
		styles = styles[:1]
	}
	output, expected := trimEach(step.Output), step.Expected()
	order := orderOf(step.Args, c.Strict)
	marked := len(output) > 0 && output[0] == AnyOrder
	skipped := 0
	if marked {
		order, skipped = orderOf(step.Args, false), 1
		order.free = true
	}
	order.cursor = order.cursor && step.Kind != Scan // redis-cli --scan prints only the keys
	if reply.In(c.Protocol).Kind() == resp.KindMap {
		order.pairs = false // a map has each pair on one line
	}
	for _, style := range styles {
		style.Protocol = c.Protocol
		got := trimBlank(trimEach(style.For(step.Args).Lines(reply)))
		for _, n := range c.ends(output, len(expected), skipped+len(got)) {
			if want := output[min(skipped, n):n]; order.fits(want, got) || !c.Strict && order.fits(withoutRemarks(want), got) {
				return n, true
			}
		}
	}
	return len(expected), !c.Strict && !c.NoChance && step.Kind != Scan && fitsByChance(step.Args, withoutRemarks(output[:len(expected)]), reply)
}

// ends lists where the expected output may stop: at its first blank line, or
// at a later one if the reply itself is that long.
func (c Comparison) ends(output []string, first, replyLines int) []int {
	if c.Strict {
		return []int{len(output)}
	}
	if replyLines > first && (replyLines == len(output) || replyLines < len(output) && output[replyLines] == "") {
		return []int{replyLines, first}
	}
	return []int{first}
}

func withoutRemarks(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = WithoutRemark(line)
	}
	return bare
}

func trimEach(lines []string) []string {
	trimmed := make([]string, len(lines))
	for i, line := range lines {
		trimmed[i] = chars.Trim(line)
	}
	return trimmed
}

// order describes a reply whose entries may be shuffled.
type order struct {
	free   bool
	cursor bool // the first line stays first
	pairs  bool // entries are a name and a value
}

func orderOf(args []string, strict bool) order {
	name, withSub := names(args)
	switch withSub {
	case "config get":
		return order{free: true, pairs: true}
	case "pubsub channels", "pubsub shardchannels", "command list", "command docs", "command info", "function list", "acl cat":
		return order{free: true}
	}
	switch name {
	case "keys":
		return order{free: true}
	case "scan":
		return order{free: true, cursor: true}
	case "smembers", "sinter", "sunion", "sdiff", "hkeys", "hvals", "unsubscribe", "punsubscribe", "sunsubscribe":
		return order{free: !strict}
	case "hgetall":
		return order{free: !strict, pairs: true}
	case "sscan", "hscan", "zscan":
		return order{free: !strict, cursor: true, pairs: name != "sscan" && chars.Lower(args[len(args)-1]) != "novalues"}
	}
	return order{}
}

// IsUnordered reports whether the entries of a command's reply come in no set order.
func IsUnordered(args []string) bool { return orderOf(args, false).free }

func (o order) fits(want, got []string) bool {
	return matchLines(want, got) || o.free && o.match(want, got)
}

// match compares two replies as bags of entries.
func (o order) match(want, got []string) bool {
	if len(want) != len(got) || len(got) == 0 {
		return false
	}
	if o.cursor {
		if !matchLine(want[0], got[0]) {
			return false
		}
		want, got = want[1:], got[1:]
	}
	stride := 1
	if o.pairs {
		stride = 2
	}
	wantEntries, wantMarks := entries(want, stride)
	gotEntries, gotMarks := entries(got, stride)
	return slices.Equal(wantMarks, gotMarks) && matchBags(wantEntries, gotEntries)
}

// entries takes lines apart into their values, in groups, and their index marks. Both come sorted.
func entries(lines []string, stride int) (values, marks []string) {
	for i, line := range lines {
		value, lineMarks := cutIndexes(line)
		marks = append(marks, lineMarks...)
		if i%stride == 0 {
			values = append(values, value)
		} else {
			values[len(values)-1] += "\n" + value
		}
	}
	sorting.Ascending(values)
	sorting.Ascending(marks)
	return values, marks
}

// cutIndexes removes the "1) 2# " that a line starts with.
func cutIndexes(line string) (value string, marks []string) {
	for {
		mark, rest, ok := strings.Cut(line, " ")
		if n := len(mark) - 1; !ok || n < 1 || !isDigits(mark[:n]) || strings.IndexByte(")#~", mark[n]) < 0 {
			return line, marks
		}
		line, marks = strings.TrimLeft(rest, " "), append(marks, mark)
	}
}

// matchBags pairs off equal entries of two sorted lists, then gives each pattern the first entry that fits it.
func matchBags(want, got []string) bool {
	var patterns, spare []string
	for _, entry := range want {
		for len(got) > 0 && got[0] < entry {
			spare, got = append(spare, got[0]), got[1:]
		}
		if len(got) > 0 && got[0] == entry {
			got = got[1:]
		} else {
			patterns = append(patterns, entry)
		}
	}
	spare = append(spare, got...)
	for _, pattern := range patterns {
		i := slices.IndexFunc(spare, func(entry string) bool { return matchLine(pattern, entry) })
		if i < 0 {
			return false
		}
		spare = slices.Delete(spare, i, i+1)
	}
	return true
}

// Strays returns the first line of a reply that is nowhere in the expected output, or else the first expected line that is
// nowhere in the reply. Lines count from 1, and 0 is none.
func Strays(expected, got []string) (gotLine, expectedLine int) {
	value := func(line string) string {
		line, _ = cutIndexes(chars.Trim(line))
		return line
	}
	left := make([]string, len(expected)) // a line is emptied when it is used
	for i, line := range expected {
		if line = value(line); line != AnyOrder && line != anyLines {
			left[i] = line
		}
	}
	open := slices.Contains(trimEach(expected), anyLines)
	for i, line := range got {
		line = value(line)
		if at := slices.IndexFunc(left, func(want string) bool { return want != "" && matchLine(want, line) }); at >= 0 {
			left[at] = ""
		} else if !open {
			return i + 1, 0
		}
	}
	return 0, 1 + slices.IndexFunc(left, func(want string) bool { return want != "" })
}
