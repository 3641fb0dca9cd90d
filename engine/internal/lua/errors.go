package lua

// The functions that raise errors never return; their result lets a Native end with them.

import (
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
	level := 0
	if vm.isNative(level) {
		if level++; vm.isNative(level) {
			failure.Source, failure.Line = "=[C]", -1
		}
	}
	if chunk, site := vm.site(level); chunk != nil {
		failure.Source, failure.Line = chunk.name, site.Line
	}
	return failure
}

func (vm *VM) isNative(level int) bool {
	f := vm.level(level)
	return f != nil && vm.functionOf(f).code == nil
}

// where is the start of a message about a level of the stack.
func (vm *VM) where(level int) string {
	if chunk, site := vm.site(level); chunk != nil {
		return chunk.position(site.Line, quotedAtRun)
	}
	return ""
}

// Fail raises a library function's error, at the position of its caller.
func (vm *VM) Fail(message string) int { return vm.Raise(String(vm.where(1) + message)) }

// failHere raises an operator's error.
func (vm *VM) failHere(message string) int { return vm.Raise(String(vm.where(0) + message)) }

// operand names an operand of the operator that a level is running. The last is -1.
func (vm *VM) operand(level, i int) syntax.Name {
	_, site := vm.site(level)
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
	what := "a " + v.typeName() + " value"
	if name := vm.operand(0, operand); name.Kind != "" && name.Kind != "iterator" {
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
