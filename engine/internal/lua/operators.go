package lua

// To gopher-lua, every type has one built-in metatable, whose functions are the
// hooks below. It calls them for whatever it cannot do itself, which includes
// all use of a Table. They apply Lua's rules and the script's own metatables.

import (
	"math"

	gopher "github.com/yuin/gopher-lua"

	"github.com/kvplay/kvplay/engine/internal/lua/syntax"
)

func (vm *VM) hook(run Native) *Function {
	return &Function{IsG: true, GFunction: func(*gopher.LState) int { return run(vm) }}
}

func (vm *VM) installHooks() {
	events := vm.CreateTable(0, 16)
	for _, event := range []Member{
		{Name: "__index", Run: func(vm *VM) int { return vm.Return(vm.index(vm.Arg(1), vm.Arg(2))) }},
		{Name: "__newindex", Run: assign}, {Name: "__call", Run: callObject}, {Name: "__len", Run: length},
		{Name: "__eq", Run: equal},
		{Name: "__lt", Run: func(vm *VM) int { return vm.Return(Bool(vm.less(vm.Arg(1), vm.Arg(2)))) }},
		{Name: "__le", Run: lessOrEqual},
		{Name: "__add", Run: arithmetic("__add", func(a, b float64) float64 { return a + b })},
		{Name: "__sub", Run: arithmetic("__sub", func(a, b float64) float64 { return a - b })},
		{Name: "__mul", Run: arithmetic("__mul", func(a, b float64) float64 { return a * b })},
		{Name: "__div", Run: arithmetic("__div", func(a, b float64) float64 { return a / b })},
		{Name: "__unm", Run: arithmetic("__unm", func(a, _ float64) float64 { return -a })},
	} {
		events.RawSetString(event.Name, vm.hook(event.Run))
	}
	for _, sample := range []Value{Nil, Bool(true), Number(0), String(""), &Function{}, &Table{}, &coroutine{}, null{}} {
		vm.SetMetatable(sample, events)
	}
	for _, hook := range []Member{
		{Name: syntax.HookConcat, Run: concat}, {Name: syntax.HookForNumber, Run: forNumber},
		{Name: syntax.HookTable, Run: construct}, {Name: syntax.HookArg, Run: argTable},
		{Name: syntax.HookMod, Run: arithmetic("__mod", func(a, b float64) float64 { return a - float64(math.Floor(a/b)*b) })},
		{Name: syntax.HookPow, Run: arithmetic("__pow", pow)},
	} {
		vm.builtins[hook.Name] = vm.hook(hook.Run)
	}
	missing := vm.CreateTable(0, 1)
	missing.RawSetString("__index", vm.hook(readGlobal))
	vm.environment.Metatable = missing
}

func (vm *VM) metatable(v Value) *Table {
	switch v := v.(type) {
	case *Table:
		return v.meta
	case String:
		return vm.stringMeta
	}
	return nil
}

func (vm *VM) metamethod(v Value, event string) Value { return vm.metatable(v).Field(event) }

// either returns the first operand's metamethod, or else the second's.
func (vm *VM) either(a, b Value, event string) Value {
	if method := vm.metamethod(a, event); !isNil(method) {
		return method
	}
	return vm.metamethod(b, event)
}

// shared returns the metamethod that both operands have, or Nil.
func (vm *VM) shared(a, b Value, event string) Value {
	if method := vm.metamethod(a, event); method == vm.metamethod(b, event) {
		return method
	}
	return Nil
}

const maxIndexChain = 100

// get is Table.Get, counted as work.
func (vm *VM) get(t *Table, key Value) Value {
	if name, ok := key.(String); ok {
		vm.Work(len(name) / 16)
		return t.Field(string(name))
	}
	return t.Get(key)
}

func (vm *VM) index(object, key Value) Value {
	for step := range maxIndexChain {
		t, isTable := object.(*Table)
		if isTable {
			if v := vm.get(t, key); t.meta == nil || !isNil(v) {
				return v
			}
		}
		switch handler := vm.metamethod(object, "__index").(type) {
		case *Function:
			return vm.Apply(handler, object, key)
		case *gopher.LNilType:
			if !isTable {
				vm.failOperand("index", object, step*unnamed)
			}
			return Nil
		default:
			object = handler
		}
	}
	vm.failHere("loop in gettable")
	return Nil
}

