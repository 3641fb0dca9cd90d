// Package frozen holds what users stored with each released format version, and
// tests that it still opens whole: a session file, an autosave and a database.
//
// The folders under testdata are never rewritten. After raising the version, add one:
//
//	go test ./internal/frozen -freeze
package frozen
