// Package zsets has the commands for sorted sets: leaderboards, priority queues and ordered indexes.
package zsets

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/zset"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
)

// Family is the table of this package.
var Family = call.Family{Name: "zsets", Group: "sorted-set", Commands: commands, Loaders: keyspace.Loaders{ds.ZSet: zset.Load}}

var commands = []call.Command{
	{
		Name: "zadd", Run: zadd, Arity: -4, Flags: call.Write | call.DenyOOM | call.Fast, ACL: "sortedset", Since: "1.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Update}},
		Syntax:     "key [NX|XX] [GT|LT] [CH] [INCR] <score:float member>...",
		Summary:    "Gives members scores in a sorted set, and counts those that were new.",
		Complexity: "O(log N) for each member", Example: "ZADD board 10 ann 20 bob",
	},
	{
		Name: "zincrby", Run: zincrby, Arity: 4, Flags: call.Write | call.DenyOOM | call.Fast, ACL: "sortedset", Since: "1.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Access | call.Update}},
		Syntax:     "key increment:int member",
		Summary:    "Adds a number to a member's score, which starts at 0.",
		Complexity: "O(log N)", Example: "ZINCRBY board 5 ann",
	},
	{
		Name: "zrem", Run: zrem, Arity: -3, Flags: call.Write | call.Fast, ACL: "sortedset", Since: "1.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Delete}},
		Syntax:     "key member...",
		Summary:    "Takes members out of a sorted set.",
		Complexity: "O(log N) for each member", Example: "ZREM board ann",
	},
	{
		Name: "zcard", Run: zcard, Arity: 2, Flags: call.ReadOnly | call.Fast, ACL: "sortedset", Since: "1.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RO}},
		Syntax:     "key",
		Summary:    "Counts the members of a sorted set.",
		Complexity: "O(1)", Example: "ZCARD board",
	},
	{
		Name: "zscore", Run: zscore, Arity: 3, Flags: call.ReadOnly | call.Fast, ACL: "sortedset", Since: "1.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key member",
		Summary:    "Reads one member's score.",
		Complexity: "O(1)", Example: "ZSCORE board ann",
	},
	{
		Name: "zmscore", Run: zmscore, Arity: -3, Flags: call.ReadOnly | call.Fast, ACL: "sortedset", Since: "6.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key member...",
		Summary:    "Reads the scores of several members.",
		Complexity: "O(1) for each member", Example: "ZMSCORE board ann bob",
	},
	{
		Name: "zrank", Run: zrank, Arity: -3, Flags: call.ReadOnly | call.Fast, ACL: "sortedset", Since: "2.0.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key member [WITHSCORE]",
		Summary:    "Tells a member's place, where the lowest score is 0.",
		Complexity: "O(log N)", Example: "ZRANK board ann",
	},
	{
		Name: "zrevrank", Run: zrevrank, Arity: -3, Flags: call.ReadOnly | call.Fast, ACL: "sortedset", Since: "2.0.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key member [WITHSCORE]",
		Summary:    "Tells a member's place, where the highest score is 0.",
		Complexity: "O(log N)", Example: "ZREVRANK board ann",
	},
	{
		Name: "zscan", Run: zscan, Arity: -3, Flags: call.ReadOnly, ACL: "sortedset", Since: "2.8.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Tips:       "nondeterministic_output",
		Syntax:     "key cursor:int [MATCH pattern:pattern] [COUNT count:int]",
		Summary:    "Lists members and their scores one page at a time.",
		Complexity: "O(1) for each page", Example: "ZSCAN board 0",
	},
	{
		Name: "zpopmin", Run: zpopmin, Arity: -2, Flags: call.Write | call.Fast, ACL: "sortedset", Since: "5.0.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Access | call.Delete}},
		Syntax:     "key [count:int]",
		Summary:    "Takes out the members with the lowest scores.",
		Complexity: "O(log N) for each member", Example: "ZPOPMIN board",
	},
	{
		Name: "zpopmax", Run: zpopmax, Arity: -2, Flags: call.Write | call.Fast, ACL: "sortedset", Since: "5.0.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Access | call.Delete}},
		Syntax:     "key [count:int]",
		Summary:    "Takes out the members with the highest scores.",
		Complexity: "O(log N) for each member", Example: "ZPOPMAX board 3",
	},
	{
		Name: "bzpopmin", Run: bzpopmin, Arity: -3, Flags: call.Write | call.Blocking | call.Fast, ACL: "sortedset", Since: "5.0.0",
		Keys:       call.Keys{{At: 1, Last: -2, Use: call.RW | call.Access | call.Delete}},
		Syntax:     "key... timeout:float",
		Summary:    "Takes the lowest member of the first sorted set that has one, or waits for one.",
		Complexity: "O(log N)", Example: "BZPOPMIN tasks 5",
	},
	{
		Name: "bzpopmax", Run: bzpopmax, Arity: -3, Flags: call.Write | call.Blocking | call.Fast, ACL: "sortedset", Since: "5.0.0",
		Keys:       call.Keys{{At: 1, Last: -2, Use: call.RW | call.Access | call.Delete}},
		Syntax:     "key... timeout:float",
		Summary:    "Takes the highest member of the first sorted set that has one, or waits for one.",
		Complexity: "O(log N)", Example: "BZPOPMAX tasks 5",
	},
	{
		Name: "zrange", Run: zrange, Arity: -4, Flags: call.ReadOnly, ACL: "sortedset", Since: "1.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key start stop [BYSCORE|BYLEX] [REV] [LIMIT offset:int count:int] [WITHSCORES]",
		Summary:    "Lists the members between two places, two scores or two strings, in either direction.",
		Complexity: "O(log N + M) for N members and M listed", Example: "ZRANGE board 0 9 REV WITHSCORES",
	},
	{
		Name: "zrevrange", Run: zrevrange, Arity: -4, Flags: call.ReadOnly, ACL: "sortedset", Since: "1.2.0",
		Keys:   call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax: "key start:int stop:int [WITHSCORES]", ReplacedBy: "ZRANGE",
		Summary:    "Lists the members between two places, highest score first.",
		Complexity: "O(log N + M) for N members and M listed", Example: "ZREVRANGE board 0 9",
	},
	{
		Name: "zrangebyscore", Run: zrangebyscore, Arity: -4, Flags: call.ReadOnly, ACL: "sortedset", Since: "1.0.5",
		Keys:   call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax: "key min:float max:float [WITHSCORES] [LIMIT offset:int count:int]", ReplacedBy: "ZRANGE",
		Summary:    "Lists the members between two scores, lowest first.",
		Complexity: "O(log N + M) for N members and M listed", Example: "ZRANGEBYSCORE board (10 +inf",
	},
	{
		Name: "zrevrangebyscore", Run: zrevrangebyscore, Arity: -4, Flags: call.ReadOnly, ACL: "sortedset", Since: "2.2.0",
		Keys:   call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax: "key max:float min:float [WITHSCORES] [LIMIT offset:int count:int]", ReplacedBy: "ZRANGE",
		Summary:    "Lists the members between two scores, highest first.",
		Complexity: "O(log N + M) for N members and M listed", Example: "ZREVRANGEBYSCORE board +inf 10",
	},
	{
		Name: "zrangebylex", Run: zrangebylex, Arity: -4, Flags: call.ReadOnly, ACL: "sortedset", Since: "2.8.9",
		Keys:   call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax: "key min max [LIMIT offset:int count:int]", ReplacedBy: "ZRANGE",
		Summary:    "Lists the members between two strings, where all have one score.",
		Complexity: "O(log N + M) for N members and M listed", Example: "ZRANGEBYLEX names [a (c",
	},
	{
		Name: "zrevrangebylex", Run: zrevrangebylex, Arity: -4, Flags: call.ReadOnly, ACL: "sortedset", Since: "2.8.9",
		Keys:   call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax: "key max min [LIMIT offset:int count:int]", ReplacedBy: "ZRANGE",
		Summary:    "Lists the members between two strings backwards, where all have one score.",
		Complexity: "O(log N + M) for N members and M listed", Example: "ZREVRANGEBYLEX names (c [a",
	},
	{
		Name: "zcount", Run: zcount, Arity: 4, Flags: call.ReadOnly | call.Fast, ACL: "sortedset", Since: "2.0.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key min:float max:float",
		Summary:    "Counts the members between two scores.",
		Complexity: "O(log N)", Example: "ZCOUNT board 10 +inf",
	},
	{
		Name: "zlexcount", Run: zlexcount, Arity: 4, Flags: call.ReadOnly | call.Fast, ACL: "sortedset", Since: "2.8.9",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Syntax:     "key min max",
		Summary:    "Counts the members between two strings, where all have one score.",
		Complexity: "O(log N)", Example: "ZLEXCOUNT names [a (c",
	},
	{
		Name: "zremrangebyrank", Run: zremrangebyrank, Arity: 4, Flags: call.Write, ACL: "sortedset", Since: "2.0.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Delete}},
		Syntax:     "key start:int stop:int",
		Summary:    "Deletes the members between two places.",
		Complexity: "O(log N + M) for N members and M deleted", Example: "ZREMRANGEBYRANK board 0 -11",
	},
	{
		Name: "zremrangebyscore", Run: zremrangebyscore, Arity: 4, Flags: call.Write, ACL: "sortedset", Since: "1.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Delete}},
		Syntax:     "key min:float max:float",
		Summary:    "Deletes the members between two scores.",
		Complexity: "O(log N + M) for N members and M deleted", Example: "ZREMRANGEBYSCORE board -inf (10",
	},
	{
		Name: "zremrangebylex", Run: zremrangebylex, Arity: 4, Flags: call.Write, ACL: "sortedset", Since: "2.8.9",
		Keys:       call.Keys{{At: 1, Use: call.RW | call.Delete}},
		Syntax:     "key min max",
		Summary:    "Deletes the members between two strings, where all have one score.",
		Complexity: "O(log N + M) for N members and M deleted", Example: "ZREMRANGEBYLEX names [a (c",
	},
}

