// Package tighten rewrites the functions of a WASM module that Go has compiled, so that they run
// faster and download sooner. It changes no result, frame layout or return address.
//
// Go can suspend a goroutine at any call, so it compiles a function as one loop around one
// br_table, and sends every jump through that table. An engine can then keep nothing in a
// register across a branch. Here the table serves only for resuming: jumps become direct
// branches (flow.go, emit.go), a call that never returns has nothing after it (parse.go), short
// copies need no call out of WASM (memory.go), and common sequences get shorter (idioms.go).
//
// The runtime loses the tables and code that serve only for debugging (tables.go, prune.go), and
// the unused part of another table (find.go). The data is written in a few long segments (data.go).
//
// It knows the code that Go 1.26 emits, and refuses that of other versions. Assembly of another shape is left as it is.
package tighten

import (
	"bytes"
	"errors"
	"fmt"
)

// Module rewrites a module that was linked with its names, that is, without -s.
// They stay in the result, for profiles and tracebacks, only if keepNames is set.
func Module(module []byte, keepNames bool) ([]byte, error) {
	if !bytes.HasPrefix(module, []byte(header)) {
		return nil, errors.New("not a WASM module")
	}
	names := readNames(module)
	if names == nil {
		return nil, errors.New("the module has no names: link it without -s")
	}
	if producers := find(module, customSection, "producers"); producers == nil || !bytes.Contains(producers.rest, []byte("go1.26")) {
		return nil, errors.New("the module was not compiled by Go 1.26: build with make, which picks that version")
	}
	p, err := rewrite(module, names)
	if err != nil {
		return nil, err
	}
	memory := readImage(Data(module))
	if !keepNames {
		if err := p.strip(memory); err != nil {
			return nil, err
		}
	}
	out := []byte(header)
	for _, s := range readSections(module[len(header):]) {
		switch {
		case s.id == customSection && (s.name() != "name" || !keepNames):
			continue
		case s.id == codeSection:
			s.body = appendUint(nil, int64(len(p.functions))-p.imports)
			for _, f := range p.functions[p.imports:] {
				s.body = appendSized(s.body, f.encode())
			}
		case s.id == dataSection:
			s.body = memory.section()
		}
		out = appendSized(append(out, s.id), s.body)
	}
	return out, nil
}

// A program is a module's functions by index. The imports come first, and are nil.
type program struct {
	names     []string
	functions []*function
	imports   int64
}

func rewrite(module []byte, names []string) (*program, error) {
	imports := int64(len(names)) - find(module, codeSection, "").uint()
	p := &program{names, make([]*function, imports), imports}
	for name, body := range Functions(module) {
		f, err := decode(body)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if g := parse(f.code, names); g != nil {
			f.code = g.emit()
			f.inlineCopies()
			f.shorten()
		}
		p.functions = append(p.functions, f)
	}
	return p, nil
}

// strip takes out what the runtime has for debugging, and has no need of.
func (p *program) strip(memory image) error {
	module, err := memory.findModule()
	if err != nil {
		return err
	}
	err = errors.Join(memory.dropTracebacks(module), p.shortenFindTable(memory, module))
	p.prune(memory)
	return err
}
