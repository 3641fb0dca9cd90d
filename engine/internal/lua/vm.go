// Package lua runs Lua 5.1 as Redis has it, on gopher-lua's compiler and
// virtual machine. It knows nothing of commands.
//
// gopher-lua runs the control flow, calls, closures and arithmetic. Whatever a
// script could tell apart from real Lua is supplied here: tables, conversions,
// error messages and every library. None of gopher-lua's libraries is opened, so
// there is no way to files, processes or the environment.
//
// A run is deterministic. Its work is counted, not timed, and so is its memory;
// see meter.go.
package lua

import (
	gopher "github.com/yuin/gopher-lua"
)

// Host is what a running script needs from outside.
type Host interface {
	// Pause is called after each slice of work. An error ends the script.
	Pause() error
	// Reserve returns an error, which ends the script, unless it may hold that many bytes.
	Reserve(bytes int64) error
	// Seconds is os.clock.
	Seconds() float64
	// Random is the state of math.random, which all interpreters share.
	Random() *Random
}

// Native is a function written in Go. It reads vm.Arg, and ends in vm.Return.
type Native func(vm *VM) int

// VM is one interpreter.
type VM struct {
	thread // the running one
	host   Host

	globals     *Table
	environment *gopher.LTable // what the virtual machine reads globals from: a cache of the above
	stringMeta  *Table
	natives     map[string]Native
	builtins    map[string]Value

	running    *coroutine
	coroutines []*coroutine // those that have started and not ended
	mainThread thread
	depth      int // of calls from Go into Lua
	budget

	// Roots holds the values that outlive a run. A snapshot keeps all that it reaches.
	Roots  *Table
	json   *Table // cjson's settings
	lastID uint32
}

const (
	maxCalls = 20_000
	maxDepth = 197
)

// New returns an interpreter that has no globals yet.
func New(host Host) *VM {
	vm := &VM{host: host, natives: map[string]Native{}, builtins: map[string]Value{}, Roots: &Table{}}
	vm.allowance = smallHeap
	vm.mainThread = vm.newThread(maxCalls, 1<<15)
	vm.thread = vm.mainThread
	vm.environment = vm.CreateTable(0, 0)
	vm.installHooks()
	vm.json = vm.newJSONSettings()
	return vm
}

// Failure is how a run ended badly.
type Failure struct {
	Value  Value // what the script raised
	Halt   error // or why it was stopped, which no pcall catches
	Source string
	Line   int // 0 if it did not happen in Lua code
}

// Protect runs Go code that uses the interpreter from outside, as one run.
func (vm *VM) Protect(run func()) *Failure {
	vm.fuel, vm.pending, vm.metered = sliceWork, 0, true
	failure := vm.try(run)
	vm.metered = false
	vm.allowance = max(vm.allowance-(sliceWork-vm.fuel)*bytesPerInstruction, 0) // a library keeps what many short runs make
	vm.endCoroutines()
	return failure
}

// try catches any failure, and leaves the stack as it found it.
func (vm *VM) try(run func()) (failure *Failure) {
	start, depth := vm.mark(), vm.depth
	defer func() {
		switch problem := recover().(type) {
		case nil:
			return
		case *Failure:
			failure = problem
		default:
			panic(problem)
		}
		vm.unwind(start)
		vm.depth = depth
	}()
	run()
	return nil
}

// catch is try for a script's own pcall.
func (vm *VM) catch(run func()) (raised Value, failed bool) {
	const unwinding = 50
	failure := vm.try(run)
	if failure == nil {
		return nil, false
	}
	if failure.Halt != nil {
		panic(failure)
	}
	vm.Work(unwinding)
	return failure.Value, true
}

// call calls a function and leaves that many results on the stack, or all for gopher.MultRet.
func (vm *VM) call(results int, function Value, args ...Value) {
	vm.deepen()
	vm.Push(function)
	vm.Return(args...)
	vm.Call(len(args), results)
	vm.depth--
}

func (vm *VM) deepen() {
	if vm.depth > maxDepth {
		vm.failHere("C stack overflow")
	}
	vm.depth++
}

// Apply calls a function, and returns its first result.
func (vm *VM) Apply(function Value, args ...Value) Value {
	vm.call(1, function, args...)
	result := vm.Get(-1)
	vm.Pop(1)
	return result
}

// callAll pushes every result of a call, and counts them.
func (vm *VM) callAll(function Value, args ...Value) int {
	top := vm.GetTop()
	vm.call(gopher.MultRet, function, args...)
	return vm.GetTop() - top
}

// Return pushes results, and counts them.
func (vm *VM) Return(results ...Value) int {
	for _, v := range results {
		vm.Push(v)
	}
	return len(results)
}

// Member is one entry of a library: a Native, or else a Value.
type Member struct {
	Name  string
	Run   Native
	Value Value
}

// Library makes a read-only table. Its name must differ from that of every other.
func (vm *VM) Library(name string, members []Member) *Table {
	t := vm.NewTable(0, 0)
	vm.register(name, t)
	vm.extend(t, members)
	t.locked = true
	return t
}

// extend adds to a library.
func (vm *VM) extend(library *Table, members []Member) {
	for _, member := range members {
		if member.Run != nil {
			name := library.name + "." + member.Name
			vm.natives[name] = member.Run
			member.Value = vm.bind(name, Nil)
			vm.register(name, member.Value)
		}
		vm.SetField(library, member.Name, member.Value)
	}
}

func (vm *VM) register(name string, builtin Value) {
	*identityOf(builtin) = identity{id: hashString(name) | 1<<31, name: name}
	vm.builtins[name] = builtin
}

// bind makes a function of a registered Native, with state of its own.
func (vm *VM) bind(native string, state Value) *Function {
	run := vm.natives[native]
	f := &Function{IsG: true, Env: vm.environment, GFunction: func(*gopher.LState) int { return run(vm) }}
	a := annexOf(f)
	a.native, a.bound = native, state
	return f
}

// bound returns the state of the running Native.
func (vm *VM) bound() Value { return annexOf((*vm.frame).Fn).bound }
