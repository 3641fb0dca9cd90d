// Package connection holds the small commands that every client uses.
package connection

import "github.com/kvplay/kvplay/engine/internal/call"

// Family is the table of this package.
var Family = call.Family{Name: "connection", Group: "connection", Commands: commands}

var commands = []call.Command{
	{
		Name: "ping", Run: ping, Arity: -1, Flags: call.Fast | call.WhileSubscribed, ACL: "connection", Since: "1.0.0",
		Tips:       "request_policy:all_shards response_policy:all_succeeded",
		Syntax:     "[message]",
		Summary:    "Replies PONG, or repeats a message.",
		Complexity: "O(1)", Example: "PING",
	},
	{
		Name: "echo", Run: echo, Arity: 2, Flags: call.Loading | call.Stale | call.Fast, ACL: "connection", Since: "1.0.0",
		Syntax:     "message",
		Summary:    "Repeats a message.",
		Complexity: "O(1)", Example: "ECHO hello",
	},
	{
		Name: "select", Run: selectDB, Arity: 2, Flags: call.Loading | call.Stale | call.Fast, ACL: "connection", Since: "1.0.0",
		Syntax:     "index:int",
		Summary:    "Switches this connection to another of the 16 databases.",
		Complexity: "O(1)", Example: "SELECT 1",
	},
	{
		Name: "quit", Run: quit, Arity: -1, Flags: call.NoScript | call.Loading | call.Stale | call.Fast | call.NoAuth | call.AllowBusy | call.WhileSubscribed | call.NotQueued, ACL: "connection", Since: "1.0.0",
		Summary:    "Asks the server to close this connection.",
		Complexity: "O(1)", Example: "QUIT",
	},
	{
		Name: "reset", Run: reset, Arity: 1, Flags: call.NoScript | call.Loading | call.Stale | call.Fast | call.NoAuth | call.AllowBusy | call.WhileSubscribed | call.NotQueued, ACL: "connection", Since: "6.2.0",
		Summary:    "Makes this connection as new: no transaction, subscriptions or login, database 0 and RESP2.",
		Complexity: "O(1)", Example: "RESET",
	},
	{
		Name: "time", Run: timeNow, Arity: 1, Flags: call.Loading | call.Stale | call.Fast, Group: "server", Since: "2.6.0",
		Tips:       "nondeterministic_output",
		Summary:    "Tells the server's clock, as Unix seconds and microseconds.",
		Complexity: "O(1)", Example: "TIME",
	},
}
