//go:build !core

package console

import (
	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/console/assist"
	"github.com/kvplay/kvplay/engine/console/inspect"
	"github.com/kvplay/kvplay/engine/console/model"
)

// watchers make the watchers of each engine of a console that records. Those
// that only a panel needs are left out of the core build.
var watchers = []func(*engine.Engine) Watcher{
	func(e *engine.Engine) Watcher { return assist.Assistant{Engine: e} },
	func(e *engine.Engine) Watcher { return inspect.New(e) },
	func(e *engine.Engine) Watcher { return model.New(e) },
}
