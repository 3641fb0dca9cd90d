package lua

// The struct library packs values as C lays them out.

import (
	"math"
	"math/bits"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/num"
)

func structLibrary() []Member {
	return []Member{{Name: "pack", Run: structPack}, {Name: "unpack", Run: structUnpack}, {Name: "size", Run: structSize}}
}

// layout reads a format, one field at a time.
type layout struct {
	vm        *VM
	rest      string
	bigEndian bool
	alignment int
	lenient   bool // struct.size passes over unknown letters and digits

	code byte
	size int
}

func newLayout(vm *VM) *layout {
	return &layout{vm: vm, rest: chars.CString(vm.stringArg(1)), alignment: 1}
}

// next moves to the next field that takes room, past those that only set options.
func (l *layout) next() bool {
	const maxIntegerBytes, nativeAlignment = 32, 8
	for l.rest != "" {
		l.vm.Work(1)
		switch l.code, l.rest = l.rest[0], l.rest[1:]; l.code {
		case ' ':
			continue
		case '<', '>':
			l.bigEndian = l.code == '>'
			continue
		case '!':
			if l.alignment = l.number(nativeAlignment); bits.OnesCount(uint(l.alignment)) != 1 {
				l.vm.Fail("alignment " + num.Format(l.alignment) + " is not a power of 2")
			}
			continue
		case 's':
			l.size = 0
		case 'b', 'B', 'x':
			l.size = 1
		case 'h', 'H':
			l.size = 2
		case 'f':
			l.size = 4
		case 'l', 'L', 'T', 'd':
			l.size = 8
		case 'c':
			l.size = l.number(1)
		case 'i', 'I':
			if l.size = l.number(4); l.size > maxIntegerBytes {
				l.vm.Fail("integral size " + num.Format(l.size) + " is larger than limit of " + num.Format(maxIntegerBytes))
			}
		default:
			if l.lenient && (chars.IsLetter(l.code) || chars.IsDigit(l.code)) {
				continue
			}
			l.vm.failArg(1, "invalid format option '"+string([]byte{l.code})+"'")
		}
		return true
	}
	return false
}

func (l *layout) number(fallback int) (n int) {
	if !chars.IsDigit(chars.At(l.rest, 0)) {
		return fallback
	}
	for ; chars.IsDigit(chars.At(l.rest, 0)); l.rest = l.rest[1:] {
		if n = n*10 + int(l.rest[0]-'0'); n > math.MaxInt32 {
			l.vm.Fail("integral size overflow")
		}
	}
	return n
}

// padding is how many bytes come before the field, at an offset.
func (l *layout) padding(offset int) int {
	if l.size == 0 || l.code == 'c' {
		return 0
	}
	size := min(l.size, l.alignment)
	return (size - offset&(size-1)) & (size - 1)
}

// addInteger writes the low bytes of n, and zeros beyond its eight.
func (b *buffer) addInteger(n uint64, size int, bigEndian bool) {
	for i := range size {
		if bigEndian {
			i = size - 1 - i
		}
		b.addByte(byte(n >> (8 * i)))
	}
}

func readInteger(data string, bigEndian bool) (n uint64) {
	for i := range len(data) {
		if !bigEndian {
			i = len(data) - 1 - i
		}
		n = n<<8 | uint64(data[i])
	}
	return n
}

func signExtend(n uint64, size int) int64 {
	spare := max(64-8*size, 0)
	return int64(n<<spare) >> spare
}

func singleBits(f float64) uint64 {
	if math.IsNaN(f) {
		return 0xffc0 << 16
	}
	return uint64(math.Float32bits(float32(f)))
}

// readFloat reads four bytes or eight.
func readFloat(data string, bigEndian bool) Value {
	if len(data) == 4 {
		return Number(float64(math.Float32frombits(uint32(readInteger(data, bigEndian)))))
	}
	return Number(math.Float64frombits(readInteger(data, bigEndian)))
}

func structPack(vm *VM) int {
	l, out := newLayout(vm), buffer{vm: vm}
	for arg := 2; l.next(); arg++ {
		out.fill(0, l.padding(len(out.bytes)))
		if l.code == 'x' {
			out.addByte(0)
			arg--
			continue
		}
		if arg == vm.Args()+1 { // Redis's library sees a nil after the last argument
			vm.failArg(arg, l.wants()+" expected, got nil")
		}
		l.pack(&out, arg)
	}
	return vm.Return(out.value())
}

func (l *layout) wants() string {
	if l.code == 'c' || l.code == 's' {
		return "string"
	}
	return "number"
}

func (l *layout) pack(out *buffer, arg int) {
	switch vm := l.vm; l.code {
	case 's':
		out.add(vm.stringArg(arg))
		out.addByte(0)
	case 'c':
		s := vm.stringArg(arg)
		if vm.checkArg(len(s) >= l.size, arg+1, "string too short"); l.size > 0 {
			s = s[:l.size]
		}
		out.add(s)
	case 'f':
		out.addInteger(singleBits(vm.numberArg(arg)), l.size, l.bigEndian)
	case 'd':
		out.addInteger(floatBits(vm.numberArg(arg)), l.size, l.bigEndian)
	default:
		out.addInteger(unsigned(vm.numberArg(arg)), l.size, l.bigEndian)
	}
}

func structUnpack(vm *VM) int {
	l, data, at := newLayout(vm), vm.stringArg(2), vm.longArgOr(3, 1)-1
	vm.checkArg(at != -1, 3, "offset must be 1 or greater")
	for l.next() {
		at += l.padding(at)
		vm.checkArg(0 <= at && at <= len(data)-l.size, 2, "data string too short")
		if !vm.fits(2) {
			vm.Fail("stack overflow (too many results)")
		}
		at += l.unpack(data[at:])
	}
	vm.push(integer(at + 1))
	return vm.pushed() - vm.Args()
}

// unpack pushes the field at the start of data, and returns its size.
func (l *layout) unpack(data string) int {
	switch vm, field := l.vm, data[:l.size]; l.code {
	case 'x':
	case 's':
		text, _, ended := strings.Cut(data, "\x00")
		if !ended {
			vm.Fail("unfinished string in data")
		}
		vm.push(vm.copyOf(text))
		return len(text) + 1
	case 'c':
		if l.size == 0 {
			field = data[:l.previousSize(len(data))]
		}
		vm.push(vm.copyOf(field))
		return len(field)
	case 'f', 'd':
		vm.push(readFloat(field, l.bigEndian))
	case 'b', 'h', 'i', 'l':
		vm.push(Number(float64(signExtend(readInteger(field, l.bigEndian), l.size))))
	default:
		vm.push(Number(float64(readInteger(field, l.bigEndian))))
	}
	return l.size
}

// previousSize takes back the last result, which is the length of a c0 field.
func (l *layout) previousSize(available int) int {
	vm := l.vm
	size, ok := ToNumber(vm.stack[vm.top-1])
	if !ok || vm.pushed() == vm.Args() {
		vm.Fail("format 'c0' needs a previous size")
	}
	vm.pop()
	vm.checkArg(unsigned(size) <= uint64(available), 2, "data string too short")
	return int(unsigned(size))
}

func structSize(vm *VM) int {
	l, size := newLayout(vm), 0
	for l.lenient = true; l.next(); size += l.padding(size) + l.size {
		vm.checkArg(l.code != 's', 1, "option 's' has no fixed size")
		vm.checkArg(l.code != 'c' || l.size > 0, 1, "option 'c0' has no fixed size")
	}
	return vm.Return(integer(size))
}
