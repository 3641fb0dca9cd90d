package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/kvplay/kvplay/internal/site"
	"github.com/kvplay/kvplay/internal/store/sqlite"
)

// Delete is "kvplay delete".
var Delete = Command{
	Name:    "delete",
	Args:    "LINK...",
	Summary: "Delete shared sessions, given by link or ID; the server may be running",
	Setup: func(flags *flag.FlagSet) Action {
		file := flags.String("db", defaultDatabase, "the server's SQLite `file`")
		return func(ctx context.Context, links []string, std Streams) error {
			// Opening would make a new, empty database under a mistyped name.
			if _, err := os.Stat(*file); err != nil {
				return fmt.Errorf("%w; name the server's database with -db", err)
			}
			sessions, err := sqlite.Open(ctx, *file, 0)
			if err != nil {
				return err
			}
			defer sessions.Close()
			var failures []error
			for _, link := range links {
				if err := sessions.Delete(ctx, site.LinkID(link)); err != nil {
					failures = append(failures, fmt.Errorf("%s: %w", link, err))
					continue
				}
				fmt.Fprintln(std.Out, "deleted", link)
			}
			return errors.Join(failures...)
		}
	},
}
