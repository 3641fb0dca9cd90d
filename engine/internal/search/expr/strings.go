package expr

// The functions on texts. They count bytes, and know the case only of ASCII.

import (
	"math"
	"strings"

	"github.com/kvplay/kvplay/engine/resp"
)

// text is Text for a string that a function has built.
func (env *Env) text(s string) Value {
	if !env.Spend(int64(len(s))) {
		return Value{}
	}
	return Text(s)
}

func (env *Env) list(texts []string) Value {
	if !env.Spend(int64(len(texts)) * Null.Bytes()) {
		return Value{}
	}
	items := make([]Value, len(texts))
	for i, s := range texts {
		items[i] = Text(s)
	}
	return List(items)
}

func recase(change func(string) string) func(*Env, []Value) Value {
	return func(env *Env, args []Value) Value {
		if args[0].Kind != KindText {
			return Null
		}
		return env.text(change(args[0].Text))
	}
}

func strlen(_ *Env, args []Value) Value { return Number(float64(len(args[0].Text))) }

func startsWith(_ *Env, args []Value) Value {
	return flag(strings.HasPrefix(args[0].Text, args[1].Text))
}

// contains also counts occurrences that overlap. It is Knuth, Morris and Pratt's search, since
// strings.Index takes quadratic time on texts that repeat themselves.
func contains(env *Env, args []Value) Value {
	s, part := args[0].Text, args[1].Text
	switch {
	case part == "":
		return Number(float64(len(s) + 1))
	case len(part) > len(s):
		return Number(0)
	case !env.Spend(4 * int64(len(part))):
		return Value{}
	}
	env.Room += 4 * int64(len(part)) // the table does not last

	border := make([]int32, len(part)) // for each start of the part, the longest shorter one that it ends with
	extend := func(matched int32, b byte) int32 {
		for matched > 0 && part[matched] != b {
			matched = border[matched-1]
		}
		if part[matched] == b {
			matched++
		}
		return matched
	}
	for i := 1; i < len(part); i++ {
		border[i] = extend(border[i-1], part[i])
	}
	count, matched := 0, int32(0)
	for i := range len(s) {
		if matched = extend(matched, s[i]); int(matched) == len(part) {
			count, matched = count+1, border[matched-1]
		}
	}
	return Number(float64(count))
}

// cInt converts as C does on x86, where whatever does not fit is the lowest number.
func cInt(f float64) int {
	if math.Abs(f) <= math.MaxInt32 {
		return int(f)
	}
	return math.MinInt32
}

func substr(env *Env, args []Value) Value {
	if args[0].Kind != KindText {
		return env.Fail(resp.Fault("Invalid type for substr. Expected string"))
	}
	s, offset, count := args[0].Text, cInt(args[1].Number), cInt(args[2].Number)
	if offset < 0 {
		offset += len(s)
	}
	if offset < 0 || offset > len(s) {
		return Text("")
	}
	if s = s[offset:]; count < 0 {
		count = max(0, len(s)+count)
	}
	return Text(s[:min(count, len(s))])
}

func split(env *Env, args []Value) Value {
	const mostPieces = 1024
	texts := [...]string{"", ",", " "}
	for i, arg := range args {
		texts[i] = arg.Text
	}
	s, separates, pads := texts[0], [256]bool{}, map[rune]bool{}
	for _, b := range []byte(texts[1]) {
		separates[b] = true
	}
	for _, r := range texts[2] {
		pads[r] = true
	}
	var pieces []string
	for s != "" && len(pieces) < mostPieces {
		n := 0
		for n < len(s) && !separates[s[n]] {
			n++
		}
		if piece := strings.TrimFunc(s[:n], func(r rune) bool { return pads[r] }); piece != "" {
			pieces = append(pieces, piece)
		}
		s = s[min(n+1, len(s)):]
	}
	return env.list(pieces)
}

func format(env *Env, args []Value) Value {
	var built strings.Builder
	pattern, values := args[0].Text, args[1:]
	for {
		plain, rest, found := strings.Cut(pattern, "%")
		built.WriteString(plain)
		switch {
		case !found || int64(built.Len()) > env.Room:
			return env.text(built.String())
		case rest == "":
			return env.Fail(resp.Fault("Bad format string!"))
		case rest[0] == '%':
			built.WriteByte('%')
		case len(values) == 0:
			return env.Fail(resp.Fault("Not enough arguments for format"))
		case rest[0] != 's':
			return env.Fail(resp.Fault("Unknown format specifier passed"))
		case values[0].Kind == KindNull:
			built.WriteString("(null)")
			values = values[1:]
		default:
			built.WriteString(toText(env, values).Text)
			values = values[1:]
		}
		pattern = rest[1:]
	}
}

func toNumber(env *Env, args []Value) Value {
	f, ok := args[0].Float()
	if !ok {
		return env.Fail(resp.Fault("to_number: cannot convert string '" + args[0].quoted() + "'"))
	}
	return Number(f)
}

func toText(_ *Env, args []Value) Value {
	if args[0].Kind == KindNumber {
		return Text(FormatNumber(args[0].Number))
	}
	return Text(args[0].Text)
}
