package lua

// The operators by Lua's full rules, with the script's metatables.

import (
	"math"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/wide"
)

func (vm *VM) metatable(v Value) *Table {
	if t := v.Table(); t != nil {
		return t.meta
	} else if v.Kind() == KindString {
		return vm.stringMeta
	}
	return nil
}

func (vm *VM) metamethod(v Value, event string) Value { return vm.metatable(v).Field(event) }

// either returns the first operand's metamethod, or else the second's.
func (vm *VM) either(a, b Value, event string) Value {
	if method := vm.metamethod(a, event); !method.IsNil() {
		return method
	}
	return vm.metamethod(b, event)
}

// shared returns the metamethod that both operands have, or Nil.
func (vm *VM) shared(a, b Value, event string) Value {
	if method := vm.metamethod(a, event); same(method, vm.metamethod(b, event)) {
		return method
	}
	return Nil
}

const (
	maxIndexChain   = 100
	bytesPerHashing = 16 // of a key count as an instruction
)

var indexName, indexHash = String("__index"), int32(hashString("__index"))

// method finds a constant name in an object or in its __index table, as a method mostly is. Otherwise its slot holds nil.
func (vm *VM) method(object Value, name *Value, hash int32) *Value {
	if t := object.Table(); t != nil {
		if slot := t.fieldSlot(name, hash); !slot.IsNil() {
			return slot
		}
	}
	meta := vm.metatable(object)
	if meta == nil {
		return &absent
	}
	slot := meta.sharedSlot(&indexName, indexHash)
	if slot == nil {
		slot = meta.fieldSlot(&indexName, indexHash)
	}
	class := slot.Table()
	if class == nil {
		return &absent
	}
	if slot = class.sharedSlot(name, hash); slot != nil {
		return slot
	}
	return class.fieldSlot(name, hash)
}

// get is Table.Get, counted as work.
func (vm *VM) get(t *Table, key Value) Value {
	vm.hashing(key)
	return t.Get(key)
}

// put is Set, counted as work.
func (vm *VM) put(t *Table, key, value Value) {
	vm.hashing(key)
	vm.Set(t, key, value)
}

func (vm *VM) hashing(key Value) {
	if name, _ := key.Text(); len(name) >= bytesPerHashing {
		vm.Work(len(name) / bytesPerHashing)
	}
}

func (vm *VM) index(object, key Value) Value {
	for step := range maxIndexChain {
		t := object.Table()
		if t != nil {
			if v := vm.get(t, key); t.meta == nil || !v.IsNil() {
				return v
			}
		}
		switch handler := vm.metamethod(object, "__index"); {
		case handler.Kind() == KindFunction:
			return vm.Apply(handler, object, key)
		case !handler.IsNil():
			object = handler
		case t == nil:
			vm.failOperand("index", object, step*unnamed)
		default:
			return Nil
		}
	}
	vm.failHere("loop in gettable")
	return Nil
}

func (vm *VM) assign(object, key, value Value) {
	for step := range maxIndexChain {
		handler := vm.metamethod(object, "__newindex")
		if t := object.Table(); t != nil {
			if vm.writable(t); handler.IsNil() || !vm.get(t, key).IsNil() {
				vm.put(t, key, value)
				return
			}
		} else if handler.IsNil() {
			vm.failOperand("index", object, step*unnamed)
		}
		if handler.Kind() == KindFunction {
			vm.call(0, handler, object, key, value)
			return
		}
		object = handler
	}
	vm.failHere("loop in settable")
}

func (vm *VM) writable(t *Table) *Table {
	if t.locked {
		vm.failHere("Attempt to modify a readonly table")
	}
	return t
}

func (vm *VM) length(v Value) Value {
	if t := v.Table(); t != nil {
		return integer(t.Len())
	}
	s, ok := v.Text()
	if !ok {
		vm.failOperand("get length of", v, 0)
	}
	return integer(len(s))
}

func (vm *VM) equal(a, b Value) bool {
	if a.Table() == nil || b.Table() == nil || same(a, b) {
		s, _ := a.Text()
		vm.scan(s)
		return same(a, b)
	}
	method := vm.shared(a, b, "__eq")
	return !method.IsNil() && vm.Apply(method, a, b).IsTrue()
}

func (vm *VM) less(a, b Value) bool {
	switch {
	case a.isNumber() && b.isNumber():
		return a.float() < b.float()
	case a.Kind() == KindString && b.Kind() == KindString:
		vm.scan(a.text())
		return a.text() < b.text()
	}
	method := vm.shared(a, b, "__lt")
	if method.IsNil() {
		vm.failCompare(a.typeName(), b.typeName())
	}
	return vm.Apply(method, a, b).IsTrue()
}

// atMost is <=, for all but two numbers.
func (vm *VM) atMost(a, b Value) bool {
	if a.Kind() != b.Kind() {
		vm.failCompare(a.typeName(), b.typeName())
	}
	if method := vm.shared(a, b, "__le"); !method.IsNil() {
		return vm.Apply(method, a, b).IsTrue()
	}
	return !vm.less(b, a)
}

func calculate(op uint8, a, b float64) float64 {
	switch op {
	case opAdd:
		return a + b
	case opSubtract:
		return a - b
	case opMultiply:
		return a * b
	case opDivide:
		return a / b
	case opModulo:
		return a - float64(math.Floor(a/b)*b) // the conversion forbids a fused multiply
	default:
		return -a
	}
}

var events = [...]string{
	opAdd: "__add", opSubtract: "__sub", opMultiply: "__mul", opDivide: "__div", opModulo: "__mod", opPower: "__pow", opNegate: "__unm",
}

func (vm *VM) arithmetic(op uint8, a, b Value) Value {
	x, firstOK := vm.toNumber(a)
	y, secondOK := vm.toNumber(b)
	switch {
	case firstOK && secondOK && op == opPower:
		return Number(wide.Pow(x, y))
	case firstOK && secondOK:
		return Number(calculate(op, x, y))
	}
	method := vm.either(a, b, events[op])
	if method.IsNil() && firstOK {
		vm.failOperand("perform arithmetic on", b, 1)
	} else if method.IsNil() {
		vm.failOperand("perform arithmetic on", a, 0)
	}
	return vm.Apply(method, a, b)
}

func isText(v Value) bool { return v.isNumber() || v.Kind() == KindString }

// concat takes the stack's values between two places. It works from the right, joining each run of strings and numbers at once.
func (vm *VM) concat(start, last int) Value {
	for last > start {
		first := last - 1
		a, b := vm.stack[first], vm.stack[last]
		if isText(a) && isText(b) {
			for first > start && isText(vm.stack[first-1]) {
				first--
			}
			vm.store(first, vm.join(vm.stack[first:last+1]))
		} else if method := vm.either(a, b, "__concat"); !method.IsNil() {
			vm.store(first, vm.Apply(method, a, b))
		} else if isText(a) {
			vm.failOperand("concatenate", b, last-start)
		} else {
			vm.failOperand("concatenate", a, first-start)
		}
		last = first
	}
	return vm.stack[start]
}

// join uses up its parts.
func (vm *VM) join(parts []Value) Value {
	digits, size := vm.digits[:0], 0
	for i, part := range parts {
		if start := len(digits); part.isNumber() {
			digits = appendNumber(digits, part.float(), shownDigits)
			parts[i] = String(codec.AsString(digits[start:]))
		}
		size += len(parts[i].text())
	}
	vm.Allocate(size)
	joined := make([]byte, 0, size)
	for _, part := range parts {
		joined = append(joined, part.text()...)
	}
	vm.digits = digits
	return String(codec.AsString(joined))
}
