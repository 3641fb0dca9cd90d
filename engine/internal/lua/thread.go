package lua

// gopher-lua keeps its call stack private, and its own protected call closes
// the wrong upvalues. This file is the only one that reaches inside it, to read
// frames and registers and to unwind them. TestMirrors holds the layouts below
// to those of the library.

import (
	"reflect"
	"unsafe"

	gopher "github.com/yuin/gopher-lua"

	"github.com/kvplay/kvplay/engine/internal/lua/syntax"
)

// frame mirrors gopher-lua's callFrame.
type frame struct {
	Idx                                                    int
	Fn                                                     *Function
	Parent                                                 *frame
	Pc, Base, LocalBase, ReturnBase, NArgs, NRet, TailCall int
}

// registers mirrors the start of its registry.
type registers struct {
	array []Value
	top   int
}

// openUpvalue mirrors the start of its Upvalue. The open ones form a list, in order of index.
type openUpvalue struct {
	next  *openUpvalue
	reg   *registers
	index int
}

type callStack interface {
	Sp() int
	SetSp(int)
}

// thread is a stack of calls: the main one, or a coroutine's.
type thread struct {
	*gopher.LState
	frame     **frame
	registers *registers
	open      **openUpvalue
	calls     callStack
}

func (vm *VM) newThread(frames, growBy int) thread {
	const registersPerFrame = 50
	// NewState would link gopher-lua's parser and libraries into the download, though they are never opened.
	parent := gopher.LState{G: &gopher.Global{}, Options: gopher.Options{
		CallStackSize: frames, RegistrySize: 128, RegistryGrowStep: growBy, RegistryMaxSize: frames * registersPerFrame,
	}}
	state, _ := parent.NewThread()
	*(*map[int]Value)(privateField(state.G, "builtinMts").Addr().UnsafePointer()) = map[int]Value{}
	state.SetContext(meter{vm: vm})
	state.Panic = vm.reword
	private := func(name string) unsafe.Pointer { return privateField(state, name).Addr().UnsafePointer() }
	*(*bool)(private("hasErrorFunc")) = true // or an error closes the upvalues of every frame
	return thread{
		LState:    state,
		frame:     (**frame)(private("currentFrame")),
		registers: *(**registers)(private("reg")),
		open:      (**openUpvalue)(private("uvcache")),
		calls:     reflect.NewAt(privateField(state, "stack").Type(), private("stack")).Elem().Interface().(callStack),
	}
}

func privateField(of any, name string) reflect.Value {
	return reflect.ValueOf(of).Elem().FieldByName(name)
}

// mark is a depth of the stack to come back to.
type mark struct {
	frame      *frame
	calls, top int
}

func (t *thread) mark() mark { return mark{*t.frame, t.calls.Sp(), t.registers.top} }

func (t *thread) unwind(to mark) {
	link := t.open
	for *link != nil && (*link).index < to.top {
		link = &(*link).next
	}
	for upvalue := *link; upvalue != nil; upvalue = upvalue.next {
		(*gopher.Upvalue)(unsafe.Pointer(upvalue)).Close()
	}
	*link = nil
	t.calls.SetSp(to.calls)
	*t.frame = to.frame
	clear(t.registers.array[to.top:max(to.top, t.registers.top)])
	t.registers.top = to.top
}

// args returns the arguments of the running Go function, until something is pushed.
func (t *thread) args() []Value {
	f := *t.frame
	return t.registers.array[f.LocalBase : f.LocalBase+f.NArgs]
}

// isHook tells the Go functions that stand for operators from those that a script called.
func (f *frame) isHook() bool { return f.Fn.IsG && f.Fn.Env == nil }

// level returns the running function's frame for 0, its caller's for 1, and so
// on. It is nil past the end, and for a caller that a tail call has replaced.
func (t *thread) level(n int) *frame {
	for f := *t.frame; f != nil && n >= 0; f = f.Parent {
		if f.isHook() {
			continue
		}
		if n == 0 {
			return f
		}
		n -= 1 + f.TailCall
	}
	return nil
}

// site returns where a frame is in its chunk, which is nil unless it runs Lua.
func (f *frame) site() (*Chunk, syntax.Site) {
	if f == nil || f.Fn.IsG {
		return nil, syntax.Site{}
	}
	chunk := originOf(f.Fn).chunk
	return chunk, chunk.sites[f.Fn.Proto.DbgSourcePositions[max(f.Pc-1, 0)]]
}
