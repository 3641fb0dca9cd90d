package transcript

// Lines that call redis-cli from a shell.

import (
	"errors"
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/resp"
)

func isRedisCLI(line string) bool {
	rest, ok := strings.CutPrefix(line, "redis-cli")
	return ok && (rest == "" || strings.IndexByte(chars.Spaces, rest[0]) >= 0)
}

// fromShell turns a call of redis-cli into the command that it would send.
// A call that only opens a prompt is no step.
func fromShell(step Step) (Step, bool) {
	if step.Err != nil {
		return step, true
	}
	args, scan := step.Args[1:], []string{"SCAN", "0"}
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		option := args[0]
		args = args[1:]
		switch {
		case option == "--scan":
			step.Kind = Scan
		case option == "--raw" || option == "--no-raw" || option == "-c" || option == "-2" || option == "--tls":
		case len(args) == 0:
			return refuse(step, option), true
		case option == "--pattern":
			scan, args = append(scan, "MATCH", args[0]), args[1:]
		case option == "--count":
			scan, args = append(scan, "COUNT", args[0]), args[1:]
		case option == "-h" || option == "-p" || option == "-a" || option == "--user" || option == "--pass" ||
			option == "-n" && args[0] == "0":
			args = args[1:]
		default:
			return refuse(step, option), true
		}
	}
	switch {
	case slices.Contains(args, "|"):
		return refuse(step, "|"), true
	case step.Kind == Scan:
		step.Args = scan
	case len(args) == 0:
		return step, false
	default:
		step.Args = args
	}
	return step, true
}

func refuse(step Step, word string) Step {
	step.Kind, step.Args = Command, nil
	step.Err = errors.New("kvplay can't run a redis-cli line with " + word + ": type the command itself")
	return step
}

// ScanAll carries out a Scan step: it repeats the first SCAN to cursor 0, and returns the keys as a sequence.
func ScanAll(first []string, ask func(args ...string) resp.Reply) resp.Reply {
	args := append([]string(nil), first...)
	var keys []resp.Reply
	for {
		answer := ask(args...)
		page := answer.Elems()
		if len(page) != 2 {
			return resp.Sequence(append(keys, answer)...)
		}
		keys = append(keys, page[1].Elems()...)
		if args[1] = page[0].Text(); args[1] == "0" {
			return resp.Sequence(keys...)
		}
	}
}
