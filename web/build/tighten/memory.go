package tighten

// memory.copy and memory.fill leave WASM for the engine's own code, which takes longer than moving a few words.

const (
	wordBytes  = 8
	mostInline = 96
)

// inlineCopies writes out the copying and clearing of small values, word by word.
// Go copies this way only between places that are the same or apart.
func (f *function) inlineCopies() {
	const to = positionLocal // it means nothing between jumps
	from := int64(0)
	var code []instruction
	for _, i := range f.code {
		last := len(code) - 1
		if i.op != opPrefix || i.n < memoryCopy || code[last].op != opI32Const || code[last].n < wordBytes || code[last].n > mostInline {
			code = append(code, i)
			continue
		}
		size := code[last].n
		value := func(int64) []instruction { return []instruction{with(opI64Const, 0)} }
		if i.n == memoryFill {
			code = code[:last-1]
		} else {
			if from == 0 {
				from = f.addLocal()
			}
			code = append(code[:last], with(opLocalSet, from))
			value = func(offset int64) []instruction {
				return []instruction{with(opLocalGet, from), access(opI64Load, offset)}
			}
		}
		code = append(code, with(opLocalSet, to))
		for offset := int64(0); offset < size; offset += wordBytes {
			at := min(offset, size-wordBytes)
			code = append(append(append(code, with(opLocalGet, to)), value(at)...), access(opI64Store, at))
		}
	}
	f.code = code
}
