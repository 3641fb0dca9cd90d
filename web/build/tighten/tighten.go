// Package tighten rewrites the functions of a WASM module that Go has compiled, so that they run
// faster and download sooner. It changes no behaviour, frame layout or return address.
//
// Go can suspend a goroutine at any call, so it compiles a function as one loop around one
// br_table, and sends every jump through that table. An engine can then keep nothing in a
// register across a branch. Here the table serves only for resuming: jumps become direct
// branches (flow.go, emit.go), a call that never returns has nothing after it (parse.go), and
// short copies need no call out of WASM (memory.go).
//
// The data loses what only a traceback needs (tables.go), and is written in a few long segments (data.go).
//
// It knows the code that Go 1.26 emits. A function of any other shape is left as it is.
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
	out := []byte(header)
	for _, s := range readSections(module[len(header):]) {
		switch {
		case s.id == customSection && (s.name() != "name" || !keepNames):
			continue
		case s.id == codeSection:
			s.body = appendUint(nil, (&reader{s.body}).uint())
			for name, body := range Functions(module) {
				body, err := rewrite(body, names)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", name, err)
				}
				s.body = appendSized(s.body, body)
			}
		case s.id == dataSection:
			memory := readImage(s.body)
			if !keepNames {
				if err := memory.dropTracebacks(); err != nil {
					return nil, err
				}
			}
			s.body = memory.section()
		}
		out = appendSized(append(out, s.id), s.body)
	}
	return out, nil
}

func rewrite(body []byte, names []string) ([]byte, error) {
	f, err := decode(body)
	if err != nil {
		return nil, err
	}
	if g := parse(f.code, names); g != nil {
		f.code = g.emit()
		f.inlineCopies()
		f.shorten()
	}
	return f.encode(), nil
}
