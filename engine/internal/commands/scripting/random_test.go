//go:build oracle

package scripting_test

// Random programs, run here and on a live Redis. Each logs what it works out,
// and most of its statements are under pcall, so errors and their lines are compared too.

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/transcript"
	"github.com/kvplay/kvplay/internal/redis/redistest"
)

var (
	programs = flag.Int("programs", 2000, "how many random Lua programs to compare")
	seed     = flag.Uint64("seed", 1, "which ones")
)

const prelude = `local log, turns = {}, 0
local function show(v) return (type(v) == 'number' or type(v) == 'string') and tostring(v):sub(1, 150) or v == true and 'true' or type(v) end
local function out(...) local s = '' for i = 1, select('#', ...) do s = s .. show((select(i, ...))) .. ',' end log[#log + 1] = s return ... end
local function more() turns = turns + 1 return turns < 40 and turns % 4 > 0 end
local meta = {__call = function(_, ...) return out(...) end, __newindex = function(_, k, v) out('set', k, v) end}
for _, e in ipairs{'add', 'sub', 'mul', 'div', 'mod', 'pow', 'unm', 'concat', 'index', 'eq', 'lt'} do meta['__' .. e] = function(x, y) out(e, x, y) return 2 end end
local m, o, t, a, b, c, s = setmetatable({}, meta), setmetatable({}, meta), {1, 2, x = 3}, 1, 2, 3, '10'
local function f(x, y) return y, x end
local function g(...) return ... end
function t:get(k) return self[k], k end
`

