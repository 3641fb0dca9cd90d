package scripting_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine"
)

// BenchmarkEval is for profiling the scripts that make bench times beside Redis.
func BenchmarkEval(b *testing.B) {
	text, err := os.ReadFile("testdata/bench.lua")
	if err != nil {
		b.Fatal(err)
	}
	for _, script := range strings.Split(string(text), "\n--- ")[1:] {
		title, source, _ := strings.Cut(script, "\n")
		name, size, _ := strings.Cut(title, ": ")
		b.Run(name, func(b *testing.B) {
			e := engine.New(engine.Options{KeepGoroutine: true})
			s := &sandbox{Engine: e, t: b, runner: e.Connect("")}
			args := []string{"EVAL", source, "1", "k", size, ""}
			for i := 0; b.Loop(); i++ {
				args[5] = strconv.Itoa(i % 100)
				if reply := s.do(args...); reply.IsError() {
					b.Fatal(reply.Text())
				}
			}
		})
	}
}
