package tighten

// The linker keeps the runtime's tracer, profilers, debugging checks and traceback printer, because the
// runtime calls them behind flags. This file empties their entry points, and drops all that only they used.

import (
	"regexp"
	"strings"
)

// silenced matches functions that have no results, and only record or print. Nothing in a browser can read a
// trace or a profile, or set GODEBUG.
var silenced = regexp.MustCompile(`^runtime\.(traceLocker\.[A-Z]\w+|traceAdvance|traceThreadDestroy|` +
	`mProf_\w+|doRecordGoroutineProfile|saveblockevent|` +
	`runCheckmark|checkFinalizersAndCleanups|schedtrace|printScavTrace|dumpScanStats|gcDumpObject|hexdumpWords|` +
	`goroutineheader|traceback1|tracebacksomeothers|tracebackHexdump)$`)

// interfaceMethod matches those that the runtime's types may be asked for through an interface.
var interfaceMethod = regexp.MustCompile(`\.(Error|RuntimeError|String|Addr|Unwrap)$`)

// returnAtOnce pops the return address, as every Go function does, and says that the goroutine goes on.
var returnAtOnce = []instruction{
	with(opGlobalGet, stackGlobal), with(opI32Const, -wordBytes), op(opI32Sub), with(opGlobalSet, stackGlobal), with(opI32Const, 0),
}

// A function's address is its place among those of the module, plus firstAddress, shifted by addressShift.
const firstAddress, addressShift = 0x1000, 16

func (p *program) prune(memory image) {
	before := p.reachable(memory, nil)
	for i, name := range p.names {
		if silenced.MatchString(name) {
			p.functions[i] = &function{code: returnAtOnce}
		}
	}
	after := p.reachable(memory, before)
	for i := p.imports; i < int64(len(p.functions)); i++ {
		if !after[i] {
			p.functions[i] = &function{code: []instruction{op(opUnreachable)}}
		}
	}
}

// reachable starts from every function whose address is in memory, or that a type's methods or the host
// might name. To be safe, it also starts from any that an earlier search could not account for.
func (p *program) reachable(memory image, earlier map[int64]bool) map[int64]bool {
	found := map[int64]bool{}
	var visit func(int64)
	visit = func(index int64) {
		if index < p.imports || index >= int64(len(p.functions)) || found[index] {
			return
		}
		found[index] = true
		for _, i := range p.functions[index].code {
			switch i.op {
			case opCall:
				visit(i.n)
			case opI32Const, opI64Const:
				visit(p.at(i.n))
			}
		}
	}
	for address := 0; address+wordBytes <= len(memory); address += wordBytes {
		visit(p.at(int64(memory.word(address))))
	}
	for index, name := range p.names {
		if !strings.HasPrefix(name, "runtime.") || interfaceMethod.MatchString(name) || earlier != nil && !earlier[int64(index)] {
			visit(int64(index))
		}
	}
	return found
}

// at returns the function that starts at an address, or -1.
func (p *program) at(address int64) int64 {
	if address%(1<<addressShift) != 0 {
		return -1
	}
	return address>>addressShift - firstAddress + p.imports
}
