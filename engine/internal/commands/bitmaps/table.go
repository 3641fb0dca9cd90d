// Package bitmaps holds the commands that treat a string as a row of bits, the highest bit of the first byte first.
package bitmaps

import "github.com/kvplay/kvplay/engine/internal/call"

// Family is the table of this package.
var Family = call.Family{Name: "bitmaps", Group: "bitmap", Commands: commands}

var commands = []call.Command{
	{
		Name: "setbit", Run: setbit, Arity: 4, Flags: call.Write | call.DenyOOM | call.Quick, ACL: "bitmap", Since: "2.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Access | call.Update}},
		Syntax:     "key offset:int value:int",
		Summary:    "Sets or clears one bit, and replies with what it was.",
		Complexity: "O(1)", Example: "SETBIT seen:monday 42 1",
	},
	{
		Name: "getbit", Run: getbit, Arity: 3, Flags: call.ReadOnly | call.Fast, ACL: "bitmap", Since: "2.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key offset:int",
		Summary:    "Reads one bit, which is 0 past the end.",
		Complexity: "O(1)", Example: "GETBIT seen:monday 42",
	},
	{
		Name: "bitcount", Run: bitcount, Arity: -2, Flags: call.ReadOnly, ACL: "bitmap", Since: "2.6.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key [start:int end:int [BYTE|BIT]]",
		Summary:    "Counts the bits that are 1.",
		Complexity: "O(N) for N bytes", Example: "BITCOUNT seen:monday",
	},
	{
		Name: "bitop", Run: bitop, Arity: -4, Flags: call.Write | call.DenyOOM, ACL: "bitmap", Since: "2.6.0",
		Keys:       call.Keys{{At: 2, Use: call.OW | call.Update}, {At: 3, Last: -1, Use: call.RO | call.Access}},
		Syntax:     "<AND|OR|XOR|NOT|DIFF|DIFF1|ANDOR|ONE> destkey:key key...",
		Summary:    "Combines strings bit by bit, and stores the result.",
		Complexity: "O(N) for N bytes", Example: "BITOP AND seen:both seen:monday seen:tuesday",
	},
}

// Rare are the rows that are left out of the first download.
var Rare = call.Family{Name: "bitmaps", Group: "bitmap", Commands: rare}

var rare = []call.Command{
	{
		Name: "bitpos", Run: bitpos, Arity: -3, Flags: call.ReadOnly, ACL: "bitmap", Since: "2.8.7",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key bit:int [start:int [end:int [BYTE|BIT]]]",
		Summary:    "Finds the first bit that is 0 or 1.",
		Complexity: "O(N) for N bytes", Example: "BITPOS seen:monday 1",
	},
}
