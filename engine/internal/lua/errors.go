package lua

// The functions that raise errors never return; their result lets a Native end with them.

import (
	"strings"

	gopher "github.com/yuin/gopher-lua"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/lua/syntax"
)

// Raise is error(value, 0).
func (vm *VM) Raise(value Value) int { panic(vm.locate(&Failure{Value: value})) }

func (vm *VM) haltOn(err error) {
	if err != nil {
		panic(vm.locate(&Failure{Halt: err}))
	}
}

// locate blames the running function, or its caller if it is not Lua.
func (vm *VM) locate(failure *Failure) *Failure {
	f := vm.level(0)
	if f != nil && f.Fn.IsG {
		if f = vm.level(1); f != nil && f.Fn.IsG {
			failure.Source, failure.Line = "=[C]", -1
		}
	}
	if chunk, site := f.site(); chunk != nil {
		failure.Source, failure.Line = chunk.name, site.Line
	}
	return failure
}

// where is the start of a message about a level of the stack.
func (vm *VM) where(level int) string {
	if chunk, site := vm.level(level).site(); chunk != nil {
		return chunk.position(site.Line, quotedAtRun)
	}
	return ""
}

// Fail raises a library function's error, at the position of its caller.
func (vm *VM) Fail(message string) int { return vm.Raise(String(vm.where(1) + message)) }

// failHere raises an operator's error.
func (vm *VM) failHere(message string) int { return vm.Raise(String(vm.where(0) + message)) }

// operand names an operand of the operator that is running. The last is -1.
func (f *frame) operand(i int) syntax.Name {
	_, site := f.site()
	if i < 0 {
		i += len(site.Operands)
	}
	if i < 0 || i >= len(site.Operands) {
		return syntax.Name{}
	}
	return site.Operands[i]
}

const unnamed = 1 << 20 // an operand that no site has

func (vm *VM) failOperand(action string, v Value, operand int) int {
	what := "a " + typeName(v) + " value"
	if name := vm.level(0).operand(operand); name.Kind != "" && name.Kind != "iterator" {
		what = name.Kind + " '" + chars.CString(name.Text) + "' (" + what + ")"
	}
	return vm.failHere("attempt to " + action + " " + what)
}

func (vm *VM) failCompare(a, b string) int {
	if a == b {
		return vm.failHere("attempt to compare two " + a + " values")
	}
	return vm.failHere("attempt to compare " + a + " with " + b)
}

// reword takes the errors that gopher-lua raises itself: a comparison of two types, or a full stack.
func (vm *VM) reword(state *gopher.LState) {
	if _, types, ok := strings.Cut(state.Get(-1).String(), "attempt to compare "); ok {
		a, b, _ := strings.Cut(types, " with ")
		vm.failCompare(a, b)
	}
	vm.failHere("stack overflow")
}
