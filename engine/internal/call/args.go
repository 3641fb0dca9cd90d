package call

import (
	"math"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// Errors that many families give.
const (
	ErrSyntax      = resp.Fault("ERR syntax error")
	ErrNotInt      = resp.Fault("ERR value is not an integer or out of range")
	ErrNotFloat    = resp.Fault("ERR value is not a valid float")
	ErrNotPositive = resp.Fault("ERR value is out of range, must be positive")
	ErrOverflow    = resp.Fault("ERR increment or decrement would overflow")
	ErrNoSuchKey   = resp.Fault("ERR no such key")
	ErrDBRange     = resp.Fault("ERR DB index is out of range")
	ErrNoReplicas  = resp.Fault("NOREPLICAS Not enough good replicas to write.")
	ErrMaxMemory   = resp.Fault("OOM command not allowed when used memory > 'maxmemory'.")
)

// ErrArity is the error for the wrong number of arguments.
func ErrArity(command string) error {
	return resp.Fault("ERR wrong number of arguments for '" + command + "' command")
}

// ErrSubcommandSyntax is the error of a subcommand that can't make sense of its arguments.
func (c *Call) ErrSubcommandSyntax() error {
	return resp.Fault("ERR unknown subcommand or wrong number of arguments for '" +
		Excerpt(c.Args[1], maxExcerpt) + "'. Try " + Upper(c.Args[0]) + " HELP.")
}

// Unavailable is the answer of a command that a sandbox can't carry out.
func Unavailable(what string) resp.Reply {
	return resp.Fail("ERR " + what + " is not available in kvplay")
}

// Excerpt is chars.CString, cut to at most n bytes.
func Excerpt(s string, n int) string { return chars.CString(s[:min(len(s), n)]) }

// Is reports whether an argument is that option, in any case.
func Is(arg, option string) bool { return chars.EqualFold(Excerpt(arg, len(option)+1), option) }

// Upper returns an argument as an upper-case option, to switch on.
func Upper(arg string) string { return chars.Upper(Excerpt(arg, maxExcerpt)) }

// Int reads an integer argument.
func Int(arg string) (int64, error) {
	n, ok := num.Int(arg)
	if !ok {
		return 0, ErrNotInt
	}
	return n, nil
}

// IntBetween reads an integer argument with Redis's standard range error.
func IntBetween(arg string, low, high int64) (int64, error) {
	n, err := Int(arg)
	if err == nil && (n < low || n > high) {
		return 0, resp.Fault("ERR value is out of range, value must between " + num.Format(low) + " and " + num.Format(high))
	}
	return n, err
}

// IntWithin reads an integer argument, with one error for both a bad spelling and a value out of range.
func IntWithin(arg string, low, high int64, fault resp.Fault) (int64, error) {
	n, ok := num.Int(arg)
	if !ok || n < low || n > high {
		return 0, fault
	}
	return n, nil
}

// IntAtLeast is IntWithin with no upper bound.
func IntAtLeast(arg string, low int64, fault resp.Fault) (int64, error) {
	return IntWithin(arg, low, math.MaxInt64, fault)
}

// CutCounted reads a count from 1 to most, and then that many items of width arguments each.
func CutCounted(args []string, width int, most int64, badCount, tooFew resp.Fault) (items, rest []string, err error) {
	n, err := IntWithin(args[0], 1, most, badCount)
	switch args = args[1:]; {
	case err != nil:
		return nil, nil, err
	case n > int64(len(args)/width):
		return nil, nil, tooFew
	}
	return args[:int(n)*width], args[int(n)*width:], nil
}

// IsFlushMode reports whether options are nothing, SYNC or ASYNC.
func IsFlushMode(options []string) bool {
	return len(options) == 0 || len(options) == 1 && (Is(options[0], "SYNC") || Is(options[0], "ASYNC"))
}

// Int32 reads an integer argument that Redis keeps in a C int.
func Int32(arg string) (int64, error) { return IntBetween(arg, math.MinInt32, math.MaxInt32) }

// Signed reads an integer argument whose sign is a direction, so that it must be safe to negate.
func Signed(arg string) (int64, error) { return IntBetween(arg, -math.MaxInt64, math.MaxInt64) }

// Float reads a double argument.
func Float(arg string) (float64, error) {
	f, ok := num.Float(arg)
	if !ok {
		return 0, ErrNotFloat
	}
	return f, nil
}

// Clone copies arguments that must outlive their call.
func Clone(args []string) []string {
	clone := make([]string, len(args))
	for i, arg := range args {
		clone[i] = strings.Clone(arg)
	}
	return clone
}
