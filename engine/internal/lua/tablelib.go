package lua

import "github.com/kvplay/kvplay/engine/internal/num"

func tableLibrary() []Member {
	return []Member{
		{Name: "concat", Run: tableConcat}, {Name: "foreach", Run: forEach}, {Name: "foreachi", Run: forEachItem},
		{Name: "getn", Run: func(vm *VM) int { return vm.Return(integer(vm.tableArg(1).Len())) }},
		{Name: "maxn", Run: maxKey}, {Name: "insert", Run: tableInsert}, {Name: "remove", Run: tableRemove},
		{Name: "setn", Run: func(vm *VM) int { vm.tableArg(1); return vm.Fail("'setn' is obsolete") }},
		{Name: "sort", Run: tableSort},
	}
}

func tableConcat(vm *VM) int {
	separator, t, out := vm.stringArgOr(2, ""), vm.tableArg(1), buffer{vm: vm}
	for i, last := vm.intArgOr(3, 1), vm.intArgOr(4, t.Len()); i <= last; i++ {
		vm.Work(1)
		text, ok := ToString(t.At(i))
		if !ok {
			vm.Fail("invalid value (" + t.At(i).typeName() + ") at index " + num.Format(i) + " in table for 'concat'")
		}
		if out.add(text); i < last {
			out.add(separator)
		}
	}
	return vm.Return(out.value())
}

func forEach(vm *VM) int {
	t, visit := vm.tableArg(1), vm.functionArg(2)
	for key, value, at := t.Next(0); at > 0; key, value, at = t.Next(at) {
		vm.Work(1)
		if result := vm.Apply(visit, key, value); !result.IsNil() {
			return vm.Return(result)
		}
	}
	return 0
}

func forEachItem(vm *VM) int {
	t, visit := vm.tableArg(1), vm.functionArg(2)
	for i := range t.Len() {
		vm.Work(1)
		if result := vm.Apply(visit, integer(i+1), t.At(i+1)); !result.IsNil() {
			return vm.Return(result)
		}
	}
	return 0
}

func maxKey(vm *VM) int {
	var largest float64
	vm.Each(vm.tableArg(1), func(key, _ Value) {
		if n, ok := key.Number(); ok {
			largest = max(largest, n)
		}
	})
	return vm.Return(Number(largest))
}

func tableInsert(vm *VM) int {
	t := vm.tableArg(1)
	end := t.Len() + 1
	at := end
	switch vm.Args() {
	case 2:
	case 3:
		at = vm.intArg(2)
	default:
		vm.Fail("wrong number of arguments to 'insert'")
	}
	for vm.writable(t); end > at; end-- {
		vm.Work(1)
		vm.SetAt(t, end, t.At(end-1))
	}
	vm.SetAt(t, at, vm.Arg(vm.Args()))
	return 0
}

func tableRemove(vm *VM) int {
	t := vm.tableArg(1)
	end := t.Len()
	at := vm.intArgOr(2, end)
	if at < 1 || at > end {
		return 0
	}
	removed := vm.writable(t).At(at)
	for ; at < end; at++ {
		vm.Work(1)
		vm.SetAt(t, at, t.At(at+1))
	}
	vm.SetAt(t, end, Nil)
	return vm.Return(removed)
}

// sorter is a quicksort on the median of three. It compares the same pairs as
// Lua's does, because that decides where equal items land.
type sorter struct {
	vm    *VM
	t     *Table
	order Value
}

func tableSort(vm *VM) int {
	s := sorter{vm, vm.tableArg(1), vm.Arg(2)}
	if !s.order.IsNil() {
		vm.functionArg(2)
	}
	s.sort(1, s.t.Len())
	return 0
}

func (s sorter) less(a, b Value) bool {
	if s.vm.Work(1); s.order.IsNil() {
		return s.vm.less(a, b)
	}
	return s.vm.Apply(s.order, a, b).IsTrue()
}

func (s sorter) swap(i, j int) {
	a, b := s.t.At(i), s.t.At(j)
	s.vm.SetAt(s.t, i, b)
	s.vm.SetAt(s.t, j, a)
}

// arrange puts two items in order, and reports whether they were not.
func (s sorter) arrange(i, j int) bool {
	wrong := s.less(s.t.At(j), s.t.At(i))
	if wrong {
		s.swap(i, j)
	}
	return wrong
}

func (s sorter) sort(low, high int) {
	for low < high {
		if s.arrange(low, high); high-low == 1 {
			return
		}
		middle := (low + high) / 2
		if !s.arrange(low, middle) {
			s.arrange(middle, high)
		}
		if high-low == 2 {
			return
		}
		if at := s.partition(low, middle, high); at-low < high-at {
			s.sort(low, at-1)
			low = at + 1
		} else {
			s.sort(at+1, high)
			high = at - 1
		}
	}
}

func (s sorter) partition(low, middle, high int) int {
	pivot := s.t.At(middle)
	s.swap(middle, high-1)
	for i, j := low, high-1; ; s.swap(i, j) {
		for i++; s.less(s.t.At(i), pivot); i++ {
			s.require(i <= high)
		}
		for j--; s.less(pivot, s.t.At(j)); j-- {
			s.require(j >= low)
		}
		if j < i {
			s.swap(high-1, i)
			return i
		}
	}
}

func (s sorter) require(inRange bool) {
	if !inRange {
		s.vm.Fail("invalid order function for sorting")
	}
}
