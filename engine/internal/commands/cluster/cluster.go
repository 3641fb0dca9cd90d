package cluster

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/resp"
)

func disabled(*call.Call) resp.Reply {
	return resp.Fail("ERR This instance has cluster support disabled")
}
