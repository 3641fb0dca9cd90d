// Package transaction holds MULTI, EXEC and WATCH. The engine does the queueing in between.
package transaction

import "github.com/kvplay/kvplay/engine/internal/call"

// Family is the table of this package.
var Family = call.Family{Name: "transaction", Group: "transactions", Commands: commands, NewState: newWatches}

var commands = []call.Command{
	{
		Name: "multi", Run: multi, Arity: 1, Flags: call.NoScript | call.Loading | call.Stale | call.Fast | call.AllowBusy | call.NotQueued, ACL: "transaction", Since: "1.2.0",
		Summary:    "Starts a transaction: commands are queued until EXEC.",
		Complexity: "O(1)", Example: "MULTI",
	},
	{
		Name: "exec", Run: exec, Arity: 1, Flags: call.NoScript | call.Loading | call.Stale | call.SkipSlowlog | call.NotQueued | call.RunsQueue, ACL: "transaction", Since: "1.2.0",
		Summary:    "Runs the queued commands with nothing in between, unless a watched key has changed.",
		Complexity: "That of the queued commands", Example: "EXEC",
	},
	{
		Name: "discard", Run: discard, Arity: 1, Flags: call.NoScript | call.Loading | call.Stale | call.Fast | call.AllowBusy | call.NotQueued, ACL: "transaction", Since: "2.0.0",
		Summary:    "Drops the queued commands and ends the transaction.",
		Complexity: "O(N) for N queued commands", Example: "DISCARD",
	},
	{
		Name: "watch", Run: watch, Arity: -2, Flags: call.NoScript | call.Loading | call.Stale | call.Fast | call.AllowBusy | call.NotQueued, ACL: "transaction", Since: "2.2.0",
		Keys:       call.Keys{{At: 1, Last: -1, Use: call.RO}},
		Syntax:     "key...",
		Summary:    "Makes the next EXEC give up if any of these keys changes first.",
		Complexity: "O(1) for each key", Example: "WATCH balance:7",
	},
	{
		Name: "unwatch", Run: unwatch, Arity: 1, Flags: call.NoScript | call.Loading | call.Stale | call.Fast | call.AllowBusy, ACL: "transaction", Since: "2.2.0",
		Summary:    "Stops watching all keys.",
		Complexity: "O(N) for N watched keys", Example: "UNWATCH",
	},
}
