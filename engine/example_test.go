package engine_test

import (
	"fmt"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/transcript"
)

func Example() {
	e := engine.New(engine.Options{Seed: 1})
	conn := e.Connect("")
	e.Exec(conn, "SET", "session", "ann", "EX", "60")
	e.Advance(45_000)
	fmt.Println(e.Exec(conn, "TTL", "session")[0].Reply.Int())
	// Output: 15
}

// A blocked command is answered by the event that frees it.
func ExampleEngine_Exec_blocking() {
	e := engine.New(engine.Options{})
	worker, web := e.Connect(""), e.Connect("")
	fmt.Println(len(e.Exec(worker, "BRPOP", "jobs", "0")), "outputs")
	for _, out := range e.Exec(web, "LPUSH", "jobs", "resize") {
		fmt.Printf("for connection %d:\n%s\n", out.Conn, transcript.Style{Protocol: out.Protocol}.Format(out.Reply))
	}
	// Output:
	// 0 outputs
	// for connection 2:
	// (integer) 1
	// for connection 1:
	// 1) "jobs"
	// 2) "resize"
}

// A long script runs a slice at a time.
func ExampleEngine_Resume() {
	e := engine.New(engine.Options{})
	outputs := e.Exec(e.Connect(""), "EVAL", "local n = 0 for i = 1, 1e6 do n = n + 1 end return n", "0")
	for e.Busy() {
		outputs = e.Resume()
	}
	fmt.Println(outputs[0].Reply.Int())
	// Output: 1000000
}

func ExampleRestore() {
	e := engine.New(engine.Options{})
	conn := e.Connect("")
	e.Exec(conn, "INCR", "visits")
	snapshot, err := e.Snapshot()
	if err != nil {
		panic(err)
	}
	again, err := engine.Restore(snapshot, engine.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(again.Exec(conn, "INCR", "visits")[0].Reply.Int())
	// Output: 2
}
