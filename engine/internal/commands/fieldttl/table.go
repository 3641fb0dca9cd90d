// Package fieldttl holds the commands that give a hash's fields lifetimes of their own.
package fieldttl

import "github.com/kvplay/kvplay/engine/internal/call"

// Family is the table of this package.
var Family = call.Family{Name: "fieldttl", Group: "hash", Commands: commands}

var commands = []call.Command{
	{
		Name: "hexpire", Run: hexpire, Arity: -6, Flags: call.Write | call.Grows | call.Fast, ACL: "hash", Since: "7.4.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Update}},
		Syntax:     "key seconds:int [NX|XX|GT|LT] FIELDS numfields:int field...",
		Summary:    "Makes fields of a hash expire after some seconds.",
		Complexity: "O(log N) for each field", Example: "HEXPIRE user:1 60 FIELDS 1 otp",
	},
	{
		Name: "hpexpire", Run: hpexpire, Arity: -6, Flags: call.Write | call.Grows | call.Fast, ACL: "hash", Since: "7.4.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Update}},
		Syntax:     "key milliseconds:int [NX|XX|GT|LT] FIELDS numfields:int field...",
		Summary:    "Makes fields of a hash expire after some milliseconds.",
		Complexity: "O(log N) for each field", Example: "HPEXPIRE user:1 1500 FIELDS 1 otp",
	},
	{
		Name: "hexpireat", Run: hexpireat, Arity: -6, Flags: call.Write | call.Grows | call.Fast, ACL: "hash", Since: "7.4.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Update}},
		Syntax:     "key unix-time-seconds:time [NX|XX|GT|LT] FIELDS numfields:int field...",
		Summary:    "Makes fields of a hash expire at a Unix time in seconds.",
		Complexity: "O(log N) for each field", Example: "HEXPIREAT user:1 4102444800 FIELDS 1 otp",
	},
	{
		Name: "hpexpireat", Run: hpexpireat, Arity: -6, Flags: call.Write | call.Grows | call.Fast, ACL: "hash", Since: "7.4.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Update}},
		Syntax:     "key unix-time-milliseconds:time [NX|XX|GT|LT] FIELDS numfields:int field...",
		Summary:    "Makes fields of a hash expire at a Unix time in milliseconds.",
		Complexity: "O(log N) for each field", Example: "HPEXPIREAT user:1 4102444800000 FIELDS 1 otp",
	},
	{
		Name: "hpersist", Run: hpersist, Arity: -5, Flags: call.Write | call.Fast, ACL: "hash", Since: "7.4.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Update}},
		Syntax:     "key FIELDS numfields:int field...",
		Summary:    "Takes the TTL off fields, so that they stay.",
		Complexity: "O(log N) for each field", Example: "HPERSIST user:1 FIELDS 1 otp",
	},
	{
		Name: "httl", Run: httl, Arity: -5, Flags: call.ReadOnly | call.Fast, ACL: "hash", Since: "7.4.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Tips:       "nondeterministic_output",
		Syntax:     "key FIELDS numfields:int field...",
		Summary:    "Tells the seconds that fields have left: -1 for no TTL, -2 for no field.",
		Complexity: "O(1) for each field", Example: "HTTL user:1 FIELDS 2 otp name",
	},
	{
		Name: "hpttl", Run: hpttl, Arity: -5, Flags: call.ReadOnly | call.Fast, ACL: "hash", Since: "7.4.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Tips:       "nondeterministic_output",
		Syntax:     "key FIELDS numfields:int field...",
		Summary:    "Tells the milliseconds that fields have left: -1 for no TTL, -2 for no field.",
		Complexity: "O(1) for each field", Example: "HPTTL user:1 FIELDS 2 otp name",
	},
	{
		Name: "hexpiretime", Run: hexpiretime, Arity: -5, Flags: call.ReadOnly | call.Fast, ACL: "hash", Since: "7.4.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key FIELDS numfields:int field...",
		Summary:    "Tells when fields expire, in Unix seconds.",
		Complexity: "O(1) for each field", Example: "HEXPIRETIME user:1 FIELDS 1 otp",
	},
	{
		Name: "hpexpiretime", Run: hpexpiretime, Arity: -5, Flags: call.ReadOnly | call.Fast, ACL: "hash", Since: "7.4.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key FIELDS numfields:int field...",
		Summary:    "Tells when fields expire, in Unix milliseconds.",
		Complexity: "O(1) for each field", Example: "HPEXPIRETIME user:1 FIELDS 1 otp",
	},
	{
		Name: "hgetdel", Run: hgetdel, Arity: -5, Flags: call.Write | call.Fast, ACL: "hash", Since: "8.0.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Access | call.Delete}},
		Syntax:     "key FIELDS numfields:int field...",
		Summary:    "Reads fields and removes them in one step.",
		Complexity: "O(1) for each field", Example: "HGETDEL user:1 FIELDS 1 otp",
	},
	{
		Name: "hgetex", Run: hgetex, Arity: -5, Flags: call.Write | call.Grows | call.Fast, ACL: "hash", Since: "8.0.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Access | call.Update}},
		Syntax:     "key [EX seconds:int|PX milliseconds:int|EXAT unix-time-seconds:time|PXAT unix-time-milliseconds:time|PERSIST] FIELDS numfields:int field...",
		Summary:    "Reads fields, and can set or drop their TTLs in the same step.",
		Complexity: "O(log N) for each field", Example: "HGETEX user:1 EX 60 FIELDS 1 otp",
	},
	{
		Name: "hsetex", Run: hsetex, Arity: -6, Flags: call.Write | call.DenyOOM | call.Fast, ACL: "hash", Since: "8.0.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Update}},
		Syntax:     "key [FNX|FXX] [EX seconds:int|PX milliseconds:int|EXAT unix-time-seconds:time|PXAT unix-time-milliseconds:time|KEEPTTL] FIELDS numfields:int <field value>...",
		Summary:    "Sets fields together with a TTL, optionally only if all are new or all exist.",
		Complexity: "O(log N) for each field", Example: "HSETEX user:1 EX 60 FIELDS 1 otp 7391",
	},
}
