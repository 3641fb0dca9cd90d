package lua

// A snapshot holds all that Roots reaches: tables with their exact layout, and
// closures with the upvalues they share. The first mention of an object says what
// kind it is, and its contents follow later, so neither side recurses. Built-ins
// go by name, and code by its source, which is compiled again.

import (
	"math/bits"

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
	s.value(vm.Roots.Value())
	s.value(vm.json.Value())
	for done := 0; done != len(s.objects); done++ { // the list grows meanwhile
		s.contents(s.objects[done])
	}
}

// repeated refers to an object mentioned before. Otherwise it numbers the object, and writes nothing.
func (s *saver) repeated(key, object any) bool {
	number, seen := s.numbers[key]
	if seen {
		s.Count(savedBefore)
		s.Count(number)
	} else {
		s.numbers[key] = len(s.objects)
		s.objects = append(s.objects, object)
	}
	return seen
}

func (s *saver) value(v Value) {
	switch v.Kind() {
	case KindNil:
		s.Count(savedNil)
	case KindBool:
		s.Count(savedBool)
		s.Bool(v.IsTrue())
	case KindNumber:
		s.Count(savedNumber)
		s.Uint(bits.ReverseBytes64(floatBits(v.float())))
	case kindNull:
		s.Count(savedNull)
	case KindString:
		if !s.repeated(v.text(), v) {
			s.Count(savedString)
			s.String(v.text())
		}
	default:
		if !s.repeated(v.identity(), v) {
			s.introduce(v)
		}
	}
}

func (s *saver) introduce(v Value) {
	who := v.identity()
	switch {
	case who.name != "":
		s.Count(savedBuiltin)
		s.String(who.name)
		return
	case v.Kind() == KindTable:
		s.Count(savedTable)
	case v.Kind() == kindCoroutine:
		s.Count(savedCoroutine)
	default:
		s.introduceFunction(v.Function())
	}
	s.Uint(uint64(who.id))
}

func (s *saver) introduceFunction(f *Function) {
	if f.code == nil {
		s.Count(savedNative)
		s.String(f.nativeName)
		return
	}
	s.Count(savedClosure)
	if chunk := f.code.chunk; !s.repeated(chunk, chunk) {
		s.Count(savedNil)
		s.String(chunk.name)
		s.String(chunk.source)
	}
	s.Count(f.code.index)
}

// withContents returns the value whose contents follow, or Nil. A built-in has none.
func withContents(object any) Value {
	if v, _ := object.(Value); v.identity() != nil && v.identity().name == "" {
		return v
	}
	return Nil
}

func (s *saver) contents(object any) {
	v := withContents(object)
	switch u, isUpvalue := object.(*upvalue); {
	case isUpvalue:
		s.value(*u.place)
	case v.Kind() == KindTable:
		s.table(v.Table())
	case v.Kind() == kindCoroutine:
		s.value(v.coroutine().body)
	case v.Kind() == KindFunction:
		s.function(v.Function())
	}
}

func (s *saver) function(f *Function) {
	if f.code == nil {
		s.value(f.bound)
	}
	for _, u := range f.upvalues {
		if !s.repeated(u, u) {
			s.Count(savedNil)
		}
	}
}

func (s *saver) table(t *Table) {
	if s.Bool(t.meta != nil); t.meta != nil {
		s.value(t.meta.Value())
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
