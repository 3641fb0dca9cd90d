package lua

import "github.com/kvplay/kvplay/engine/internal/chars"

// Member is one entry of a library: a Native, or else a Value.
type Member struct {
	Name  string
	Run   Native
	Value Value
}

// Library makes a read-only table. Its name must differ from that of every other.
func (vm *VM) Library(name string, members []Member) *Table {
	t := vm.NewTable(0, 0)
	vm.register(name, t.Value())
	vm.extend(t, members)
	t.locked = true
	return t
}

// extend adds to a library.
func (vm *VM) extend(library *Table, members []Member) {
	for _, member := range members {
		if member.Run != nil {
			name := library.name + "." + member.Name
			vm.natives[name] = member.Run
			member.Value = vm.bind(name, Nil)
			vm.register(name, member.Value)
		}
		vm.SetField(library, member.Name, member.Value)
	}
}

func (vm *VM) register(name string, builtin Value) {
	*builtin.identity() = identity{id: hashString(name) | 1<<31, name: name}
	vm.builtins[name] = builtin
}

// StandardGlobals returns a read-only table of every library that Redis offers, but for its own.
func (vm *VM) StandardGlobals() *Table {
	globals := vm.Library("_G", baseLibrary())
	text := vm.Library("string", stringLibrary())
	vm.stringMeta = vm.Library("(string)", []Member{{Name: "__index", Value: text.Value()}})
	vm.Library("(iterators)", iterators())
	vm.Library("(array)", []Member{{Name: arrayMark, Value: Bool(true)}})
	vm.extend(globals, []Member{
		{Name: "_G", Value: globals.Value()},
		{Name: "coroutine", Value: vm.Library("coroutine", coroutineLibrary()).Value()},
		{Name: "table", Value: vm.Library("table", tableLibrary()).Value()},
		{Name: "string", Value: text.Value()},
		{Name: "math", Value: vm.Library("math", mathLibrary()).Value()},
		{Name: "os", Value: vm.Library("os", []Member{{Name: "clock", Run: osClock}}).Value()},
		{Name: "cjson", Value: vm.Library("cjson", jsonLibrary()).Value()},
		{Name: "struct", Value: vm.Library("struct", structLibrary()).Value()},
		{Name: "cmsgpack", Value: vm.Library("cmsgpack", msgpackLibrary()).Value()},
		{Name: "bit", Value: vm.Library("bit", bitLibrary()).Value()},
	})
	vm.Library("(strict)", []Member{{Name: "__index", Run: missingGlobal}})
	return vm.Strict(globals)
}

func osClock(vm *VM) int { return vm.Return(Number(vm.host.Seconds())) }

// Strict makes it an error to read what a library lacks.
func (vm *VM) Strict(library *Table) *Table {
	library.meta = vm.builtins["(strict)"].Table()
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
func (vm *VM) UseGlobals(globals *Table) { vm.globals = globals }

// SetGlobal changes a global, which scripts cannot do.
func (vm *VM) SetGlobal(name string, value Value) { vm.SetField(vm.globals, name, value) }
