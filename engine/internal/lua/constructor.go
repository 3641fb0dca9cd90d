package lua

// The hooks that build tables: for a constructor, and for the arg of a variadic function.

import "github.com/kvplay/kvplay/engine/internal/lua/syntax"

func argTable(vm *VM) int {
	t := vm.NewTable(vm.Args(), 1)
	copy(t.array, vm.args())
	vm.SetField(t, "n", integer(vm.Args()))
	return vm.Return(t.Value())
}

func construct(vm *VM) int {
	args := vm.args()
	t := vm.NewTable(roughSize(int(args[0].float())), roughSize(int(args[1].float())))
	return vm.fill(t, 0, args[2:])
}

// roughSize rounds up to four significant bits, as Lua's instruction for a new table must.
func roughSize(n int) int {
	shift := 0
	for ; n >= 16; shift++ {
		n = (n + 1) / 2
	}
	return n << shift
}

// fill stores one batch of a constructor's items in a table whose list has that many so far.
func (vm *VM) fill(t *Table, listed int, batch []Value) int {
	items := batch[1:]
	for _, letter := range []byte(batch[0].text()) {
		switch letter {
		case syntax.ShapeItem:
			t.array[listed], listed, items = items[0], listed+1, items[1:]
		case syntax.ShapeKeyed:
			if i := arrayIndex(items[0]); i == 0 || i > listed { // a list item wins over [i] = value
				vm.put(t, items[0], items[1])
			}
			items = items[2:]
		case syntax.ShapeMore:
			return vm.Return(resumeFill(t, listed).Value())
		}
	}
	if listed+len(items) > len(t.array) {
		vm.resize(t, listed+len(items), len(t.nodes))
	}
	copy(t.array[listed:], items)
	return vm.Return(t.Value())
}

func resumeFill(t *Table, listed int) *Function {
	more := hook(func(vm *VM) int { return vm.fill(t, listed, vm.args()) })
	more.bound = t.Value() // for the census
	return more
}
