//go:build js && wasm

package main

// Go's collector has no thread of its own here. Left to itself, a cycle drags on
// through many requests, with write barriers slowing them all and the heap far past
// its goal. So the worker asks for whole collections between requests, and GOGC is
// set high enough to start one only inside a request that makes much garbage. With
// gcstoptheworld, that one too runs to its end at once.
//
// The memory never shrinks, so room for garbage is taken for good. A large heap
// gets less of it, and is also looked at during a long request, such as a replay.

import "runtime"

const (
	leastGrowth = 16 << 20
	largeHeap   = 64 << 20
	checkEvery  = 20 // milliseconds
)

var (
	stats   runtime.MemStats
	goal    uint64  = leastGrowth
	checked float64 // when the request began, or last looked at the heap
)

//go:wasmexport collect
func collect() {
	if runtime.ReadMemStats(&stats); stats.HeapAlloc >= goal {
		runtime.GC()
		runtime.ReadMemStats(&stats)
		goal = stats.HeapAlloc + max(leastGrowth, min(stats.HeapAlloc, largeHeap)/2, stats.HeapAlloc/8)
	}
}

func collectInRequest(ms float64) {
	if ms-checked < checkEvery {
		return
	}
	if runtime.ReadMemStats(&stats); stats.HeapAlloc >= 2*largeHeap {
		collect()
	}
	checked = now()
}

// clock gives microseconds. All long work reads it often, or else reads a file.
func clock() int64 {
	ms := now()
	collectInRequest(ms)
	return int64(ms * 1000)
}
