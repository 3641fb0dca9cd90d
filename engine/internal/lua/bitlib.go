package lua

// The bit library, which works on 32 bits.

import (
	"math/bits"
	"strconv"
	"strings"
)

func bitLibrary() []Member {
	return []Member{
		{Name: "tobit", Run: func(vm *VM) int { return vm.returnBits(vm.bitsArg(1)) }},
		{Name: "bnot", Run: func(vm *VM) int { return vm.returnBits(^vm.bitsArg(1)) }},
		{Name: "band", Run: fold(func(a, b uint32) uint32 { return a & b })},
		{Name: "bor", Run: fold(func(a, b uint32) uint32 { return a | b })},
		{Name: "bxor", Run: fold(func(a, b uint32) uint32 { return a ^ b })},
		{Name: "lshift", Run: shift(func(a uint32, n int) uint32 { return a << n })},
		{Name: "rshift", Run: shift(func(a uint32, n int) uint32 { return a >> n })},
		{Name: "arshift", Run: shift(func(a uint32, n int) uint32 { return uint32(int32(a) >> n) })},
		{Name: "rol", Run: shift(bits.RotateLeft32)},
		{Name: "ror", Run: shift(func(a uint32, n int) uint32 { return bits.RotateLeft32(a, -n) })},
		{Name: "bswap", Run: func(vm *VM) int { return vm.returnBits(bits.ReverseBytes32(vm.bitsArg(1))) }},
		{Name: "tohex", Run: toHex},
	}
}

// bitsArg rounds to the nearest integer, and keeps its low 32 bits.
func (vm *VM) bitsArg(i int) uint32 { return uint32(floatBits(vm.numberArg(i) + (1<<52 + 1<<51))) }

func (vm *VM) returnBits(n uint32) int { return vm.Return(Number(float64(int32(n)))) }

func fold(combine func(a, b uint32) uint32) Native {
	return func(vm *VM) int {
		n := vm.bitsArg(1)
		for i := vm.Args(); i > 1; i-- {
			n = combine(n, vm.bitsArg(i))
		}
		return vm.returnBits(n)
	}
}

func shift(move func(a uint32, n int) uint32) Native {
	return func(vm *VM) int { return vm.returnBits(move(vm.bitsArg(1), int(vm.bitsArg(2)&31))) }
}

func toHex(vm *VM) int {
	digits, width := strconv.FormatUint(1<<32|uint64(vm.bitsArg(1)), 16), 8
	if vm.Args() > 1 {
		width = int(int32(vm.bitsArg(2)))
	}
	if width < 0 {
		digits, width = strings.ToUpper(digits), -width
	}
	return vm.Return(String(digits[len(digits)-min(width, 8):]))
}