// Lua 5.1 miscompiles a generic for with more than three values, and misnames one that can't be called, so there are none.
//
// A capital letter after $ is replaced by one of its forms. The first few of each lead nowhere deeper.
var grammar = map[byte][]string{
	'N': {"a", "b", "c", "1", "2", "7", "0.5", "s", "t.x", "m", "($N + $N)", "$N - $N", "$N * 3", "($N / 4)", "($N % 3)", "(-7 % $C)", "($N % -2)",
		"($C ^ $C)", "$N ^ 2", "- $N", "#t", "#s", "g($N)", "(f(1, $N))", "t[$C]", "math.max($N, $N)", "select('#', $L)", "g($B and $N or $N)", "$P"},
	'C': {"1", "2", "3", "-1", "(1 + 1)", "0.5"},
	'P': {"a", "b", "s", "t", "m", "o", "f", "t.x", "t.y", "(nil)", "(true)", "('x')", "(3)", "t[1]", "m.k", "$P[$K]", "$P.x", "($T)", "g($E)", "($F)"},
	'K': {"1", "2", "3", "'x'", "'y'", "s", "#t + 1", "0.5", "nil", "'k' .. $C"},
	'S': {"'a'", "s", "''", "$S .. $S", "$S .. $N .. $S", "($S .. $S) .. $S", "$S .. ($S .. $P)", "s:rep(2)", "('%d'):format($C)", "type($E)"},
	'B': {"true", "false", "nil", "a", "t.y", "more()", "not $B", "$B and $B", "$B or $B", "($B)", "$N < $N", "$N >= $N", "$S <= $S", "$E == $E", "$P ~= $P",
		"$P <= $P", "m == o", "m > o", "not ($B or $E)"},
	'E': {"a", "nil", "1", "'z'", "$N", "$N", "$S", "($B)", "$P", "$T", "$M", "($M)", "($B and $E or $E)", "($E or $E)", "($E and $E)", "$F", "-$P", "#$P"},
	'M': {"g()", "...", "f($L)", "g($L)", "m($L)", "t:get($K)", "unpack(t, 1, 3)", "pcall($P, $L)", "select(2, 0, $L)", "$P($L)", "$P:get($K)", "($F)($L)",
		"coroutine.wrap($F)($L)", "coroutine.resume(coroutine.create($F), $L)", "xpcall($F, out)", "redis.call('echo', $S)"},
	'L': {"a", "b, c", "$E", "$E, $E", "$M", "$E, $M", "$M, $E", "$E, $E, $E"},
	'T': {"{}", "{1, 2}", "{$L}", "{x = $E, $L}", "{$E, y = $M, [$K] = $E}", "{1, 2, 3, 4, 5, 6, 7, 8, 9, $L}"},
	'F': {"function(...) return a, ... end", "function(a, ...)\nif more() then $Z end\nend", "function(b, c, ...) if more() then $X\nreturn $L end end", "function(...) out(coroutine.yield($L)) $Z end",
		"function(...) local function v(a, ...) return a, arg.n, arg[1] end return v($L) end"},
	'V': {"a", "b", "c", "t.x", "t[$K]", "m.k", "$W.y"},
	'W': {"t", "m", "a", "g(t)", "g(3)", "g('x')"},
	'X': {"out(a, b, c)", "out(t.x, t[1], #t)", "out($L)", "out($L)", "out($E,\n$E)", "$V = $E", "a = $N", "b = $B and $N or b", "c = $E or c", "$V, $V = $L", "a, b = b, a", "s = (s .. $C):sub(-4)",
		"local a = $E", "local b, c = $L", "local c", "do ($C).x = 1 end", "do ('x')[1] = 1 end", "nowhere = $E", "out(nowhere)", "error($E)", "error('e', 2)",
		"if $B then $Z end", "if $B then $Z elseif $B then $Z else $Z end", "while more() and ($B) do $Y end", "repeat local again = more() $X until not again or $B",
		"for a = $C, $C do $Y end", "for b = 3, 1, -1 do $Y end", "for c = '1',\n$P, 400\ndo $X break end", "for a, b in ipairs($T) do $Y end", "for c in pairs({$L}) do $Y end",
		"for a, b, c, s in function(...) if more() then return 1, $L end end, $E, ($E) do $Y end", "for a in m, $E do out(a) break end",
		"for a, b in coroutine.wrap(function(...) coroutine.yield($L) $X end) do $Y end",
		"do local u = {} for i = 1, 3 do local a = i u[i] = function() a = a + 1 return a, i end if $B then break end end out(u[1]()) out(u[1]()) out(u[#u]()) end",
		"do local u pcall(function(...) local b = $E u = function() return b end $X error() end) out(pcall(u)) end",
		"do local function r(n, ...) if n == 0 then $Z else return r(n - 1, n, ...) end end out(r(3)) end",
		"do local co = coroutine.create($F) out(coroutine.resume(co, $L)) out(coroutine.resume(co, $L)) out(coroutine.status(co)) end",
		"out(pcall($F, $L))", "do $Z end"},
	'Z': {"$X", "$X\n$X", "$X\n$X\n$X", "$X\nreturn $L", "return $M", "return ($M)", ""},
	'Y': {"$X", "$X\n$X", "$X\nbreak", "if $B then break end $X", "break", ""},
}

func expand(text string, depth int, random *rand.Rand) string {
	before, after, found := strings.Cut(text, "$")
	if !found {
		return text
	}
	forms := grammar[after[0]]
	if depth <= 0 {
		forms = forms[:1+len(forms)/20]
	}
	return before + expand(forms[random.IntN(len(forms))], depth-1, random) + expand(after[1:], depth, random)
}

func TestLiveRandomPrograms(t *testing.T) {
	conn, s, differing := redistest.Dial(t, redistest.Start(t)), open(t), 0
	for i := range *programs {
		random := rand.New(rand.NewPCG(*seed, uint64(i)))
		body := expand(strings.Repeat("out(pcall(function(...) $Z end, 4, 5))\n", 3)+"out(pcall(function(a, b, c, ...) $Z end, 4, 5, 6, 7))\n", 2+i%4, random)
		script := prelude + body + "return log"
		reply, err := conn.Do("EVAL", script, "0")
		if err != nil {
			t.Fatalf("program %d:\n%s\n%v", i, body, err)
		}
		s.do("SCRIPT", "FLUSH")
		plain := transcript.Style{Raw: true}
		if got, want := plain.Format(s.do("EVAL", script, "0")), plain.Format(reply); got != want {
			t.Errorf("program %d:\n%s\nkvplay:\n%s\nRedis:\n%s", i, body, got, want)
			if differing++; differing == 10 {
				return
			}
		}
	}
}
