package main

// This file says where an engine's bytes go. It sorts the functions of a build
// that has its names by package, and compresses each package's code by itself.

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const codeSection, dataSection = 10, 11

// wasm is what is left to read of a module that the linker has just written.
type wasm []byte

func (w *wasm) number() int {
	n, size := binary.Uvarint(*w)
	*w = (*w)[size:]
	return int(n)
}

// sized reads a length, and that many bytes.
func (w *wasm) sized() wasm {
	n := w.number()
	part := (*w)[:n]
	*w = (*w)[n:]
	return part
}

// partsOf returns the code of each package, and the data.
func partsOf(module wasm) map[string][]byte {
	parts := map[string][]byte{}
	var code wasm
	for module = module[len("\x00asm\x01\x00\x00\x00"):]; len(module) > 0; {
		switch id, section := module.number(), module.sized(); {
		case id == codeSection:
			code = section
		case id == dataSection:
			parts["(data: strings, types and the runtime's tables of functions)"] = section
		case id == 0 && string(section.sized()) == "name":
			section.number() // the kind of names, which is functions
			names := section.sized()
			for range min(names.number(), code.number()) {
				names.number()
				name := strings.TrimPrefix(string(names.sized()), "github.com_")
				name, _, _ = strings.Cut(strings.TrimPrefix(name, "kvplay_kvplay_"), ".")
				parts[name] = append(parts[name], code.sized()...)
			}
		}
	}
	return parts
}

func printCosts() error {
	for _, engine := range engines {
		module, err := engine.compile("")
		if err != nil {
			return err
		}
		costs := map[string]int{}
		for name, part := range partsOf(module) {
			packed, err := pack(part, compressors[".br"])
			if err != nil {
				return err
			}
			costs[name] = len(packed)
		}
		fmt.Printf("%s, in KB brotli\n", engine.name)
		for _, name := range slices.SortedFunc(maps.Keys(costs), func(a, b string) int { return cmp.Or(costs[b]-costs[a], cmp.Compare(a, b)) }) {
			fmt.Printf("%8.1f  %s\n", float64(costs[name])/1000, name)
		}
	}
	return nil
}
