package lua

// A coroutine is a thread of its own, run by iter.Pull. Its Go stack cannot be put
// in a snapshot, so a coroutine that is suspended when its run ends is dead afterwards.

import (
	"errors"
	"iter"
	"slices"
)

const coroutineBytes = 64 << 10 // its stacks, while they are small

// The states of a coroutine, as coroutine.status names them.
const (
	suspended = "suspended"
	running   = "running"
	normal    = "normal"
	dead      = "dead"
)

type coroutine struct {
	identity
	body   Value
	status string

	thread  *thread
	depth   int     // the interpreter's, in the coroutine's own function
	passed  []Value // into it or out of it
	failure *Failure
	next    func() (struct{}, bool)
	stop    func()
	yield   func(struct{}) bool
}

func coroutineLibrary() []Member {
	return []Member{
		{Name: "create", Run: func(vm *VM) int { return vm.Return(vm.newCoroutine()) }},
		{Name: "resume", Run: resume}, {Name: "running", Run: runningCoroutine},
		{Name: "status", Run: func(vm *VM) int { return vm.Return(String(vm.coroutineArg().status)) }},
		{Name: "wrap", Run: func(vm *VM) int { return vm.Return(vm.bind("(iterators).wrap", vm.newCoroutine())) }},
		{Name: "yield", Run: yield},
	}
}

func (vm *VM) newCoroutine() Value {
	body := vm.Arg(1).Function()
	vm.checkArg(body != nil && body.code != nil, 1, "Lua function expected")
	vm.Allocate(functionBytes)
	return (&coroutine{body: body.Value(), status: suspended}).value()
}

func (vm *VM) coroutineArg() *coroutine {
	co := vm.Arg(1).coroutine()
	vm.checkArg(co != nil, 1, "coroutine expected")
	return co
}

func runningCoroutine(vm *VM) int {
	if vm.running == nil {
		return vm.Return(Nil)
	}
	return vm.Return(vm.running.value())
}

func resume(vm *VM) int {
	results, ok := vm.resume(vm.coroutineArg(), vm.args()[1:])
	return vm.Return(Bool(ok)) + vm.Return(results...)
}

func resumeWrapped(vm *VM) int {
	co := vm.bound().coroutine()
	if co == nil {
		co = &coroutine{status: dead}
	}
	results, ok := vm.resume(co, vm.args())
	if ok {
		return vm.Return(results...)
	}
	if message, ok := ToString(results[0]); ok {
		vm.Fail(message)
	}
	return vm.Raise(results[0])
}

// resume returns what the coroutine yields or returns, or else its error.
func (vm *VM) resume(co *coroutine, args []Value) (results []Value, ok bool) {
	const switching = 20
	switch vm.Work(switching); {
	case co.status != suspended:
		return []Value{String("cannot resume " + co.status + " coroutine")}, false
	case vm.depth > maxDepth:
		return []Value{String("C stack overflow")}, false
	case co.next == nil:
		vm.start(co)
	}
	co.passed = slices.Clone(args)
	vm.within(co, func() { co.next() })
	if co.status == dead {
		at := slices.Index(vm.coroutines, co)
		vm.coroutines = slices.Delete(vm.coroutines, at, at+1)
	}
	results, failure := co.passed, co.failure
	co.passed, co.failure = nil, nil
	switch {
	case failure == nil:
		return results, true
	case failure.Halt != nil:
		panic(failure)
	}
	return []Value{failure.Value}, false
}

func (vm *VM) start(co *coroutine) {
	vm.Allocate(coroutineBytes)
	co.thread = newThread()
	vm.coroutines = append(vm.coroutines, co)
	co.next, co.stop = iter.Pull(func(yield func(struct{}) bool) {
		co.yield = yield
		co.failure = vm.try(func() {
			co.depth = vm.depth + 1
			results := vm.callAll(co.body, co.passed...)
			co.passed = slices.Clone(vm.stack[:results])
		})
		co.status, co.body, co.thread = dead, Nil, nil
	})
}

// within switches to a coroutine's thread for as long as it runs.
func (vm *VM) within(co *coroutine, run func()) {
	outer, outerThread, depth := vm.running, vm.thread, vm.depth
	if outer != nil {
		outer.status = normal
	}
	vm.running, vm.thread, co.status = co, co.thread, running
	run()
	vm.running, vm.thread, vm.depth = outer, outerThread, depth
	if outer != nil {
		outer.status = running
	}
}

var errAbandoned = errors.New("the coroutine's run has ended")

func yield(vm *VM) int {
	co := vm.running
	if co == nil || vm.depth != co.depth {
		vm.failHere("attempt to yield across metamethod/C-call boundary")
	}
	co.passed, co.status = slices.Clone(vm.args()), suspended
	if !co.yield(struct{}{}) {
		vm.haltOn(errAbandoned)
	}
	// It may have been resumed from another depth, and its function takes one off when it returns.
	vm.depth++
	co.depth = vm.depth
	return vm.Return(co.passed...)
}

func (vm *VM) endCoroutines() {
	for _, co := range vm.coroutines {
		vm.within(co, co.stop)
		co.passed, co.failure = nil, nil
	}
	vm.coroutines = nil
}