// Rare are the rows that are left out of the first download.
var Rare = call.Family{Name: "zsets", Group: "sorted-set", Commands: rare}

var rare = []call.Command{
	{
		Name: "zrandmember", Run: zrandmember, Arity: -2, Flags: call.ReadOnly, ACL: "sortedset", Since: "6.2.0",
		Keys:       call.Keys{{At: 1, Use: call.RO | call.Access}},
		Tips:       "nondeterministic_output",
		Syntax:     "key [count:int [WITHSCORES]]",
		Summary:    "Picks members at random and leaves them there. A negative count allows repeats.",
		Complexity: "O(M) for M members chosen", Example: "ZRANDMEMBER board 2",
	},
	{
		Name: "zrangestore", Run: zrangestore, Arity: -5, Flags: call.Write | call.DenyOOM, ACL: "sortedset", Since: "6.2.0",
		Keys:       call.Keys{{At: 1, Use: call.OW | call.Update}, {At: 2, Use: call.RO | call.Access}},
		Syntax:     "dst:key src:key min max [BYSCORE|BYLEX] [REV] [LIMIT offset:int count:int]",
		Summary:    "Saves a range of a sorted set as a new one.",
		Complexity: "O(log N + M) for N members and M copied", Example: "ZRANGESTORE top board 0 2 REV",
	},
	{
		Name: "zmpop", Run: zmpop, Arity: -4, Flags: call.Write | call.MovableKeys, ACL: "sortedset", Since: "7.0.0",
		Keys:       call.Keys{{At: 1, Counted: true, Use: call.RW | call.Access | call.Delete}},
		Syntax:     "numkeys:int key... <MIN|MAX> [COUNT count:int]",
		Summary:    "Takes the lowest or highest members of the first sorted set that has any.",
		Complexity: "O(K + M log N) for K keys and M members taken", Example: "ZMPOP 1 tasks MIN COUNT 2",
	},
	{
		Name: "bzmpop", Run: zmpop, Arity: -5, Flags: call.Write | call.Blocking | call.MovableKeys, ACL: "sortedset", Since: "7.0.0",
		Keys:       call.Keys{{At: 2, Counted: true, Use: call.RW | call.Access | call.Delete}},
		Syntax:     "timeout:float numkeys:int key... <MIN|MAX> [COUNT count:int]",
		Summary:    "Takes the lowest or highest members of the first sorted set that has any, or waits for some.",
		Complexity: "O(K + M log N) for K keys and M members taken", Example: "BZMPOP 5 1 tasks MIN",
	},
	{
		Name: "zunion", Run: zunion, Arity: -3, Flags: call.ReadOnly | call.MovableKeys, ACL: "sortedset", Since: "6.2.0",
		Keys:       call.Keys{{At: 1, Counted: true, Use: call.RO | call.Access}},
		Syntax:     "numkeys:int key... [WEIGHTS weight:int...] [AGGREGATE <SUM|MIN|MAX|COUNT>] [WITHSCORES]",
		Summary:    "Lists the members that any input has, with their scores combined.",
		Complexity: "O(N log N) for N members in all", Example: "ZUNION 2 week1 week2 WITHSCORES",
	},
	{
		Name: "zunionstore", Run: zunionstore, Arity: -4, Flags: call.Write | call.DenyOOM | call.MovableKeys, ACL: "sortedset", Since: "2.0.0",
		Keys:       call.Keys{{At: 1, Use: call.OW | call.Update}, {At: 2, Counted: true, Use: call.RO | call.Access}},
		Syntax:     "destination:key numkeys:int key... [WEIGHTS weight:int...] [AGGREGATE <SUM|MIN|MAX|COUNT>]",
		Summary:    "Saves the members that any input has, with their scores combined.",
		Complexity: "O(N log N) for N members in all", Example: "ZUNIONSTORE total 2 week1 week2",
	},
	{
		Name: "zinter", Run: zinter, Arity: -3, Flags: call.ReadOnly | call.MovableKeys, ACL: "sortedset", Since: "6.2.0",
		Keys:       call.Keys{{At: 1, Counted: true, Use: call.RO | call.Access}},
		Syntax:     "numkeys:int key... [WEIGHTS weight:int...] [AGGREGATE <SUM|MIN|MAX|COUNT>] [WITHSCORES]",
		Summary:    "Lists the members that all inputs have, with their scores combined.",
		Complexity: "O(N*K + N log N) for K inputs, the smallest with N members", Example: "ZINTER 2 week1 week2 WITHSCORES",
	},
	{
		Name: "zinterstore", Run: zinterstore, Arity: -4, Flags: call.Write | call.DenyOOM | call.MovableKeys, ACL: "sortedset", Since: "2.0.0",
		Keys:       call.Keys{{At: 1, Use: call.OW | call.Update}, {At: 2, Counted: true, Use: call.RO | call.Access}},
		Syntax:     "destination:key numkeys:int key... [WEIGHTS weight:int...] [AGGREGATE <SUM|MIN|MAX|COUNT>]",
		Summary:    "Saves the members that all inputs have, with their scores combined.",
		Complexity: "O(N*K + N log N) for K inputs, the smallest with N members", Example: "ZINTERSTORE both 2 week1 week2",
	},
	{
		Name: "zintercard", Run: zintercard, Arity: -3, Flags: call.ReadOnly | call.MovableKeys, ACL: "sortedset", Since: "7.0.0",
		Keys:       call.Keys{{At: 1, Counted: true, Use: call.RO | call.Access}},
		Syntax:     "numkeys:int key... [LIMIT limit:int]",
		Summary:    "Counts the members that all inputs have.",
		Complexity: "O(N*K) for K inputs, the smallest with N members", Example: "ZINTERCARD 2 week1 week2",
	},
	{
		Name: "zdiff", Run: zdiff, Arity: -3, Flags: call.ReadOnly | call.MovableKeys, ACL: "sortedset", Since: "6.2.0",
		Keys:       call.Keys{{At: 1, Counted: true, Use: call.RO | call.Access}},
		Syntax:     "numkeys:int key... [WITHSCORES]",
		Summary:    "Lists the members of the first input that no other has.",
		Complexity: "O(N log N) for N members in all", Example: "ZDIFF 2 week1 week2",
	},
	{
		Name: "zdiffstore", Run: zdiffstore, Arity: -4, Flags: call.Write | call.DenyOOM | call.MovableKeys, ACL: "sortedset", Since: "6.2.0",
		Keys:       call.Keys{{At: 1, Use: call.OW | call.Update}, {At: 2, Counted: true, Use: call.RO | call.Access}},
		Syntax:     "destination:key numkeys:int key...",
		Summary:    "Saves the members of the first input that no other has.",
		Complexity: "O(N log N) for N members in all", Example: "ZDIFFSTORE gone 2 week1 week2",
	},
}
