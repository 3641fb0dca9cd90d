package lua

import (
	"math"
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

func baseLibrary() []Member {
	return []Member{
		{Name: "assert", Run: assert}, {Name: "collectgarbage", Run: collectGarbage}, {Name: "error", Run: raise},
		{Name: "gcinfo", Run: func(vm *VM) int { return vm.Return(integer(vm.heapBytes() >> 10)) }},
		{Name: "getmetatable", Run: getMetatable}, {Name: "load", Run: load}, {Name: "loadstring", Run: loadString},
		{Name: "next", Run: next}, {Name: "pcall", Run: pcall},
		{Name: "rawequal", Run: func(vm *VM) int { return vm.Return(Bool(same(vm.anyArg(1), vm.anyArg(2)))) }},
		{Name: "rawget", Run: func(vm *VM) int { return vm.Return(vm.get(vm.tableArg(1), vm.anyArg(2))) }},
		{Name: "rawset", Run: rawSet}, {Name: "select", Run: selectArgs}, {Name: "setmetatable", Run: setMetatable},
		{Name: "tonumber", Run: toNumber}, {Name: "tostring", Run: toString},
		{Name: "type", Run: func(vm *VM) int { return vm.Return(String(vm.anyArg(1).typeName())) }},
		{Name: "unpack", Run: unpack}, {Name: "xpcall", Run: xpcall}, {Name: "_VERSION", Value: String("Lua 5.1")},
		{Name: "ipairs", Run: func(vm *VM) int {
			return vm.Return(vm.builtins["(iterators).ipairs"], vm.tableArg(1).Value(), Number(0))
		}},
		{Name: "pairs", Run: func(vm *VM) int { return vm.Return(vm.builtins["(iterators).pairs"], vm.tableArg(1).Value(), Nil) }},
	}
}

// iterators are the functions that other functions return.
func iterators() []Member {
	return []Member{
		{Name: "pairs", Run: next}, {Name: "ipairs", Run: nextItem},
		{Name: "gmatch", Run: nextMatch}, {Name: "wrap", Run: resumeWrapped},
	}
}

func assert(vm *VM) int {
	if !vm.anyArg(1).IsTrue() {
		vm.Fail(chars.CString(vm.stringArgOr(2, "assertion failed!")))
	}
	return vm.Args()
}

func (vm *VM) heapBytes() int {
	bytes := vm.census()
	vm.Work(bytes / bytesPerWork)
	return bytes
}

// collectGarbage has no collector to steer, and answers as Lua's does with its defaults.
func collectGarbage(vm *VM) int {
	switch option := vm.stringArgOr(1, "collect"); option {
	case "count":
		return vm.Return(Number(float64(vm.heapBytes()) / 1024))
	case "collect", "stop", "restart":
		return vm.Return(Number(0))
	case "step":
		return vm.Return(Bool(false))
	case "setpause", "setstepmul":
		return vm.Return(Number(200))
	default:
		return vm.failArg(1, "invalid option '"+option+"'")
	}
}

func raise(vm *VM) int {
	value, level := vm.Arg(1), vm.intArgOr(2, 1)
	if message, ok := ToString(value); ok && level > 0 {
		value = vm.join([]Value{String(vm.where(level)), String(message)})
	}
	return vm.Raise(value)
}

func getMetatable(vm *VM) int {
	meta := vm.metatable(vm.anyArg(1))
	if shown := meta.Field("__metatable"); meta == nil || !shown.IsNil() {
		return vm.Return(shown)
	}
	return vm.Return(meta.Value())
}

func setMetatable(vm *VM) int {
	t := vm.tableArg(1)
	meta := vm.Arg(2).Table()
	vm.checkArg(meta != nil || vm.Args() > 1 && vm.Arg(2).IsNil(), 2, "nil or table expected")
	if !t.meta.Field("__metatable").IsNil() {
		vm.Fail("cannot change a protected metatable")
	}
	vm.writable(t).meta = meta
	return vm.Return(t.Value())
}

func loadString(vm *VM) int {
	source := vm.stringArg(1)
	return vm.compile(vm.stringArgOr(2, source), source)
}

func load(vm *VM) int {
	name, reader, source := vm.stringArgOr(2, "=(load)"), vm.functionArg(1), buffer{vm: vm}
	raised, failed := vm.catch(func() {
		for {
			var piece Value
			source.during(func() { piece = vm.Apply(reader) })
			text, ok := ToString(piece)
			if !ok && !piece.IsNil() {
				vm.Fail("reader function must return a string")
			}
			if text == "" {
				return
			}
			source.add(text)
		}
	})
	if failed {
		return vm.Return(Nil, raised)
	}
	return vm.compile(name, source.value().text())
}

func (vm *VM) compile(name, source string) int {
	vm.Work(100 + 4*len(source))
	chunk, err := Compile(name, source)
	if err != nil {
		return vm.Return(Nil, vm.NewString(err.Error()))
	}
	vm.Allocate(chunk.Bytes())
	return vm.Return(Load(chunk))
}

func next(vm *VM) int {
	t, key := vm.tableArg(1), vm.Arg(2)
	position := arrayIndex(key)
	if !key.IsNil() && (position == 0 || position > len(t.array)) {
		at := t.find(key, key.hash())
		if at < 0 {
			vm.failHere("invalid key to 'next'")
		}
		position = len(t.array) + at + 1
	}
	key, value, after := t.Next(position)
	if after == 0 {
		vm.Work((len(t.array) + len(t.nodes) - position) / 16)
		return vm.Return(Nil)
	}
	vm.Work((after - position) / 16)
	return vm.Return(key, value)
}

func nextItem(vm *VM) int {
	i := vm.intArg(2) + 1
	if value := vm.tableArg(1).At(i); !value.IsNil() {
		return vm.Return(integer(i), value)
	}
	return 0
}

// pcall gives the message alone for an error such as redis.call raises, as Redis's does.
// After any other table, it leaves what it found in place of the message.
func pcall(vm *VM) int {
	function, results := vm.anyArg(1), 0
	vm.push(Bool(true))
	raised, failed := vm.catch(func() { results = vm.callAll(function, vm.args()[1:]...) })
	if !failed {
		return results + 1
	}
	if raised.Kind() != KindTable {
		return vm.Return(Bool(false), raised)
	}
	message := vm.index(raised, String("err"))
	if isText(message) {
		return vm.Return(Bool(false), message)
	}
	return vm.Return(Bool(false), raised, message)
}

func xpcall(vm *VM) int {
	handler, results := vm.anyArg(2), 0
	vm.push(Bool(true))
	raised, failed := vm.catch(func() { results = vm.callAll(vm.Arg(1)) })
	if !failed {
		return results + 1
	}
	if _, failed := vm.catch(func() { raised = vm.Apply(handler, raised) }); failed {
		raised = String("error in error handling")
	}
	return vm.Return(Bool(false), raised)
}

func rawSet(vm *VM) int {
	t, key, value := vm.tableArg(1), vm.anyArg(2), vm.anyArg(3)
	vm.put(vm.writable(t), key, value)
	return vm.Return(t.Value())
}

func selectArgs(vm *VM) int {
	if s, _ := vm.Arg(1).Text(); strings.HasPrefix(s, "#") {
		return vm.Return(integer(vm.Args() - 1))
	}
	i := vm.intArg(1)
	if i < 0 {
		i += vm.Args()
	}
	vm.checkArg(i >= 1, 1, "index out of range")
	return max(vm.Args()-i, 0)
}

func toNumber(vm *VM) int {
	base := vm.intArgOr(2, 10)
	if base == 10 {
		if n, ok := vm.toNumber(vm.anyArg(1)); ok {
			return vm.Return(Number(n))
		}
		return vm.Return(Nil)
	}
	text := vm.stringArg(1)
	vm.scan(text)
	vm.checkArg(2 <= base && base <= 36, 2, "base out of range")
	text, negative := strings.CutPrefix(chars.Trim(chars.CString(text)), "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	if base == 16 && len(text) > 2 && chars.HasPrefixFold(text, "0x") {
		text = text[2:]
	}
	n, err := strconv.ParseUint(text, base, 64)
	switch {
	case err != nil && n != math.MaxUint64:
		return vm.Return(Nil)
	case err == nil && negative:
		n = -n
	}
	return vm.Return(Number(float64(n)))
}

func toString(vm *VM) int {
	v := vm.anyArg(1)
	if method := vm.metamethod(v, "__tostring"); !method.IsNil() {
		return vm.Return(vm.Apply(method, v))
	}
	return vm.Return(String(vm.Describe(v)))
}

func unpack(vm *VM) int {
	t := vm.tableArg(1)
	first, last := vm.intArgOr(2, 1), vm.intArgOr(3, t.Len())
	count := max(last-first+1, 0)
	if !vm.fits(count) {
		vm.Fail("too many results to unpack")
	}
	for i := first; i <= last; i++ {
		vm.push(t.At(i))
	}
	return count
}
