package lua

// Raising errors, and checking the arguments of library functions. The
// functions that raise never return; their result lets a Native end with them.

import (
	"strings"

	gopher "github.com/yuin/gopher-lua"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/lua/syntax"
	"github.com/kvplay/kvplay/engine/internal/num"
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

// Args counts the arguments of the running Native.
func (vm *VM) Args() int { return (*vm.frame).NArgs }

// Arg returns an argument, from 1 on, or Nil.
func (vm *VM) Arg(i int) Value {
	if args := vm.args(); i <= len(args) {
		return args[i-1]
	}
	return Nil
}

func (vm *VM) failArg(i int, problem string) int {
	name := vm.level(1).operand(-1)
	switch name.Kind {
	case "":
		name.Text = "?"
	case "method":
		if i--; i == 0 {
			return vm.Fail("calling '" + name.Text + "' on bad self (" + problem + ")")
		}
	}
	return vm.Fail("bad argument #" + num.Format(i) + " to '" + name.Text + "' (" + problem + ")")
}

func (vm *VM) checkArg(ok bool, i int, problem string) {
	if !ok {
		vm.failArg(i, problem)
	}
}

func (vm *VM) checkType(ok bool, i int, want string) {
	if ok {
		return
	}
	got := "no value"
	if i <= vm.Args() {
		got = typeName(vm.Arg(i))
	}
	vm.failArg(i, want+" expected, got "+got)
}

func (vm *VM) anyArg(i int) Value {
	vm.checkArg(i <= vm.Args(), i, "value expected")
	return vm.Arg(i)
}

func (vm *VM) tableArg(i int) *Table {
	t, ok := vm.Arg(i).(*Table)
	vm.checkType(ok, i, "table")
	return t
}

func (vm *VM) functionArg(i int) *Function {
	f, ok := vm.Arg(i).(*Function)
	vm.checkType(ok, i, "function")
	return f
}

func (vm *VM) stringArg(i int) string {
	s, ok := ToString(vm.Arg(i))
	vm.checkType(ok, i, "string")
	return s
}

func (vm *VM) numberArg(i int) float64 {
	n, ok := vm.toNumber(vm.Arg(i))
	vm.checkType(ok, i, "number")
	return n
}

// toNumber is ToNumber, counted as work.
func (vm *VM) toNumber(v Value) (float64, bool) {
	if s, ok := v.(String); ok {
		vm.Work(len(s) / 8)
	}
	return ToNumber(v)
}

// longArg reads a position in a string, which has 64 bits.
func (vm *VM) longArg(i int) int { return int(Truncate(vm.numberArg(i))) }

// intArg reads any other integer, which has 32.
func (vm *VM) intArg(i int) int { return int(int32(vm.longArg(i))) }

func (vm *VM) longArgOr(i, fallback int) int {
	if isNil(vm.Arg(i)) {
		return fallback
	}
	return vm.longArg(i)
}

func (vm *VM) intArgOr(i, fallback int) int { return int(int32(vm.longArgOr(i, fallback))) }

func (vm *VM) stringArgOr(i int, fallback string) string {
	if isNil(vm.Arg(i)) {
		return fallback
	}
	return vm.stringArg(i)
}

// fits reports whether a library function may return n more values.
func (vm *VM) fits(n int) bool {
	const maxValues = 8000
	vm.Work(min(n, maxValues) / 4)
	return n <= maxValues-vm.GetTop()
}
