// Package info is INFO and LOLWUT. A field is a true count, a stated estimate, or
// what a Redis with no disk and no replicas says. What only a real process could
// know, such as its resident memory, is left out.
package info

import "github.com/kvplay/kvplay/engine/internal/call"

// Family is the table of this package.
var Family = call.Family{Name: "info", Group: "server", Commands: commands}

var commands = []call.Command{
	{
		Name: "info", Run: info, Arity: -1, Flags: call.Loading | call.Stale, ACL: "dangerous", Since: "1.0.0",
		Tips:       "nondeterministic_output request_policy:all_shards response_policy:special",
		Syntax:     "[section]...",
		Summary:    "Reports the server's state and counters, in sections.",
		Complexity: "O(1), or O(N) for N keys with the keysizes section", Example: "INFO keyspace",
	},
	{
		Name: "lolwut", Run: lolwut, Arity: -1, Flags: call.ReadOnly | call.Fast, Since: "5.0.0",
		Syntax:     "[VERSION version:int]",
		Summary:    "Draws a random maze, and says which version of Redis this answers as.",
		Complexity: "O(N) for N tiles", Example: "LOLWUT",
	},
}
