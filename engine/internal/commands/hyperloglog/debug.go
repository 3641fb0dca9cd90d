package hyperloglog

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/hll"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

func pfdebug(c *call.Call) resp.Reply {
	subcommand, key := call.Upper(c.Args[1]), c.Args[2]
	if subcommand == "SIMD" {
		if !call.Is(key, "ON") && !call.Is(key, "OFF") {
			return resp.Fail("ERR Argument must be ON or OFF")
		}
		return resp.Simple("disabled") // as on a processor that has none
	}
	sketch, err := view(c.DB.Write(key))
	switch {
	case err != nil:
		return resp.Error(err)
	case sketch == nil:
		return resp.Fail("ERR The specified key does not exist")
	case subcommand == "ENCODING" && sketch.IsDense():
		return resp.Simple("dense")
	case subcommand == "ENCODING":
		return resp.Simple("sparse")
	case subcommand == "DECODE":
		return decode(sketch)
	case subcommand != "TODENSE" && subcommand != "GETREG":
		return resp.Fail("ERR Unknown PFDEBUG subcommand '" + chars.CString(c.Args[1]) + "'")
	}
	wasSparse := !sketch.IsDense()
	var registers hll.Registers
	if err := sketch.MergeInto(&registers); err != nil {
		return resp.Error(err)
	}
	if wasSparse {
		if err := edit(c, key, (*hll.Sketch).Densify); err != nil {
			return resp.Error(err)
		}
		c.Server.Counters.Changes++
	}
	if subcommand == "TODENSE" {
		return resp.Flag(wasSparse)
	}
	values := make([]resp.Reply, len(registers))
	for i, value := range &registers {
		values[i] = resp.Int(int(value))
	}
	return resp.Array(values...)
}

func decode(sketch hll.Sketch) resp.Reply {
	if sketch.IsDense() {
		return resp.Fail("ERR HLL encoding is not sparse")
	}
	var words []string
	for _, run := range sketch.Runs() {
		kind := "z:"
		if run.Wide {
			kind = "Z:"
		} else if run.Value > 0 {
			kind = "v:" + num.Format(int(run.Value)) + ","
		}
		words = append(words, kind+num.Format(run.Len))
	}
	return resp.Bulk(strings.Join(words, " "))
}

// pfselftest counts the same elements in both encodings. At each power of ten
// they must agree, and be within six standard errors of the truth.
func pfselftest(*call.Call) resp.Reply {
	const elements, tolerance = 100_000, 20 // one part in 20
	growing, packed := hll.New(), hll.New()
	for n, check := int64(1), int64(1); n <= elements; n++ {
		_, errGrowing := growing.Add(num.Format(n), ds.DefaultLimits.HLLSparseMaxBytes)
		_, errPacked := packed.Add(num.Format(n), 0)
		ok := errGrowing == nil && errPacked == nil
		if ok && n == check {
			check *= 10
			a, errGrowing := growing.Count()
			b, errPacked := packed.Count()
			ok = errGrowing == nil && errPacked == nil && a == b && max(a-n, n-a) <= n/tolerance
		}
		if !ok {
			return resp.Fail("ERR TESTFAILED the estimate is wrong at " + num.Format(n) + " elements")
		}
	}
	return resp.OK
}
