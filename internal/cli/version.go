package cli

import (
	"context"
	"flag"
	"fmt"
	"runtime"
)

// version is set by the Makefile, through the linker.
var version = "devel"

// Version is "kvplay version".
var Version = Command{
	Name:    "version",
	Summary: "Print the version of this binary",
	Setup: func(*flag.FlagSet) Action {
		return func(_ context.Context, _ []string, std Streams) error {
			_, err := fmt.Fprintf(std.Out, "kvplay %s (Redis 8.8 commands, %s, %s/%s)\n",
				version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		}
	},
}
