package lua

// Reading and checking the arguments of library functions.

import "github.com/kvplay/kvplay/engine/internal/num"

// Args counts the arguments of the running Native.
func (vm *VM) Args() int { return vm.frame().args }

// args returns them. Pushing may leave the slice behind as a copy.
func (vm *VM) args() []Value {
	f := vm.frame()
	return vm.stack[f.base : f.base+f.args]
}

// pushed counts the values that the running Native has on the stack, its arguments included.
func (vm *VM) pushed() int { return vm.top - vm.frame().base }

// Arg returns an argument, from 1 on, or Nil.
func (vm *VM) Arg(i int) Value {
	if f := vm.frame(); i <= f.args {
		return vm.stack[f.base+i-1]
	}
	return Nil
}

func (vm *VM) failArg(i int, problem string) int {
	name := vm.operand(1, -1)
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
	if !ok {
		vm.failType(i, want)
	}
}

func (vm *VM) failType(i int, want string) {
	got := "no value"
	if i <= vm.Args() {
		got = vm.Arg(i).typeName()
	}
	vm.failArg(i, want+" expected, got "+got)
}

func (vm *VM) anyArg(i int) Value {
	vm.checkArg(i <= vm.Args(), i, "value expected")
	return vm.Arg(i)
}

func (vm *VM) tableArg(i int) *Table {
	t := vm.Arg(i).Table()
	vm.checkType(t != nil, i, "table")
	return t
}

func (vm *VM) functionArg(i int) Value {
	f := vm.Arg(i)
	vm.checkType(f.Kind() == KindFunction, i, "function")
	return f
}

func (vm *VM) stringArg(i int) string {
	v := vm.Arg(i)
	if v.Kind() == KindString {
		return v.text()
	}
	s, ok := ToString(v)
	vm.checkType(ok, i, "string")
	return s
}

func (vm *VM) numberArg(i int) float64 {
	v := vm.Arg(i)
	if v.isNumber() {
		return v.float()
	}
	n, ok := vm.toNumber(v)
	vm.checkType(ok, i, "number")
	return n
}

// toNumber is ToNumber, counted as work.
func (vm *VM) toNumber(v Value) (float64, bool) {
	s, ok := v.Text()
	if !ok {
		return v.Number()
	}
	vm.Work(len(s) / 8)
	return ToNumber(v)
}

// longArg reads a position in a string, which has 64 bits.
func (vm *VM) longArg(i int) int { return int(Truncate(vm.numberArg(i))) }

// intArg reads any other integer, which has 32.
func (vm *VM) intArg(i int) int { return int(int32(vm.longArg(i))) }

func (vm *VM) longArgOr(i, fallback int) int {
	if vm.Arg(i).IsNil() {
		return fallback
	}
	return vm.longArg(i)
}

func (vm *VM) intArgOr(i, fallback int) int { return int(int32(vm.longArgOr(i, fallback))) }

func (vm *VM) stringArgOr(i int, fallback string) string {
	if vm.Arg(i).IsNil() {
		return fallback
	}
	return vm.stringArg(i)
}

// fits reports whether a library function may return n more values.
func (vm *VM) fits(n int) bool {
	const maxValues = 8000
	vm.Work(min(n, maxValues) / 4)
	return n <= maxValues-vm.pushed()
}
