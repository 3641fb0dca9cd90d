//go:build js && wasm

// Command engine is the engine as the browser's worker loads it. A request is
// written into a buffer here, and the parts of the response are read straight
// out of memory, so no call goes through syscall/js.
package main

import (
	"unsafe"

	"github.com/kvplay/kvplay/engine/console/wire"
)

var (
	host = wire.Host{
		Clock: func() int64 { return int64(now() * 1000) },
		Emit:  func(part []byte) { emit(unsafe.Pointer(unsafe.SliceData(part)), uint32(len(part))) },
	}
	request []byte
)

// now is performance.now.
//
//go:wasmimport kvplay now
func now() float64

//go:wasmimport kvplay emit
func emit(start unsafe.Pointer, length uint32)

//go:wasmexport version
func version() int32 { return wire.Version }

// reserve returns a buffer for the next request. It is a new one each time, as arguments are cut from it.
//
//go:wasmexport reserve
func reserve(length uint32) unsafe.Pointer {
	request = make([]byte, length)
	return unsafe.Pointer(unsafe.SliceData(request))
}

//go:wasmexport handle
func handle(sandbox int32) (idle float64) {
	bytes := request
	request = nil
	return float64(host.Handle(int(sandbox), bytes))
}

func main() { select {} }
