//go:build core

package strs

// digestOf leaves the hash out of the first download: every command that needs it Defers.
func digestOf(string) string { return "" }
