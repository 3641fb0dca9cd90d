package lua

import (
	"strings"

	gopher "github.com/yuin/gopher-lua"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/lua/syntax"
)

// StandardGlobals returns a read-only table of every library that Redis offers, but for its own.
func (vm *VM) StandardGlobals() *Table {
	globals := vm.Library("_G", baseLibrary())
	text := vm.Library("string", stringLibrary())
	vm.stringMeta = vm.Library("(string)", []Member{{Name: "__index", Value: text}})
	vm.Library("(iterators)", iterators())
	vm.Library("(array)", []Member{{Name: arrayMark, Value: Bool(true)}})
	vm.extend(globals, []Member{
		{Name: "_G", Value: globals},
		{Name: "coroutine", Value: vm.Library("coroutine", coroutineLibrary())},
		{Name: "table", Value: vm.Library("table", tableLibrary())},
		{Name: "string", Value: text},
		{Name: "math", Value: vm.Library("math", mathLibrary())},
		{Name: "os", Value: vm.Library("os", []Member{{Name: "clock", Run: osClock}})},
		{Name: "cjson", Value: vm.Library("cjson", jsonLibrary())},
		{Name: "struct", Value: vm.Library("struct", structLibrary())},
		{Name: "cmsgpack", Value: vm.Library("cmsgpack", msgpackLibrary())},
		{Name: "bit", Value: vm.Library("bit", bitLibrary())},
	})
	vm.Library("(strict)", []Member{{Name: "__index", Run: missingGlobal}})
	return vm.Strict(globals)
}

func osClock(vm *VM) int { return vm.Return(Number(vm.host.Seconds())) }

// Strict makes it an error to read what a library lacks.
func (vm *VM) Strict(library *Table) *Table {
	library.meta = vm.builtins["(strict)"].(*Table)
	return library
}

func missingGlobal(vm *VM) int {
	name, ok := ToString(vm.Arg(2))
	if !ok {
		vm.Fail("Second argument to luaProtectedTableError must be a string or number")
	}
	return vm.Fail("Script attempted to access nonexistent global variable '" + chars.CString(name) + "'")
}

// UseGlobals chooses the globals of every function from now on.
func (vm *VM) UseGlobals(globals *Table) {
	vm.globals = globals
	*vm.environment = gopher.LTable{Metatable: vm.environment.Metatable}
}

// SetGlobal changes a global, which scripts cannot do.
func (vm *VM) SetGlobal(name string, value Value) {
	vm.SetField(vm.globals, name, value)
	vm.environment.RawSetString(name, value)
}

// readGlobal finds what the environment has not cached: a hook, a global, or "global.field".
func readGlobal(vm *VM) int {
	path := string(vm.Arg(2).(String))
	name, field, dotted := strings.Cut(path, ".")
	value, constant := vm.builtins[name], !dotted
	switch {
	case name == syntax.HookGlobals:
		value = vm.globals
	case name[0] != '(':
		value = vm.index(vm.globals, String(name))
	}
	if dotted {
		// What is cached counts as no work, since a restored interpreter starts with an empty cache.
		if library, ok := value.(*Table); ok && library.locked && !isNil(library.Field(field)) {
			value, constant = library.Field(field), true
		} else {
			value = vm.index(value, String(field))
		}
	}
	if constant {
		vm.environment.RawSetString(path, value)
	}
	return vm.Return(value)
}
