package internals

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/resp"
)

var (
	zero, one, two = resp.Int(0), resp.Int(1), resp.Int(2)

	samples = map[string]resp.Reply{
		"STRING":   resp.Bulk("Hello World"),
		"INTEGER":  resp.Int(12345),
		"DOUBLE":   resp.Double(3.141),
		"BIGNUM":   resp.BigNumber("1234567999999999999999999999999999999"),
		"NULL":     resp.Nil,
		"ARRAY":    resp.Array(zero, one, two),
		"SET":      resp.Set(zero, one, two),
		"MAP":      resp.Map(zero, resp.Bool(false), one, resp.Bool(true), two, resp.Bool(false)),
		"ATTRIB":   resp.Bulk("Some real reply following the attribute"),
		"VERBATIM": resp.Verbatim("This is a verbatim\nstring"),
		"TRUE":     resp.Bool(true),
		"FALSE":    resp.Bool(false),
	}
)

func protocol(c *call.Call, name string) resp.Reply {
	if sample, ok := samples[call.Upper(name)]; ok {
		return sample
	}
	switch {
	case !call.Is(name, "PUSH"):
		return resp.Fail("ERR Wrong protocol type name. Please use one of the following: " +
			"string|integer|double|bignum|null|array|set|map|attrib|push|verbatim|true|false")
	case !c.RESP3():
		return resp.Fail("ERR RESP2 is not supported by this command")
	}
	c.Server.Send(c.Client, resp.Push(resp.Bulk("server-cpu-usage"), resp.Int(42)))
	return resp.Bulk("Some real reply following the push reply")
}
