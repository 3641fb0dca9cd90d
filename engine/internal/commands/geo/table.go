// Package geo has the commands for places, which are members of a sorted set scored by position.
package geo

import "github.com/kvplay/kvplay/engine/internal/call"

// Family is the table of this package.
var Family = call.Family{Name: "geo", Group: "geo", Commands: commands}

var commands = []call.Command{
	{
		Name: "geoadd", Run: geoadd, Arity: -5, Flags: call.Write | call.DenyOOM, ACL: "geo", Since: "3.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Update}},
		Syntax:     "key [NX|XX] [CH] <longitude:float latitude:float member>...",
		Summary:    "Stores named places by longitude and latitude, in a sorted set.",
		Complexity: "O(log N) for each place", Example: "GEOADD cities 69.24 41.3 Tashkent 66.96 39.65 Samarkand",
	},
	{
		Name: "geopos", Run: geopos, Arity: -2, Flags: call.ReadOnly, ACL: "geo", Since: "3.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key [member]...",
		Summary:    "Reads the longitude and latitude of places, to within about half a metre.",
		Complexity: "O(1) for each place", Example: "GEOPOS cities Tashkent",
	},
	{
		Name: "geohash", Run: geohash, Arity: -2, Flags: call.ReadOnly, ACL: "geo", Since: "3.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key [member]...",
		Summary:    "Spells the positions of places as standard geohashes.",
		Complexity: "O(1) for each place", Example: "GEOHASH cities Tashkent",
	},
	{
		Name: "geodist", Run: geodist, Arity: -4, Flags: call.ReadOnly, ACL: "geo", Since: "3.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key member1 member2 [M|KM|FT|MI]",
		Summary:    "Measures the distance between two places, taking the Earth as a sphere.",
		Complexity: "O(1)", Example: "GEODIST cities Tashkent Samarkand KM",
	},
	{
		Name: "geosearch", Run: geosearch, Arity: -7, Flags: call.ReadOnly, ACL: "geo", Since: "6.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key <FROMMEMBER member|FROMLONLAT longitude:float latitude:float> <BYRADIUS radius:float <M|KM|FT|MI>|BYBOX width:float height:float <M|KM|FT|MI>> [ASC|DESC] [COUNT count:int [ANY]] [WITHCOORD] [WITHDIST] [WITHHASH]",
		Summary:    "Finds the places inside a circle or a box.",
		Complexity: "O(N + log M) for N places near the area and M in all", Example: "GEOSEARCH cities FROMLONLAT 68 40 BYRADIUS 200 KM ASC",
	},
	{
		Name: "geosearchstore", Run: geosearchstore, Arity: -8, Flags: call.Write | call.DenyOOM, ACL: "geo", Since: "6.2.0",
		Keys:       call.Keys{{At: 1, Use: call.OW | call.Update}, {At: 2, Use: call.RO | call.Access}},
		Syntax:     "destination:key source:key <FROMMEMBER member|FROMLONLAT longitude:float latitude:float> <BYRADIUS radius:float <M|KM|FT|MI>|BYBOX width:float height:float <M|KM|FT|MI>> [ASC|DESC] [COUNT count:int [ANY]] [STOREDIST]",
		Summary:    "Saves the places inside a circle or a box as a new sorted set.",
		Complexity: "O(N + log M) for N places near the area and M in all", Example: "GEOSEARCHSTORE near cities FROMMEMBER Tashkent BYRADIUS 300 KM",
	},
	{
		Name: "georadius", Run: georadius, Arity: -6, Flags: call.Write | call.DenyOOM | call.MovableKeys, ACL: "geo", Since: "3.2.0",
		Keys:   call.Keys{{At: 1, Use: call.RO | call.Access}, {At: 6, Keyword: "STORE", Use: call.OW | call.Update}, {At: 6, Keyword: "STOREDIST", Use: call.OW | call.Update}},
		Syntax: "key longitude:float latitude:float radius:float <M|KM|FT|MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count:int [ANY]] [ASC|DESC] [STORE key|STOREDIST key]", ReplacedBy: "GEOSEARCH",
		Summary:    "Finds or saves the places within a distance of a point.",
		Complexity: "O(N + log M) for N places near the area and M in all", Example: "GEORADIUS cities 68 40 200 KM",
	},
	{
		Name: "georadius_ro", Run: georadius, Arity: -6, Flags: call.ReadOnly, ACL: "geo", Since: "3.2.10",
		Keys:   call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax: "key longitude:float latitude:float radius:float <M|KM|FT|MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count:int [ANY]] [ASC|DESC]", ReplacedBy: "GEOSEARCH",
		Summary:    "Finds the places within a distance of a point, and never writes.",
		Complexity: "O(N + log M) for N places near the area and M in all", Example: "GEORADIUS_RO cities 68 40 200 KM",
	},
	{
		Name: "georadiusbymember", Run: georadiusbymember, Arity: -5, Flags: call.Write | call.DenyOOM | call.MovableKeys, ACL: "geo", Since: "3.2.0",
		Keys:   call.Keys{{At: 1, Use: call.RO | call.Access}, {At: 5, Keyword: "STORE", Use: call.OW | call.Update}, {At: 5, Keyword: "STOREDIST", Use: call.OW | call.Update}},
		Syntax: "key member radius:float <M|KM|FT|MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count:int [ANY]] [ASC|DESC] [STORE key|STOREDIST key]", ReplacedBy: "GEOSEARCH",
		Summary:    "Finds or saves the places within a distance of a stored one.",
		Complexity: "O(N + log M) for N places near the area and M in all", Example: "GEORADIUSBYMEMBER cities Tashkent 300 KM",
	},
	{
		Name: "georadiusbymember_ro", Run: georadiusbymember, Arity: -5, Flags: call.ReadOnly, ACL: "geo", Since: "3.2.10",
		Keys:   call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax: "key member radius:float <M|KM|FT|MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count:int [ANY]] [ASC|DESC]", ReplacedBy: "GEOSEARCH",
		Summary:    "Finds the places within a distance of a stored one, and never writes.",
		Complexity: "O(N + log M) for N places near the area and M in all", Example: "GEORADIUSBYMEMBER_RO cities Tashkent 300 KM",
	},
}
