// Package order sorts as Redis does, so that elements that tie come in the same order.
//
// A whole sort is stable. When only a window of the result is wanted, Redis runs
// Bentley and McIlroy's quicksort ("Engineering a Sort Function", 1993) and skips
// the parts outside the window, which leaves ties in an order of its own.
package order

import (
	"cmp"
	"slices"
)

// maxDepth is far past what any input needs, unless it was built to defeat the choice of pivots.
const maxDepth = 200

// Window puts the right elements in items[from:to], in order.
func Window[T any](items []T, from, to int, compare func(a, b T) int) {
	if from == 0 && to == len(items) {
		Stable(items, compare)
		return
	}
	sorter[T](compare).sort(items, from, to, maxDepth)
}

// Stable sorts and keeps the order of ties. The engine uses it in place of package
// slices' sorts, which add 20 KB of WASM for each type of element.
func Stable[T any](items []T, compare func(a, b T) int) {
	before := slices.Clone(items)
	for i, place := range sortedPlaces(len(items), func(a, b int32) bool { return compare(before[a], before[b]) < 0 }) {
		items[i] = before[place]
	}
}

// Ascending is Stable for strings and numbers.
func Ascending[T cmp.Ordered](items []T) { Stable(items, cmp.Compare[T]) }

// sortedPlaces merges ever longer runs of the numbers below n.
func sortedPlaces(n int, less func(a, b int32) bool) []int32 {
	places, merged := make([]int32, n), make([]int32, n)
	for i := range places {
		places[i] = int32(i)
	}
	for run := 1; run < n; run *= 2 {
		for start := 0; start < n; start += 2 * run {
			middle, end := min(start+run, n), min(start+2*run, n)
			left, right := start, middle
			for i := start; i < end; i++ {
				if left == middle || right < end && less(places[right], places[left]) {
					merged[i] = places[right]
					right++
				} else {
					merged[i] = places[left]
					left++
				}
			}
		}
		places, merged = merged, places
	}
	return places
}

type sorter[T any] func(a, b T) int

func (compare sorter[T]) sort(items []T, from, to, depth int) {
	switch n := len(items); {
	case to <= 0 || from >= n:
	case n < 7 || depth == 0:
		Stable(items, compare)
	default:
		lower, higher := compare.partition(items)
		compare.sort(items[:lower], from, to, depth-1)
		compare.sort(items[n-higher:], from-(n-higher), to-(n-higher), depth-1)
	}
}

// partition moves what is below a pivot to the front and what is above it to the
// back, and counts both. Elements equal to the pivot gather at the ends meanwhile.
func (compare sorter[T]) partition(items []T) (lower, higher int) {
	swap := func(i, j int) { items[i], items[j] = items[j], items[i] }
	swap(0, compare.pivot(items))
	n := len(items)
	front, left, right, back := 1, 1, n-1, n-1
	for {
		for ; left <= right; left++ {
			if c := compare(items[left], items[0]); c > 0 {
				break
			} else if c == 0 {
				swap(front, left)
				front++
			}
		}
		for ; left <= right; right-- {
			if c := compare(items[right], items[0]); c < 0 {
				break
			} else if c == 0 {
				swap(right, back)
				back--
			}
		}
		if left > right {
			break
		}
		swap(left, right)
		left, right = left+1, right-1
	}
	lower, higher = left-front, back-right
	for i, count := 0, min(front, lower); i < count; i++ {
		swap(i, left-count+i)
	}
	for i, count := 0, min(higher, n-1-back); i < count; i++ {
		swap(left+i, n-count+i)
	}
	return lower, higher
}

// pivot is the middle element, the median of three, or for many the median of three medians.
func (compare sorter[T]) pivot(items []T) int {
	n := len(items)
	first, middle, last := 0, n/2, n-1
	if n == 7 {
		return middle
	}
	if step := n / 8; n > 40 {
		first = compare.median(items, first, first+step, first+2*step)
		middle = compare.median(items, middle-step, middle, middle+step)
		last = compare.median(items, last-2*step, last-step, last)
	}
	return compare.median(items, first, middle, last)
}

func (compare sorter[T]) median(items []T, a, b, c int) int {
	rising, next := compare(items[a], items[b]) < 0, compare(items[b], items[c])
	switch {
	case rising && next < 0, !rising && next > 0:
		return b
	case rising == (compare(items[a], items[c]) < 0):
		return c
	}
	return a
}
