package lua

import (
	"math"
	"strconv"
	"strings"

	gopher "github.com/yuin/gopher-lua"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/num"
)

// The values of Lua. Beside these there are Nil, *Table, coroutines and cjson.null.
type (
	Value    = gopher.LValue
	Bool     = gopher.LBool
	Number   = gopher.LNumber
	String   = gopher.LString
	Function = gopher.LFunction
)

// Nil is Lua's nil.
var Nil = gopher.LNil

// null is cjson.null, the only userdata.
type null struct{}

func (null) String() string          { return "userdata" }
func (null) Type() gopher.LValueType { return gopher.LTUserData }

func isNil(v Value) bool {
	_, ok := v.(*gopher.LNilType)
	return ok
}

// IsTrue reports whether v is neither nil nor false.
func IsTrue(v Value) bool {
	b, isBool := v.(Bool)
	return bool(b) || !isBool && !isNil(v)
}

func typeName(v Value) string { return v.Type().String() }

// ToString converts a string or a number, as concatenation does.
func ToString(v Value) (string, bool) {
	switch v := v.(type) {
	case String:
		return string(v), true
	case Number:
		return formatNumber(float64(v), 14), true
	}
	return "", false
}

// ToNumber converts a number or a numeral, as arithmetic does.
func ToNumber(v Value) (float64, bool) {
	switch v := v.(type) {
	case Number:
		return float64(v), true
	case String:
		if n, ok := num.Int(string(v)); ok {
			return float64(n), true
		}
		text := chars.CString(string(v))
		n, rest, _ := num.LeadingFloat(text)
		return n, len(rest) < len(text) && strings.TrimLeft(rest, chars.Spaces) == ""
	}
	return 0, false
}

// formatNumber is C's %.*g.
func formatNumber(f float64, digits int) string {
	switch {
	case math.IsNaN(f):
		return "-nan" // 0/0 on x86-64. The sign that a NaN really has depends on the processor.
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case digits >= 14 && f != 0 && math.Abs(f) < 1e14 && f == math.Trunc(f):
		return num.Format(int64(f))
	}
	return strconv.FormatFloat(f, 'g', digits, 64)
}

// floatBits is math.Float64bits with one NaN for every processor.
func floatBits(f float64) uint64 {
	if math.IsNaN(f) {
		return 0xfff8 << 48
	}
	return math.Float64bits(f)
}

// Truncate converts to an integer as x86-64 does: what does not fit becomes the lowest.
func Truncate(f float64) int64 {
	if f >= -(1<<63) && f < 1<<63 {
		return int64(f)
	}
	return math.MinInt64
}

// unsigned converts to an unsigned integer as C does on x86-64.
func unsigned(f float64) uint64 {
	if f >= 1<<63 {
		return uint64(Truncate(f-(1<<63))) ^ 1<<63
	}
	return uint64(Truncate(f))
}

// identity is what tells one table, function or coroutine from another.
type identity struct {
	id   uint32 // stands for its address; 0 until one is needed
	name string // of a built-in, by which a snapshot refers to it
}

// annex is what kvplay keeps about a function, in a spare upvalue.
type annex struct {
	null
	identity
	native string // which Go function it runs
	bound  Value  // the state of an iterator, a wrapped coroutine or a cjson.new function
}

func annexOf(f *Function) *annex {
	own := 0
	if !f.IsG {
		own = int(f.Proto.NumUpvalues)
	}
	if len(f.Upvalues) == own {
		f.Upvalues = append(f.Upvalues, closedUpvalue(&annex{bound: Nil}))
	}
	return f.Upvalues[own].Value().(*annex)
}

func closedUpvalue(v Value) *gopher.Upvalue {
	upvalue := &gopher.Upvalue{}
	upvalue.SetValue(v)
	return upvalue
}

// identityOf returns nil for values that are compared by content.
func identityOf(v Value) *identity {
	switch v := v.(type) {
	case *Table:
		return &v.identity
	case *Function:
		return &annexOf(v).identity
	case *coroutine:
		return &v.identity
	}
	return nil
}

// identify numbers objects in the order that a script first needs to tell them apart.
func (vm *VM) identify(v Value) uint32 {
	who := identityOf(v)
	if who == nil {
		return 0
	}
	if who.id == 0 {
		vm.lastID++
		who.id = vm.lastID
	}
	return who.id
}

// Describe is tostring, without __tostring.
func (vm *VM) Describe(v Value) string {
	if s, ok := ToString(v); ok {
		return s
	}
	if _, ok := v.(null); ok {
		return "userdata: (nil)"
	}
	if id := vm.identify(v); id != 0 {
		return typeName(v) + ": 0x" + strconv.FormatUint(0x7f0000000000+uint64(id)*0x40, 16)
	}
	return v.String()
}
