package list

// ring is a double-ended queue in one circular array, whose size is a power of two.
type ring[T any] struct {
	slots      []T
	head, size int
}

func (r *ring[T]) at(i int) *T { return &r.slots[(r.head+i)&(len(r.slots)-1)] }

// insert puts v before index i, moving whichever side is shorter.
func (r *ring[T]) insert(i int, v T) {
	if r.size == len(r.slots) {
		r.resize(max(r.size*2, 1))
	}
	if i < r.size-i {
		r.head--
		r.move(0, 1, i)
	} else {
		r.move(i+1, i, r.size-i)
	}
	r.size++
	*r.at(i) = v
}

// remove drops n elements from index i on, moving whichever side is shorter.
func (r *ring[T]) remove(i, n int) {
	r.size -= n
	free := r.size
	if i < r.size-i {
		r.move(n, 0, i)
		r.head += n
		free = -n
	} else {
		r.move(i, i+n, r.size-i)
	}
	var zero T
	for k := range n {
		*r.at(free + k) = zero
	}
	slots := len(r.slots)
	for slots > 4 && r.size*4 <= slots {
		slots /= 2
	}
	if slots < len(r.slots) {
		r.resize(slots)
	}
}

func (r *ring[T]) move(to, from, n int) {
	step := 1
	if to > from {
		to, from, step = to+n-1, from+n-1, -1
	}
	for ; n > 0; n, to, from = n-1, to+step, from+step {
		*r.at(to) = *r.at(from)
	}
}

// resize moves the elements to a new array.
func (r *ring[T]) resize(slots int) {
	moved := make([]T, slots)
	for i := range r.size {
		moved[i] = *r.at(i)
	}
	r.slots, r.head = moved, 0
}
