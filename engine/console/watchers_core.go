//go:build core

package console

import (
	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/console/assist"
)

// watchers make the watchers of each engine of a console that records.
var watchers = []func(*engine.Engine) Watcher{
	func(e *engine.Engine) Watcher { return assist.Assistant{Engine: e} },
}

func (*Console) prepareLook(*machine, engine.ConnID, string) {}
