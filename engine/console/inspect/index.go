package inspect

// An index is a sorted list of keys. The keys under a prefix stand together in
// it, so a folder is a range, found and counted by binary search. The children
// of the folders on view are listed too, and kept in step with each change.

import (
	"slices"
	"sort"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

const (
	separator = ':'
	maxDepth  = 32 // deeper separators are part of a name
)

type index struct {
	keys []string
	// listings holds each open folder's children by its prefix. A child is a
	// whole key, or a longer prefix.
	listings map[string][]string
}

// compare orders keys as people expect: user:2 before user:10, and a folder
// beside the key of the same name.
func compare(a, b string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	moreA, moreB := digitsFrom(a, i), digitsFrom(b, i)
	inNumber := moreA > 0 && moreB > 0 || i > 0 && chars.IsDigit(a[i-1])
	if inNumber && moreA != moreB {
		return moreA - moreB
	}
	return rank(a, i) - rank(b, i)
}

func digitsFrom(s string, i int) (n int) {
	for i+n < len(s) && chars.IsDigit(s[i+n]) {
		n++
	}
	return n
}

func rank(s string, i int) int {
	switch {
	case i == len(s):
		return -2
	case s[i] == separator:
		return -1
	}
	return int(s[i])
}

func find(sorted []string, s string) (int, bool) { return slices.BinarySearchFunc(sorted, s, compare) }

// include makes s a member of sorted or not, and reports whether it was one.
func include(sorted []string, s string, member bool) (_ []string, was bool) {
	i, was := find(sorted, s)
	switch {
	case member && !was:
		sorted = slices.Insert(sorted, i, s)
	case was && !member:
		sorted = slices.Delete(sorted, i, i+1)
	}
	return sorted, was
}

// childOf returns the child of a folder at some depth that is or holds a key.
func childOf(key, prefix string, depth int) (child string, isFolder bool) {
	i := strings.IndexByte(key[len(prefix):], separator)
	if i < 0 || depth == maxDepth {
		return key, false
	}
	return key[:len(prefix)+i+1], true
}

// set records whether a key exists, and reports whether it did before.
func (x *index) set(key string, exists bool) (existed bool) {
	if x.keys, existed = include(x.keys, key, exists); existed == exists {
		return existed
	}
	for prefix, depth, isFolder := "", 0, true; isFolder; depth++ {
		var child string
		child, isFolder = childOf(key, prefix, depth)
		if children, ok := x.listings[prefix]; ok {
			x.listings[prefix], _ = include(children, child, exists || isFolder && len(x.under(child)) > 0)
		}
		prefix = child
	}
	return existed
}

// under returns the keys in a folder.
func (x *index) under(prefix string) []string {
	from, _ := find(x.keys, prefix)
	return leading(x.keys[from:], prefix)
}

// leading returns the keys at the start of a list that have a prefix. It
// gallops, since most folders are small.
func leading(keys []string, prefix string) []string {
	bound := 1
	for bound < len(keys) && strings.HasPrefix(keys[bound], prefix) {
		bound *= 2
	}
	return keys[:sort.Search(min(bound, len(keys)), func(i int) bool { return !strings.HasPrefix(keys[i], prefix) })]
}

// list works out the children of a folder, and stops at limit.
func (x *index) list(prefix string, depth, limit int) []string {
	var children []string
	for keys := x.under(prefix); len(keys) > 0 && len(children) < limit; {
		child, isFolder := childOf(keys[0], prefix, depth)
		children = append(children, child)
		if isFolder {
			keys = keys[len(leading(keys, child)):]
		} else {
			keys = keys[1:]
		}
	}
	return children
}
