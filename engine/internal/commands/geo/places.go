package geo

// The commands that store places and read them by name.

import (
	"math"
	"strconv"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/argv"
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/collection"
	"github.com/kvplay/kvplay/engine/internal/ds/geo"
	"github.com/kvplay/kvplay/engine/internal/ds/zset"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

func parsePoint(args []string) (p geo.Point, err error) {
	if p.Longitude, err = argv.Float(args[0]); err != nil {
		return p, err
	}
	if p.Latitude, err = argv.Float(args[1]); err == nil && !p.OnMap() {
		err = resp.Fault("ERR invalid longitude,latitude pair " + sixPlaces(p.Longitude) + "," + sixPlaces(p.Latitude))
	}
	return p, err
}

func sixPlaces(f float64) string {
	if math.IsInf(f, 0) {
		return resp.FormatDouble(f)
	}
	return strconv.FormatFloat(f, 'f', 6, 64)
}

// parseUnit returns the metres in a unit.
func parseUnit(arg string) (float64, error) {
	if metres := geo.Metres(call.Upper(arg)); metres > 0 {
		return metres, nil
	}
	return 0, resp.Fault("ERR unsupported unit provided. please use M, KM, FT, MI")
}

// distanceReply has four decimals, rounded after scaling.
func distanceReply(distance float64) resp.Reply {
	const places = 4
	if math.IsNaN(distance) { // rounding can take opposite points just past half the globe
		distance = 0
	}
	digits := num.Format(int64(math.RoundToEven(distance * 1e4)))
	digits = strings.Repeat("0", max(places+1-len(digits), 0)) + digits
	return resp.Bulk(digits[:len(digits)-places] + "." + digits[len(digits)-places:])
}

func pointReply(p geo.Point) resp.Reply {
	return resp.Array(resp.Double(p.Longitude), resp.Double(p.Latitude))
}

func geoadd(c *call.Call) resp.Reply {
	var o collection.ZAddOptions
	args := c.Args[2:]
	for ; len(args) > 0; args = args[1:] {
		option := call.Upper(args[0])
		if option != "NX" && option != "XX" && option != "CH" {
			break
		}
		o.Set(option)
	}
	if len(args) == 0 || len(args)%3 != 0 || o.NX && o.XX {
		return resp.Error(call.ErrSyntax)
	}
	entries := make([]zset.Entry, len(args)/3)
	for i := range entries {
		p, err := parsePoint(args[3*i:])
		if err != nil {
			return resp.Error(err)
		}
		entries[i] = zset.Entry{Member: args[3*i+2], Score: p.Score()}
	}
	before := c.Server.Counters.Changes
	reply := collection.ZAdd(c, entries, o)
	if c.Propagates() && c.Server.Counters.Changes > before {
		effect := append([]string{"ZADD"}, c.Args[1:len(c.Args)-len(args)]...)
		for _, entry := range entries {
			effect = append(effect, num.Format(int64(entry.Score)), entry.Member)
		}
		c.Propagate(effect...)
	}
	return reply
}

func geopos(c *call.Call) resp.Reply { return describe(c, pointReply, resp.NilArray) }

func geohash(c *call.Call) resp.Reply {
	return describe(c, func(p geo.Point) resp.Reply { return resp.Bulk(p.Hash()) }, resp.Nil)
}

func describe(c *call.Call, show func(geo.Point) resp.Reply, missing resp.Reply) resp.Reply {
	z, err := keyspace.Read[*zset.ZSet](c.DB, c.Args[1])
	if err != nil {
		return resp.Error(err)
	}
	replies := make([]resp.Reply, len(c.Args)-2)
	for i, member := range c.Args[2:] {
		replies[i] = missing
		if score, ok := z.Score(member); ok {
			replies[i] = show(geo.At(score))
		}
	}
	return resp.Array(replies...)
}

func geodist(c *call.Call) resp.Reply {
	unit, err := 1.0, error(nil)
	if len(c.Args) > 5 {
		err = call.ErrSyntax
	} else if len(c.Args) == 5 {
		unit, err = parseUnit(c.Args[4])
	}
	if err != nil {
		return resp.Error(err)
	}
	z, err := keyspace.Read[*zset.ZSet](c.DB, c.Args[1])
	if err != nil {
		return resp.Error(err)
	}
	from, hasFrom := z.Score(c.Args[2])
	to, hasTo := z.Score(c.Args[3])
	if !hasFrom || !hasTo {
		return resp.Nil
	}
	return distanceReply(geo.Distance(geo.At(from), geo.At(to)) / unit)
}
