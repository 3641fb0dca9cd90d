package tighten

// runtime.findfunc gets from an address to its function's record by a table with an entry for every 256 bytes
// of code. In WASM each function has 65,536 addresses, so that table is a quarter of the module, and only one
// entry in 256 is ever read. This file gives each function one entry, and changes findfunc's constants to match.

import (
	"encoding/binary"
	"errors"
	"slices"
)

// A bucket is the index of a record, and then what each of its entries adds to that.
const (
	bucketEntries = 16
	bucketBytes   = 4 + bucketEntries
	entryShift    = 8
)

func (p *program) shortenFindTable(memory image, module int) error {
	code := p.functions[slices.Index(p.names, "runtime.findfunc")].code
	const bucketShift, wider = 12, addressShift - entryShift
	for _, change := range []struct {
		op       opcode
		from, to int64
	}{
		{opI64ShrU, bucketShift, bucketShift + wider},
		{opI64And, 1<<bucketShift - 1, 1<<(bucketShift+wider) - 1},
		{opI64ShrU, entryShift, entryShift + wider},
	} {
		for len(code) > 1 && (!code[0].is(with(opI64Const, change.from)) || code[1].op != change.op) {
			code = code[1:]
		}
		if len(code) <= 1 {
			return errors.New("runtime.findfunc is not as in Go 1.26")
		}
		code[0].n = change.to
	}

	old := memory[memory.word(module+moduleFind):memory.word(module+moduleTablesEnd)]
	var table image
	first := uint32(0)
	for function := range len(p.functions) - int(p.imports) {
		bucket := old[function<<wider/bucketEntries*bucketBytes:]
		index := bucket.uint32(0) + uint32(bucket[4])
		if function%bucketEntries == 0 {
			first, table = index, binary.LittleEndian.AppendUint32(table, index)
		}
		table = append(table, byte(index-first))
	}
	return old.replace(table)
}
