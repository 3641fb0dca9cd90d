package keys

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/resp"
)

func expire(c *call.Call) resp.Reply    { return setExpiry(c, call.EX) }
func pexpire(c *call.Call) resp.Reply   { return setExpiry(c, call.PX) }
func expireat(c *call.Call) resp.Reply  { return setExpiry(c, call.EXAT) }
func pexpireat(c *call.Call) resp.Reply { return setExpiry(c, call.PXAT) }

func ttl(c *call.Call) resp.Reply         { return getExpiry(c, call.EX) }
func pttl(c *call.Call) resp.Reply        { return getExpiry(c, call.PX) }
func expiretime(c *call.Call) resp.Reply  { return getExpiry(c, call.EXAT) }
func pexpiretime(c *call.Call) resp.Reply { return getExpiry(c, call.PXAT) }

func setExpiry(c *call.Call, unit call.TimeUnit) resp.Reply {
	key := c.Args[1]
	when, err := parseCondition(c.Args[3:])
	if err != nil {
		return resp.Error(err)
	}
	n, err := call.Int(c.Args[2])
	if err != nil {
		return resp.Error(err)
	}
	at, ok := unit.At(n, c.Now())
	if !ok {
		return resp.Error(c.ErrExpireTime())
	}
	if !c.DB.Write(key).Exists() {
		return resp.Int(0)
	}
	if old, volatile := c.DB.ExpiresAt(key); !when.allows(old, volatile, at) {
		return resp.Int(0)
	}
	c.DB.Expire(key, at)
	return resp.Int(1)
}

type condition struct {
	nx, xx, gt, lt bool
}

func parseCondition(args []string) (when condition, err error) {
	for _, arg := range args {
		switch call.Upper(arg) {
		case "NX":
			when.nx = true
		case "XX":
			when.xx = true
		case "GT":
			when.gt = true
		case "LT":
			when.lt = true
		default:
			return when, resp.Fault("ERR Unsupported option " + chars.CString(arg))
		}
	}
	switch {
	case when.nx && (when.xx || when.gt || when.lt):
		err = resp.Fault("ERR NX and XX, GT or LT options at the same time are not compatible")
	case when.gt && when.lt:
		err = resp.Fault("ERR GT and LT options at the same time are not compatible")
	}
	return when, err
}

// allows counts no deadline as an endless one.
func (when condition) allows(old int64, volatile bool, at int64) bool {
	if !volatile {
		return !when.xx && !when.gt
	}
	return !when.nx && (!when.gt || at > old) && (!when.lt || at < old)
}

// getExpiry rounds to the nearest unit.
func getExpiry(c *call.Call, unit call.TimeUnit) resp.Reply {
	if !c.DB.Inspect(c.Args[1]).Exists() {
		return resp.Int(-2)
	}
	ms, volatile := c.DB.ExpiresAt(c.Args[1])
	if !volatile {
		return resp.Int(-1)
	}
	if !unit.Absolute {
		ms -= c.Now()
	}
	return resp.Int(ms/unit.Milliseconds + ms%unit.Milliseconds*2/unit.Milliseconds)
}

func persist(c *call.Call) resp.Reply {
	return resp.Flag(c.DB.Write(c.Args[1]).Exists() && c.DB.Persist(c.Args[1]))
}
