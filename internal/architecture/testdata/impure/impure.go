package impure

import (
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"os"
	"time"
)

type set map[string]bool

func faults(s set) {
	go faults(s)  // goroutine
	for range s { // map order
	}
	_ = maps.Keys(s)   // map order
	_ = os.Getenv("A") // I/O
	fmt.Println()      // I/O
	_ = time.Now       // wall clock
	_ = rand.IntN(2)   // global randomness
}

func allowed(s set, steps iter.Seq[int], then time.Time) {
	_ = s["a"]
	_, _ = iter.Pull(steps)
	_ = fmt.Sprint(then.After(then))
	_ = rand.New(rand.NewPCG(1, 2)).IntN(2)
}
