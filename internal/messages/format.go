package messages

import (
	"regexp"
	"strconv"
)

var numbered = regexp.MustCompile(`\{(\d+)(?:\|([^{}|]*)\|([^{}|]*))?\}`)

// Format returns a message in English with its numbered arguments filled in, for the command line.
func Format(key string, args ...string) string {
	return numbered.ReplaceAllStringFunc(English(key), func(whole string) string {
		match := numbered.FindStringSubmatch(whole)
		switch i, _ := strconv.Atoi(match[1]); {
		case i >= len(args):
			return whole
		case match[2]+match[3] == "":
			return args[i]
		case args[i] == "1":
			return match[2]
		}
		return match[3]
	})
}
