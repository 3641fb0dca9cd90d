package load

// A file of commands has one on each line, as redis-cli takes them, or has them
// in the protocol, as redis-cli --pipe and an append-only file do. It may mix the two.

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/transcript"
)

func (b *Batch) readCommands(text string) error {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	before := len(b.lines)
	for line := 1; text != "" && !b.isFull(); {
		first, rest, _ := strings.Cut(text, "\n")
		var args []string
		var err error
		switch first = chars.Trim(first); chars.At(first, 0) {
		case '#':
		case '*':
			if args, rest = cutRequest(text); args == nil {
				return b.problemAt(line, cutShort)
			}
		default:
			if strings.IndexByte(first, 0) >= 0 {
				return b.problemAt(line, encoding)
			}
			if args, err = transcript.Split(first); err != nil {
				return b.problemAt(line, openQuote)
			}
			if len(args) > 0 && (strings.HasSuffix(args[0], ">") || strings.HasPrefix(args[0], ":")) {
				return b.problemAt(line, prompted)
			}
		}
		if len(args) > 0 {
			b.add(line, args...)
		}
		line, text = line+strings.Count(text[:len(text)-len(rest)], "\n"), rest
	}
	if count := len(b.lines) - before; count > 0 {
		b.say("load.commands", "", num.Format(count))
	}
	return nil
}

// cutRequest reads one command in the protocol, and returns none if it is damaged.
func cutRequest(text string) (args []string, rest string) {
	count, rest := cutLength(text, "*")
	for range count {
		var size int
		if size, rest = cutLength(rest, "$"); size < 0 {
			return nil, ""
		}
		after, ok := strings.CutPrefix(strings.TrimPrefix(rest[size:], "\r"), "\n")
		if !ok && after != "" {
			return nil, ""
		}
		args, rest = append(args, rest[:size]), after
	}
	return args, rest
}

// cutLength returns -1 unless the first line is a marker and a number, and at least that many bytes follow.
func cutLength(text, marker string) (n int, rest string) {
	line, rest, _ := strings.Cut(text, "\n")
	digits, marked := strings.CutPrefix(strings.TrimSuffix(line, "\r"), marker)
	if n, ok := num.Int(digits); marked && ok && n >= 0 && n <= int64(len(rest)) {
		return int(n), rest
	}
	return -1, ""
}
