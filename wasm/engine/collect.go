//go:build js && wasm

package main

// Go's collector has no thread of its own here. Left to itself, a cycle drags on
// through many requests, with write barriers slowing them all and the heap far past
// its goal. So the worker asks for whole collections between requests, and GOGC is
// set high enough to start one only inside a request that makes much garbage. With
// gcstoptheworld, that one too runs to its end at once.

import "runtime"

const leastGrowth = 4 << 20

var (
	stats runtime.MemStats
	goal  uint64 = leastGrowth
)

//go:wasmexport collect
func collect() {
	if runtime.ReadMemStats(&stats); stats.HeapAlloc >= goal {
		runtime.GC()
		runtime.ReadMemStats(&stats)
		goal = stats.HeapAlloc + max(stats.HeapAlloc/2, leastGrowth)
	}
}
