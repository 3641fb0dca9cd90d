package engine_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"sync"

	"github.com/kvplay/kvplay/engine/transcript"
)

// Random programs are made by cutting up the transcripts, so they need no Redis
// and cover each family from the day that it has one.

const simulatedConns = 3

// event is a command on a connection, a disconnect (no args), or a jump of the clock.
type event struct {
	conn    int
	args    []string
	advance int64
}

var corpus = sync.OnceValue(func() (files [][][]string) {
	for _, file := range transcriptFiles() {
		text, _ := os.ReadFile(file)
		var commands [][]string
		for _, step := range transcript.Read(string(text)) {
			if step.Kind == transcript.Command && step.Err == nil {
				commands = append(commands, step.Args)
			}
		}
		if len(commands) > 0 {
			files = append(files, commands)
		}
	}
	return files
})

var boundaries = []string{"", "0", "1", "-1", "2", "100", "1.5", "inf", "*", "9223372036854775807", "-9223372036854775808", "4294967296"}

func randomProgram(seed uint64) (program []event) {
	random := rand.New(rand.NewPCG(seed, 0))
	var commands [][]string
	for range 3 {
		file := pick(random, corpus())
		start := random.IntN(len(file)) * random.IntN(2)
		commands = append(commands, file[start:min(start+40, len(file))]...)
	}
	for _, args := range commands {
		e := event{conn: random.IntN(simulatedConns) * random.IntN(2), args: args}
		switch n := random.IntN(100); {
		case n < 2:
			program = append(program, event{conn: e.conn})
		case n < 8:
			program = append(program, event{advance: 1 + random.Int64N(pick(random, []int64{50, 2000, 200_000}))})
		case n < 12:
			program = append(program, event{conn: e.conn, args: pick(random, [][]string{{"RANDOMKEY"}, {"SCAN", "0", "COUNT", "2"}, {"KEYS", "*"}})})
		case n < 30 && len(args) > 1:
			e.args = slices.Clone(args)
			e.args[1+random.IntN(len(args)-1)] = pick(random, pick(random, [][]string{boundaries, pick(random, commands)}))
		}
		program = append(program, e)
	}
	return program
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
