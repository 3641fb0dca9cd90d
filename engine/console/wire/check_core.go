//go:build core

package wire

import (
	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/console"
	"github.com/kvplay/kvplay/engine/resp"
)

// check waits for the full engine, since a goal may use any command.
func check(*console.Console, string) (resp.Reply, error) { return resp.Nil, engine.ErrNeedsFull }
