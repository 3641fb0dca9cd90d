// Package lcs finds the longest common subsequence of two strings.
package lcs

import "github.com/kvplay/kvplay/engine/internal/call"

// Family is the table of this package.
var Family = call.Family{Name: "lcs", Group: "string", Commands: commands}

var commands = []call.Command{
	{
		Name: "lcs", Run: lcs, Arity: -3, Flags: call.ReadOnly, ACL: "string", Since: "7.0.0",
		Keys:       call.Keys{{At: 1, Last: 1, Use: call.RO | call.Access}},
		Syntax:     "key1:key key2:key [LEN] [IDX] [MINMATCHLEN min-match-len:int] [WITHMATCHLEN]",
		Summary:    "Finds the longest sequence of bytes that two strings share in order.",
		Complexity: "O(N*M) for strings of N and M bytes", Example: "LCS draft final IDX",
	},
}