func assign(vm *VM) int {
	args := vm.args()
	object, key, value := args[0], args[1], args[2]
	for step := range maxIndexChain {
		handler := vm.metamethod(object, "__newindex")
		if t, ok := object.(*Table); ok {
			if vm.writable(t); isNil(handler) || !isNil(vm.get(t, key)) {
				vm.put(t, key, value)
				return 0
			}
		} else if isNil(handler) {
			vm.failOperand("index", object, step*unnamed)
		}
		if _, ok := handler.(*Function); ok {
			vm.call(0, handler, object, key, value)
			return 0
		}
		object = handler
	}
	return vm.failHere("loop in settable")
}

// put is Set, counted as work.
func (vm *VM) put(t *Table, key, value Value) {
	if name, ok := key.(String); ok {
		vm.Work(len(name) / 16)
	}
	vm.Set(t, key, value)
}

func (vm *VM) writable(t *Table) *Table {
	if t.locked {
		vm.failHere("Attempt to modify a readonly table")
	}
	return t
}

func callObject(vm *VM) int {
	handler, ok := vm.metamethod(vm.Arg(1), "__call").(*Function)
	if !ok {
		vm.failOperand("call", vm.Arg(1), -1)
	}
	return vm.callAll(handler, vm.args()...)
}

func length(vm *VM) int {
	t, ok := vm.Arg(1).(*Table)
	if !ok {
		vm.failOperand("get length of", vm.Arg(1), 0)
	}
	return vm.Return(Number(t.Len()))
}

func equal(vm *VM) int {
	method := vm.shared(vm.Arg(1), vm.Arg(2), "__eq")
	return vm.Return(Bool(!isNil(method) && IsTrue(vm.Apply(method, vm.args()...))))
}

func (vm *VM) less(a, b Value) bool {
	switch a := a.(type) {
	case Number:
		if b, ok := b.(Number); ok {
			return a < b
		}
	case String:
		if b, ok := b.(String); ok {
			vm.scan(string(a))
			return a < b
		}
	}
	method := vm.shared(a, b, "__lt")
	if isNil(method) {
		vm.failCompare(typeName(a), typeName(b))
	}
	return IsTrue(vm.Apply(method, a, b))
}

func lessOrEqual(vm *VM) int {
	a, b := vm.Arg(1), vm.Arg(2)
	if method := vm.shared(a, b, "__le"); !isNil(method) {
		return vm.Return(vm.Apply(method, a, b))
	}
	return vm.Return(Bool(!vm.less(b, a)))
}

func arithmetic(event string, apply func(a, b float64) float64) Native {
	return func(vm *VM) int {
		args := vm.args()
		a, b := args[0], args[len(args)-1]
		x, firstOK := vm.toNumber(a)
		y, secondOK := vm.toNumber(b)
		if firstOK && secondOK {
			return vm.Return(Number(apply(x, y)))
		}
		if method := vm.either(a, b, event); !isNil(method) {
			return vm.Return(vm.Apply(method, a, b))
		}
		if firstOK {
			return vm.failOperand("perform arithmetic on", b, 1)
		}
		return vm.failOperand("perform arithmetic on", a, 0)
	}
}

func isText(v Value) bool { return v.Type() == gopher.LTString || v.Type() == gopher.LTNumber }

// concat works from the right, joining each run of strings and numbers at once.
func concat(vm *VM) int {
	for last := vm.Args(); last > 1; {
		first := last - 1
		a, b := vm.Arg(first), vm.Arg(last)
		var joined Value
		switch method := vm.either(a, b, "__concat"); {
		case isText(a) && isText(b):
			for first > 1 && isText(vm.Arg(first-1)) {
				first--
			}
			joined = vm.join(vm.args()[first-1 : last])
		case !isNil(method):
			joined = vm.Apply(method, a, b)
		case isText(a):
			vm.failOperand("concatenate", b, last-1)
		default:
			vm.failOperand("concatenate", a, first-1)
		}
		vm.args()[first-1], last = joined, first
	}
	return vm.Return(vm.Arg(1))
}

func (vm *VM) join(parts []Value) Value {
	texts, size := make([]string, 0, 8), 0
	for _, part := range parts {
		text, _ := ToString(part)
		texts, size = append(texts, text), size+len(text)
	}
	out := buffer{vm: vm}
	out.grow(size)
	for _, text := range texts {
		out.add(text)
	}
	return out.value()
}

func forNumber(vm *VM) int {
	n, ok := vm.toNumber(vm.Arg(1))
	if !ok {
		vm.failHere("'for' " + vm.Arg(2).String() + " must be a number")
	}
	return vm.Return(Number(n))
}
