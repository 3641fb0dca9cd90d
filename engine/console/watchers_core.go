//go:build core

package console

import "github.com/kvplay/kvplay/engine"

// watchers make the watchers of each engine of a console that records.
var watchers = []func(*engine.Engine) Watcher{}
