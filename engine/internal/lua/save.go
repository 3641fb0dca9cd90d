package lua

// A snapshot holds all that Roots reaches: tables with their exact layout, and
// closures with the upvalues they share. The first mention of an object says what
// kind it is, and its contents follow later, so neither side recurses. Built-ins
// go by name, and code by its source, which is compiled again.

import (
	"math/bits"

	gopher "github.com/yuin/gopher-lua"

	"github.com/kvplay/kvplay/engine/internal/codec"
)

// The numbers are stored in snapshots.
const (
	savedNil = iota
	savedBool
	savedNumber
	savedNull
	savedBefore // and its position among those below
	savedString
	savedBuiltin
	savedTable
	savedClosure
	savedNative
	savedCoroutine
	savedKinds
)

type saver struct {
	*codec.Writer
	numbers map[any]int // of the objects, upvalues and chunks mentioned so far
	objects []any
}

// Save writes the interpreter's state, between runs.
func (vm *VM) Save(w *codec.Writer) {
	w.Uint(uint64(vm.lastID))
	w.Count(vm.allowance)
	s := saver{Writer: w, numbers: map[any]int{}}
	s.value(vm.Roots)
	s.value(vm.json)
	for done := 0; done != len(s.objects); done++ { // the list grows meanwhile
		s.contents(s.objects[done])
	}
}

// repeated refers to an object mentioned before. Otherwise it numbers the object, and writes nothing.
func (s *saver) repeated(object any) bool {
	number, seen := s.numbers[object]
	if seen {
		s.Count(savedBefore)
		s.Count(number)
	} else {
		s.numbers[object] = len(s.objects)
		s.objects = append(s.objects, object)
	}
	return seen
}

func (s *saver) value(v Value) {
	switch v := v.(type) {
	case nil, *gopher.LNilType:
		s.Count(savedNil)
	case Bool:
		s.Count(savedBool)
		s.Bool(bool(v))
	case Number:
		s.Count(savedNumber)
		s.Uint(bits.ReverseBytes64(floatBits(float64(v))))
	case null:
		s.Count(savedNull)
	default:
		if !s.repeated(v) {
			s.introduce(v)
		}
	}
}

func (s *saver) introduce(v Value) {
	who := identityOf(v)
	switch {
	case who == nil:
		s.Count(savedString)
		s.String(v.String())
		return
	case who.name != "":
		s.Count(savedBuiltin)
		s.String(who.name)
		return
	}
	switch v := v.(type) {
	case *Table:
		s.Count(savedTable)
	case *coroutine:
		s.Count(savedCoroutine)
	case *Function:
		s.introduceFunction(v)
	}
	s.Uint(uint64(who.id))
}

func (s *saver) introduceFunction(f *Function) {
	if f.IsG {
		s.Count(savedNative)
		s.String(annexOf(f).native)
		return
	}
	s.Count(savedClosure)
	from := originOf(f)
	if !s.repeated(from.chunk) {
		s.Count(savedNil)
		s.String(from.chunk.name)
		s.String(from.chunk.source)
	}
	s.Count(from.index)
}

func (s *saver) contents(object any) {
	if v, ok := object.(Value); ok && identityOf(v) != nil && identityOf(v).name != "" {
		return
	}
	switch object := object.(type) {
	case *Table:
		s.table(object)
	case *coroutine:
		s.value(object.body)
	case *gopher.Upvalue:
		s.value(object.Value())
	case *Function:
		if object.IsG {
			s.value(annexOf(object).bound)
			return
		}
		for _, upvalue := range object.Upvalues[:object.Proto.NumUpvalues] {
			if !s.repeated(upvalue) {
				s.Count(savedNil)
			}
		}
	}
}

func (s *saver) table(t *Table) {
	if s.Bool(t.meta != nil); t.meta != nil {
		s.value(t.meta)
	}
	s.Count(len(t.array))
	for _, v := range t.array {
		s.value(v)
	}
	s.Count(len(t.nodes))
	for _, n := range t.nodes {
		s.value(n.key)
		s.value(n.value)
		s.Count(int(n.next))
	}
	s.Count(int(t.free))
}
