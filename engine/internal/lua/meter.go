package lua

// Work is counted in instructions, and library functions add in proportion to
// what they do. After every slice the host may pause or end the script.
//
// Memory is counted as it is allocated. Garbage counts too, so when the count
// passes an allowance, a census measures what the script can still reach, and
// the host says whether that fits. Neither depends on Go's collector or a clock.

const (
	sliceWork    = 200_000
	bytesPerWork = 64      // allocating or scanning this much counts as an instruction
	smallHeap    = 4 << 20 // a script may always hold this much
)

type budget struct {
	metered   bool // nothing is counted between runs
	fuel      int  // work left in this slice
	allowance int  // bytes left until the next census
	pending   int  // bytes allocated during this instruction, which only Go may be holding yet
	buffered  int  // bytes in the buffers of library functions that are calling back into Lua
}

// Work counts as much work as n instructions.
func (vm *VM) Work(n int) {
	if vm.fuel -= n; vm.fuel < 0 && vm.metered {
		vm.endSlice()
	}
}

func (vm *VM) endSlice() {
	vm.fuel = sliceWork
	vm.haltOn(vm.host.Pause())
}

// scan counts the work of reading a string.
func (vm *VM) scan(s string) { vm.Work(len(s) / bytesPerWork) }

// Allocate must come before that many bytes are allocated.
func (vm *VM) Allocate(bytes int) {
	if vm.metered {
		vm.pending += bytes
		if vm.allowance -= bytes; vm.allowance < 0 {
			vm.measure()
		}
		vm.Work(bytes / bytesPerWork)
	}
}

// measure grants a new allowance, if what the script holds fits.
func (vm *VM) measure() {
	vm.allowance = 0 // if this run is refused, the next must be measured too
	held := vm.census() + vm.pending + vm.buffered
	if held > smallHeap {
		vm.haltOn(vm.host.Reserve(int64(held)))
	}
	vm.allowance = max(smallHeap, held/4)
}

// NewString counts a string that was made outside.
func (vm *VM) NewString(s string) Value {
	vm.Allocate(len(s))
	return String(s)
}
