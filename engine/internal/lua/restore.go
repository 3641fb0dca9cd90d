package lua

import (
	"github.com/kvplay/kvplay/engine/internal/codec"
)

type loader struct {
	*codec.Reader
	vm      *VM
	objects []any
	room    int // for compiled code, which is much larger than its source
}

const damaged = "a script's state is not valid"

// Restore reads what Save wrote, into an interpreter that has the same libraries.
// The limit is the most that the host would ever let a script hold.
func (vm *VM) Restore(r *codec.Reader, limit int64) {
	l := loader{Reader: r, vm: vm, room: 2 * (int(limit) + smallHeap)}
	vm.lastID, vm.allowance = uint32(r.Uint()), r.Below(l.room)
	vm.Roots, vm.json = l.tableValue(), l.tableValue()
	for i := 0; i < len(l.objects) && r.Err() == nil; i++ {
		l.contents(l.objects[i])
	}
}

// earlier returns an object mentioned before, or nil.
func (l *loader) earlier() any {
	if number := l.Below(len(l.objects)); l.Err() == nil {
		return l.objects[number]
	}
	return nil
}

func (l *loader) tableValue() *Table {
	t := l.value().Table()
	if !l.Require(t != nil, damaged) {
		return &Table{}
	}
	return t
}

func (l *loader) value() Value {
	switch kind := l.Below(savedKinds); kind {
	case savedNil:
		return Nil
	case savedBool:
		return Bool(l.Bool())
	case savedNumber:
		return Number(l.Float())
	case savedNull:
		return null
	case savedBefore:
		return l.checked(l.earlier())
	default:
		l.Spend(48)
		number := len(l.objects)
		l.objects = append(l.objects, nil)
		v := l.checked(l.introduce(kind))
		l.objects[number] = v
		if who := v.identity(); who != nil && who.name == "" {
			who.id = uint32(l.Uint())
		}
		return v
	}
}

func (l *loader) checked(object any) Value {
	v, ok := object.(Value)
	if !l.Require(ok, damaged) {
		return Nil
	}
	return v
}

func (l *loader) introduce(kind int) any {
	switch kind {
	case savedString:
		return String(l.String())
	case savedBuiltin:
		if builtin, ok := l.vm.builtins[l.String()]; ok {
			return builtin
		}
	case savedTable:
		return new(Table).Value()
	case savedCoroutine:
		return (&coroutine{status: dead}).value()
	case savedNative:
		if name := l.String(); l.vm.natives[name] != nil {
			return l.vm.bind(name, Nil)
		}
	case savedClosure:
		if chunk := l.chunk(); chunk != nil {
			code := chunk.functions[l.Below(len(chunk.functions))]
			return (&Function{code: code, upvalues: make([]*upvalue, code.upvalues)}).Value()
		}
	}
	return nil
}

func (l *loader) chunk() (chunk *Chunk) {
	if l.Below(savedKinds) == savedBefore {
		chunk, _ = l.earlier().(*Chunk)
		return chunk
	}
	if chunk, _ = Compile(l.String(), l.String()); chunk != nil {
		l.room -= chunk.Bytes()
		l.Require(l.room >= 0, "its scripts do not fit in the sandbox")
	}
	l.objects = append(l.objects, chunk)
	return chunk
}

func (l *loader) contents(object any) {
	v := withContents(object)
	switch u, isUpvalue := object.(*upvalue); {
	case isUpvalue:
		u.held = l.value()
	case v.Kind() == KindTable:
		l.table(v.Table())
	case v.Kind() == kindCoroutine:
		co := v.coroutine()
		if co.body = l.value(); !co.body.IsNil() {
			co.status = suspended
		}
	case v.Kind() == KindFunction:
		l.function(v.Function())
	}
}

func (l *loader) function(f *Function) {
	if f.code == nil {
		f.bound = l.value()
	}
	for i := range f.upvalues {
		f.upvalues[i] = l.upvalue()
	}
}

func (l *loader) upvalue() *upvalue {
	if l.Below(savedKinds) == savedBefore {
		u, ok := l.earlier().(*upvalue)
		l.Require(ok, damaged)
		return u
	}
	u := closedUpvalue()
	l.objects = append(l.objects, u)
	return u
}

func (l *loader) table(t *Table) {
	if l.Bool() {
		t.meta = l.tableValue()
	}
	t.array = make([]Value, l.Items(16))
	for i := range t.array {
		t.array[i] = l.value()
	}
	t.nodes = make([]node, l.Items(40))
	for i := range t.nodes {
		key := l.value()
		t.nodes[i] = node{key, l.value(), int32(l.Below(len(t.nodes) + 1)), key.hash()}
		if n := &t.nodes[i]; key.IsNil() {
			l.Require(n.next == 0, damaged)
			*n = node{}
		}
	}
	t.free = int32(l.Below(len(t.nodes) + 1))
	l.Require(l.Err() == nil && t.isSound(), damaged)
}

// isSound checks that the chains neither join nor loop, and that each key is downstream of its home.
func (t *Table) isSound() bool {
	if len(t.nodes)&(len(t.nodes)-1) != 0 {
		return false
	}
	type place struct{ head, step int }
	linked, places, placed := make([]bool, len(t.nodes)+1), make([]place, len(t.nodes)), 0
	for _, n := range t.nodes {
		if n.next > 0 && (linked[n.next] || t.nodes[n.next-1].key.IsNil()) {
			return false
		}
		linked[n.next] = true
	}
	for head := range t.nodes {
		for at := head; at >= 0 && !linked[head+1]; at = int(t.nodes[at].next) - 1 {
			places[at] = place{head, placed}
			placed++
		}
	}
	for at, n := range t.nodes {
		if !n.isEmpty() {
			if home := places[t.home(n.key, n.hash)]; home.head != places[at].head || home.step > places[at].step {
				return false
			}
		}
	}
	return placed == len(t.nodes)
}
