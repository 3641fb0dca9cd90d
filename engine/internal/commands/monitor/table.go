// Package monitor is MONITOR: a line for each command that the server runs.
package monitor

import "github.com/kvplay/kvplay/engine/internal/call"

// Family is the table of this package.
var Family = call.Family{Name: "monitor", Group: "server", Commands: commands, NewState: newFeed}

var commands = []call.Command{
	{
		Name: "monitor", Run: monitor, Arity: 1, Flags: call.Admin | call.NoScript | call.Loading | call.Stale, Since: "1.0.0",
		Summary:    "Shows every command that any connection runs from now on.",
		Complexity: "O(1)", Example: "MONITOR",
	},
}
