package lua

import "github.com/kvplay/kvplay/engine/internal/codec"

// buffer builds a string within the script's memory.
type buffer struct {
	vm    *VM
	bytes []byte
}

func (b *buffer) grow(n int) {
	if n > cap(b.bytes)-len(b.bytes) {
		b.enlarge(n)
	}
}

// enlarge gives the first piece no more than it needs, as it is often the only one.
func (b *buffer) enlarge(n int) {
	size := len(b.bytes) + n
	if b.bytes != nil {
		size = max(size, 2*cap(b.bytes), 32)
	}
	b.vm.Allocate(size)
	b.bytes = append(make([]byte, 0, size), b.bytes...)
}

func (b *buffer) add(s string) {
	b.grow(len(s))
	b.bytes = append(b.bytes, s...)
}

func (b *buffer) addByte(c byte) {
	b.grow(1)
	b.bytes = append(b.bytes, c)
}

func (b *buffer) fill(c byte, n int) {
	for b.grow(n); n > 0; n-- {
		b.bytes = append(b.bytes, c)
	}
}

// during counts the buffer as held while Lua code runs.
func (b *buffer) during(run func()) {
	size := cap(b.bytes)
	b.vm.buffered += size
	defer func() { b.vm.buffered -= size }()
	run()
}

// value ends the use of the buffer.
func (b *buffer) value() Value { return String(codec.AsString(b.bytes)) }
