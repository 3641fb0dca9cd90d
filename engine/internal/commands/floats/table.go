// Package floats holds the counters that compute in 80-bit floats. They stand apart because math/big is a large download.
package floats

import "github.com/kvplay/kvplay/engine/internal/call"

// Family is the table of this package.
var Family = call.Family{Name: "floats", Group: "string", Commands: commands}

var commands = []call.Command{
	{
		Name: "incrbyfloat", Run: incrbyfloat, Arity: 3, Flags: call.Write | call.DenyOOM | call.Fast, ACL: "string", Since: "2.6.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Access | call.Update}},
		Syntax:     "key increment:float",
		Summary:    "Adds a fraction to a number held in a string, starting from 0.",
		Complexity: "O(1)", Example: "INCRBYFLOAT price 0.5",
	},
	{
		Name: "increx", Run: increx, Arity: -2, Flags: call.Write | call.DenyOOM | call.Fast, ACL: "string", Since: "8.8.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Access | call.Update}},
		Syntax:     "key [BYFLOAT float:float|BYINT integer:int] [SATURATE] [LBOUND lowerbound] [UBOUND upperbound] [EX seconds:int|PX milliseconds:int|EXAT unix-time-seconds:time|PXAT unix-time-milliseconds:time|PERSIST] [ENX]",
		Summary:    "Adds to a counter within bounds, and sets its TTL in the same step.",
		Complexity: "O(1)", Example: "INCREX calls:42 UBOUND 100 EX 60 ENX",
	},
	{
		Name: "hincrbyfloat", Run: hincrbyfloat, Arity: 4, Flags: call.Write | call.DenyOOM | call.Fast, ACL: "hash", Group: "hash", Since: "2.6.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Access | call.Update}},
		Syntax:     "key field increment:float",
		Summary:    "Adds a fraction to a number held in a hash field, starting from 0.",
		Complexity: "O(1)", Example: "HINCRBYFLOAT product:7 price 0.5",
	},
}
