package lua

import (
	"math"
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/codec"
)

func stringLibrary() []Member {
	return []Member{
		{Name: "byte", Run: stringBytes}, {Name: "char", Run: stringOfBytes}, {Name: "dump", Run: dump},
		{Name: "find", Run: func(vm *VM) int { return search(vm, true) }}, {Name: "format", Run: format},
		{Name: "gfind", Run: gmatch}, {Name: "gmatch", Run: gmatch}, {Name: "gsub", Run: gsub},
		{Name: "len", Run: func(vm *VM) int { return vm.Return(integer(len(vm.stringArg(1)))) }},
		{Name: "lower", Run: flipCase('A', 'Z')},
		{Name: "match", Run: func(vm *VM) int { return search(vm, false) }},
		{Name: "rep", Run: repeat}, {Name: "reverse", Run: reverse},
		{Name: "sub", Run: substring}, {Name: "upper", Run: flipCase('a', 'z')},
	}
}

// copyOf keeps a small piece from holding a large string in memory.
func (vm *VM) copyOf(piece string) Value {
	vm.Allocate(len(piece))
	return String(strings.Clone(piece))
}

// position turns an index that may count from the end into one from the start, or 0.
func position(i int, s string) int {
	if i < 0 {
		i += len(s) + 1
	}
	return max(i, 0)
}

func slice(s string, first, last int) string {
	first, last = max(position(first, s), 1), min(position(last, s), len(s))
	if first > last {
		return ""
	}
	return s[first-1 : last]
}

func substring(vm *VM) int {
	return vm.Return(vm.copyOf(slice(vm.stringArg(1), vm.longArg(2), vm.longArgOr(3, -1))))
}

func stringBytes(vm *VM) int {
	s, first := vm.stringArg(1), vm.longArgOr(2, 1)
	s = slice(s, first, vm.longArgOr(3, first))
	if !vm.fits(len(s)) {
		vm.Fail("stack overflow (string slice too long)")
	}
	for i := range len(s) {
		vm.push(integer(int(s[i])))
	}
	return len(s)
}

func stringOfBytes(vm *VM) int {
	out := buffer{vm: vm}
	for i := 1; i <= vm.Args(); i++ {
		code := vm.intArg(i)
		vm.checkArg(0 <= code && code <= math.MaxUint8, i, "invalid value")
		out.addByte(byte(code))
	}
	return vm.Return(out.value())
}

// dump has no bytecode to give, and Redis would not load any.
func dump(vm *VM) int {
	vm.functionArg(1)
	return vm.Fail("unable to dump given function")
}

func reverse(vm *VM) int {
	out := buffer{vm: vm}
	out.add(vm.stringArg(1))
	vm.Work(len(out.bytes) / 16)
	slices.Reverse(out.bytes)
	return vm.Return(out.value())
}

// flipCase makes lower or upper. They count a copy, but make none of a short string that stays as it is.
func flipCase(from, to byte) Native {
	return func(vm *VM) int {
		s := vm.stringArg(1)
		if s != "" {
			vm.Allocate(len(s))
		}
		vm.Work(len(s) / 16)
		var flipped []byte
		if len(s) >= worthSharing {
			flipped = []byte(s)
		}
		for i := range len(s) {
			if from <= s[i] && s[i] <= to {
				if flipped == nil {
					flipped = []byte(s)
				}
				flipped[i] ^= 'a' - 'A'
			}
		}
		if flipped != nil {
			s = codec.AsString(flipped)
		}
		return vm.Return(String(s))
	}
}

func repeat(vm *VM) int {
	s, count := vm.stringArg(1), max(vm.intArg(2), 0)
	vm.Allocate(len(s) * count)
	return vm.Return(String(strings.Repeat(s, count)))
}

// search is string.find, or string.match.
func search(vm *VM, find bool) int {
	text, pattern := vm.stringArg(1), vm.stringArg(2)
	start := min(max(position(vm.longArgOr(3, 1), text)-1, 0), len(text))
	if vm.scan(pattern); find && (vm.Arg(4).IsTrue() || !strings.ContainsAny(chars.CString(pattern), "^$*+?.([%-")) {
		at := strings.Index(text[start:], pattern)
		if at < 0 {
			vm.scan(text[start:])
			return vm.Return(Nil)
		}
		vm.scan(text[:at])
		return vm.Return(integer(start+at+1), integer(start+at+len(pattern)))
	}
	pattern, anchored := strings.CutPrefix(pattern, "^")
	var m matcher
	m.prepare(vm, text, pattern)
	switch {
	case !m.seek(start, anchored):
		return vm.Return(Nil)
	case find:
		return vm.Return(integer(m.start+1), integer(m.end)) + m.push(false)
	}
	return m.push(true)
}

// gmatch keeps its text, pattern and position in a list, which a snapshot can hold.
func gmatch(vm *VM) int {
	state := vm.NewTable(3, 0)
	copy(state.array, []Value{String(vm.stringArg(1)), String(vm.stringArg(2)), Number(0)})
	return vm.Return(vm.bind("(iterators).gmatch", state.Value()))
}

func nextMatch(vm *VM) int {
	state := vm.bound().Table()
	if state == nil || len(state.array) < 3 { // a snapshot was damaged
		return 0
	}
	text, _ := state.array[0].Text()
	pattern, _ := state.array[1].Text()
	start, _ := state.array[2].Number()
	var m matcher
	m.prepare(vm, text, pattern)
	if !m.seek(int(max(Truncate(start), 0)), false) {
		return 0
	}
	state.array[2].setNumber(float64(max(m.end, m.start+1)))
	return m.push(true)
}

func gsub(vm *VM) int {
	text := vm.stringArg(1)
	pattern, anchored := strings.CutPrefix(vm.stringArg(2), "^")
	with, most := vm.Arg(3), vm.intArgOr(4, len(text)+1)
	switch with.Kind() {
	case KindString, KindNumber, KindFunction, KindTable:
	default:
		vm.failArg(3, "string/function/table expected")
	}
	if anchored {
		most = min(most, 1)
	}
	m, out := matcher{}, buffer{vm: vm}
	m.prepare(vm, text, pattern)
	count, copied := 0, 0
	for from := 0; count < most && m.seek(from, anchored); count++ {
		out.add(text[copied:m.start])
		m.replace(&out, with)
		copied, from = m.end, max(m.end, m.start+1)
	}
	out.add(text[copied:])
	return vm.Return(out.value(), integer(count))
}

func (m *matcher) replace(out *buffer, with Value) {
	var result Value
	switch with.Kind() {
	case KindFunction:
		m.vm.push(with)
		out.during(func() { m.vm.callPushed(m.push(true), 1) })
		result = m.vm.pop()
	case KindTable:
		out.during(func() { result = m.vm.index(with, m.value(0)) })
	default:
		template, _ := ToString(with)
		m.expand(out, template)
		return
	}
	text, ok := ToString(result)
	switch {
	case !result.IsTrue():
		text = m.text[m.start:m.end]
	case !ok:
		m.vm.Fail("invalid replacement value (a " + result.typeName() + ")")
	}
	out.add(text)
}

func (m *matcher) expand(out *buffer, template string) {
	for {
		m.vm.Work(1)
		literal, rest, found := strings.Cut(template, "%")
		if out.add(literal); !found {
			return
		}
		switch c := chars.At(rest, 0); {
		case c == '0':
			out.add(m.text[m.start:m.end])
		case chars.IsDigit(c):
			text, _ := ToString(m.value(int(c - '1')))
			out.add(text)
		default:
			out.addByte(c)
		}
		template = rest[min(1, len(rest)):]
	}
}
