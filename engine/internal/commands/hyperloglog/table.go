// Package hyperloglog holds the commands that count distinct elements approximately, in a string of at most 12 KB.
package hyperloglog

import "github.com/kvplay/kvplay/engine/internal/call"

// Family is the table of this package.
var Family = call.Family{Name: "hyperloglog", Group: "hyperloglog", Commands: commands}

var commands = []call.Command{
	{
		Name: "pfadd", Run: pfadd, Arity: -2, Flags: call.Write | call.DenyOOM | call.Fast, ACL: "hyperloglog", Since: "2.8.9",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Insert}},
		Syntax:     "key [element]...",
		Summary:    "Counts elements in a HyperLogLog, and tells whether its registers changed.",
		Complexity: "O(1) for each element", Example: "PFADD visitors ann bob ann",
	},
	{
		Name: "pfcount", Run: pfcount, Arity: -2, Flags: call.ReadOnly | call.MayWrite, ACL: "hyperloglog", Since: "2.8.9",
		Keys:       call.Keys{{At: 1, Last: -1, Use: call.RW | call.Access}},
		Syntax:     "key...",
		Summary:    "Estimates the distinct elements in one HyperLogLog or the union of several, usually within 1%.",
		Complexity: "O(1) for each key", Example: "PFCOUNT visitors",
	},
	{
		Name: "pfmerge", Run: pfmerge, Arity: -2, Flags: call.Write | call.DenyOOM, ACL: "hyperloglog", Since: "2.8.9",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Access | call.Insert}, {At: 2, Last: -1, Use: call.RO | call.Access}},
		Syntax:     "destkey:key [sourcekey:key]...",
		Summary:    "Adds all that other HyperLogLogs have counted to one.",
		Complexity: "O(1) for each key", Example: "PFMERGE visitors:week visitors:mon visitors:tue",
	},
	{
		Name: "pfdebug", Run: pfdebug, Arity: 3, Flags: call.Write | call.DenyOOM | call.Admin, ACL: "hyperloglog", Since: "2.8.9",
		Keys:       call.Keys{{At: 2, Use: call.RW | call.Access}},
		Syntax:     "subcommand key",
		Summary:    "Looks inside a HyperLogLog, with ENCODING, DECODE, GETREG or TODENSE.",
		Complexity: "O(1)", Example: "PFDEBUG DECODE visitors",
	},
	{
		Name: "pfselftest", Run: pfselftest, Arity: 1, Flags: call.Admin, ACL: "hyperloglog", Since: "2.8.9",
		Summary:    "Checks that the HyperLogLog estimates are sound.",
		Complexity: "O(1)", Example: "PFSELFTEST",
	},
}
