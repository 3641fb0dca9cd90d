// Package cli holds the subcommands of the kvplay binary, one in each file.
// A command declares its flags and returns an error; Main turns that into
// help text, one line on standard error and an exit status.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
)

// Streams are where a command writes: results to Out, logs and errors to Err.
type Streams struct {
	Out, Err io.Writer
}

// An Action runs a command on the arguments that are not flags. The context
// ends when the process is asked to stop.
type Action func(ctx context.Context, args []string, std Streams) error

// A Command is one subcommand.
type Command struct {
	Name    string
	Args    string // its operands in the usage line, such as "FILE..."; empty if it takes none
	Summary string
	Setup   func(flags *flag.FlagSet) Action // declares the flags
}

const (
	exitOK = iota
	exitFailed
	exitUsage
)

// Main runs the command that args name and returns the exit status.
func Main(ctx context.Context, commands []Command, args []string, std Streams) int {
	if len(args) == 0 {
		printOverview(std.Err, commands)
		return exitUsage
	}
	name, args := args[0], args[1:]
	switch name {
	case "help", "-h", "-help", "--help":
		if len(args) == 0 {
			printOverview(std.Out, commands)
			return exitOK
		}
		name, args = args[0], []string{"-h"}
	case "-v", "-version", "--version":
		name = Version.Name
	}
	i := slices.IndexFunc(commands, func(c Command) bool { return c.Name == name })
	if i < 0 {
		fmt.Fprintf(std.Err, "kvplay: unknown command %q; \"kvplay -h\" lists the commands\n", name)
		return exitUsage
	}
	return commands[i].run(ctx, args, std)
}

func (c Command) run(ctx context.Context, args []string, std Streams) int {
	flags := flag.NewFlagSet(c.Name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	action := c.Setup(flags)
	operands, err := c.parse(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		c.printHelp(std.Out, flags)
		return exitOK
	case err != nil:
		fmt.Fprintf(std.Err, "kvplay %s: %v; see \"kvplay %[1]s -h\"\n", c.Name, err)
		return exitUsage
	}
	if err := action(ctx, operands, std); err != nil {
		fmt.Fprintf(std.Err, "kvplay %s: %v\n", c.Name, err)
		return exitFailed
	}
	return exitOK
}

// parse takes flags from before, between and after the operands, up to a "--".
func (c Command) parse(flags *flag.FlagSet, args []string) (operands []string, err error) {
	var last []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, last = args[:i], args[i+1:]
	}
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		operands = append(operands, flags.Arg(0))
	}
	switch operands = append(operands, last...); {
	case err != nil:
		return nil, err
	case slices.Contains(args, "") || slices.Contains(last, ""):
		// It is usually a shell variable that was never set.
		return nil, errors.New("an argument is empty")
	case c.Args == "" && len(operands) > 0:
		return nil, fmt.Errorf("unexpected argument %q", operands[0])
	case c.Args != "" && len(operands) == 0:
		return nil, fmt.Errorf("missing %s", c.Args)
	}
	return operands, nil
}

func (c Command) printHelp(w io.Writer, flags *flag.FlagSet) {
	var defaults strings.Builder
	flags.SetOutput(&defaults)
	flags.PrintDefaults()
	usage, details := "kvplay "+c.Name, ""
	if defaults.Len() > 0 {
		usage, details = usage+" [flags]", "\nFlags:\n"+defaults.String()
	}
	fmt.Fprintf(w, "Usage: %s\n\n%s.\n%s", strings.TrimSpace(usage+" "+c.Args), c.Summary, details)
}

func printOverview(w io.Writer, commands []Command) {
	fmt.Fprint(w, "kvplay is a private Redis in a browser tab.\n\nUsage: kvplay COMMAND [flags] [arguments]\n\nCommands:\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %-9s%s\n", c.Name, c.Summary)
	}
	fmt.Fprint(w, "\nStart with \"kvplay serve\". \"kvplay COMMAND -h\" describes a command and its flags.\n")
}

// listen opens the TCP address of an -addr flag.
func listen(ctx context.Context, addr string) (net.Listener, error) {
	// Go would take an empty address for any port of every interface.
	if _, _, err := net.SplitHostPort(addr); err != nil {
		return nil, fmt.Errorf("-addr needs a host and a port, such as 127.0.0.1:8080, and not %q", addr)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot listen on %s (%w); choose another address with -addr", addr, failure.Err)
	}
	return listener, err
}
