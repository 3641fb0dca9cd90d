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

// An Action runs a command on the arguments that follow its flags. The context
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
	case "-version", "--version":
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
	switch err := c.parse(flags, args); {
	case errors.Is(err, flag.ErrHelp):
		c.printHelp(std.Out, flags)
		return exitOK
	case err != nil:
		fmt.Fprintf(std.Err, "kvplay %s: %v; see \"kvplay %[1]s -h\"\n", c.Name, err)
		return exitUsage
	}
	if err := action(ctx, flags.Args(), std); err != nil {
		fmt.Fprintf(std.Err, "kvplay %s: %v\n", c.Name, err)
		return exitFailed
	}
	return exitOK
}

func (c Command) parse(flags *flag.FlagSet, args []string) error {
	switch err := flags.Parse(args); {
	case err != nil:
		return err
	case c.Args == "" && flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case c.Args != "" && flags.NArg() == 0:
		return fmt.Errorf("missing %s", c.Args)
	}
	return nil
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
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot listen on %s (%w); choose another address with -addr", addr, failure.Err)
	}
	return listener, err
}
