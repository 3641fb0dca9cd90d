package lua

import (
	"math"
	"unsafe"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds of value.
const (
	KindNil Kind = iota
	KindBool
	KindNumber
	KindString
	KindTable
	KindFunction
	kindCoroutine
	kindNull // cjson.null, the only userdata
)

var kindNames = [...]string{"nil", "boolean", "number", "string", "table", "function", "thread", "userdata"}

// Value is any value of Lua. The zero Value is nil.
//
// It is one pointer and one word, so that making a number or a string allocates
// nothing, as it would in an interface. A number points at numberTag, and its word
// is its bits. Any other word has the kind in its top byte, above a string's length.
type Value struct {
	_    [0]func() // == would compare strings by address; use same
	data unsafe.Pointer
	word uint64
}

const kindShift = 56

var numberTag byte

// The values that are alone in their kind.
var (
	Nil  = Value{}
	null = reference(kindNull, nil)
)

func reference(kind Kind, data unsafe.Pointer) Value {
	return Value{data: data, word: uint64(kind) << kindShift}
}

// Bool makes a boolean.
func Bool(yes bool) Value {
	v := reference(KindBool, nil)
	if yes {
		v.word++
	}
	return v
}

// Number makes a number.
func Number(n float64) Value {
	return Value{data: unsafe.Pointer(&numberTag), word: math.Float64bits(n)}
}

func integer(n int) Value { return Number(float64(n)) }

// String makes a string, without counting its memory.
func String(s string) Value {
	return Value{data: unsafe.Pointer(unsafe.StringData(s)), word: uint64(KindString)<<kindShift | uint64(len(s))}
}

// Value returns the table as a Value.
func (t *Table) Value() Value { return reference(KindTable, unsafe.Pointer(t)) }

// Value returns the function as a Value.
func (f *Function) Value() Value { return reference(KindFunction, unsafe.Pointer(f)) }

func (co *coroutine) value() Value { return reference(kindCoroutine, unsafe.Pointer(co)) }

func (v Value) isNumber() bool { return v.data == unsafe.Pointer(&numberTag) }

// Kind returns the type.
func (v Value) Kind() Kind {
	if v.isNumber() {
		return KindNumber
	}
	return Kind(v.word >> kindShift)
}

func (v Value) typeName() string { return kindNames[v.Kind()] }

// IsNil reports whether v is nil.
func (v Value) IsNil() bool { return v.word == 0 && v.data == nil }

// IsTrue reports whether v is neither nil nor false.
func (v Value) IsTrue() bool { return v.word > uint64(KindBool)<<kindShift || v.isNumber() }

// float is for a value that is known to be a number, as text is for a string.
func (v Value) float() float64 { return math.Float64frombits(v.word) }

func (v Value) text() string { return unsafe.String((*byte)(v.data), v.word&(1<<kindShift-1)) }

// number is float for a value in memory. In WASM, float and Number go by way of the stack.
func (v *Value) number() *float64 { return (*float64)(unsafe.Pointer(&v.word)) }

// setNumber writes no pointer over another number.
func (v *Value) setNumber(n float64) {
	if *v.number() = n; !v.isNumber() {
		v.data = unsafe.Pointer(&numberTag)
	}
}

// Number returns a number as it is, and 0 for any other kind.
func (v Value) Number() (n float64, ok bool) {
	if v.isNumber() {
		return v.float(), true
	}
	return 0, false
}

// Text returns a string as it is, and "" for any other kind.
func (v Value) Text() (s string, ok bool) {
	if v.Kind() == KindString {
		return v.text(), true
	}
	return "", false
}

func (v Value) pointer(kind Kind) unsafe.Pointer {
	if v.word == uint64(kind)<<kindShift && !v.isNumber() {
		return v.data
	}
	return nil
}

// Table returns nil unless v is a table.
func (v Value) Table() *Table { return (*Table)(v.pointer(KindTable)) }

// Function returns nil unless v is a function.
func (v Value) Function() *Function { return (*Function)(v.pointer(KindFunction)) }

func (v Value) coroutine() *coroutine { return (*coroutine)(v.pointer(kindCoroutine)) }

// same is rawequal.
func same(a, b Value) bool {
	if a.isNumber() || b.isNumber() {
		return a.data == b.data && a.float() == b.float()
	}
	return a.word == b.word && (a.data == b.data || a.Kind() == KindString && a.text() == b.text())
}

// identity is what tells one table, function or coroutine from another.
type identity struct {
	id   uint32 // stands for its address; 0 until one is needed
	name string // of a built-in, by which a snapshot refers to it
}

// identity returns nil for values that are compared by content.
func (v Value) identity() *identity {
	switch v.Kind() {
	case KindTable:
		return &v.Table().identity
	case KindFunction:
		return &v.Function().identity
	case kindCoroutine:
		return &v.coroutine().identity
	default:
		return nil
	}
}

// identify numbers objects in the order that a script first needs to tell them apart.
func (vm *VM) identify(v Value) uint32 {
	who := v.identity()
	if who == nil {
		return 0
	}
	if who.id == 0 {
		vm.lastID++
		who.id = vm.lastID
	}
	return who.id
}
