package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/kvplay/kvplay/internal/export"
	"github.com/kvplay/kvplay/web"
)

// Export is "kvplay export".
var Export = Command{
	Name:    "export",
	Args:    "DIR",
	Summary: "Write the sandbox, the widget and the course as files for any static host",
	Setup: func(*flag.FlagSet) Action {
		return func(_ context.Context, dirs []string, std Streams) error {
			if len(dirs) > 1 {
				return errors.New("name one folder")
			}
			if _, err := web.Manifest(); err != nil {
				return err
			}
			written, err := export.Write(web.Files(), dirs[0])
			if err == nil {
				fmt.Fprintf(std.Out, "%s is up to date; files written: %d\n", dirs[0], written)
			}
			return err
		}
	},
}
