package scripting_test

// These tests cover what a transcript cannot: limits, slices and killing.

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/resp"
)

const memoryLimit = 16 << 20

type sandbox struct {
	*engine.Engine
	t            testing.TB
	runner, peer engine.ConnID
}

func open(t testing.TB) *sandbox {
	e := engine.New(engine.Options{MemoryLimit: memoryLimit})
	return &sandbox{e, t, e.Connect(""), e.Connect("")}
}

// finish resumes until the runner is answered.
func (s *sandbox) finish(outputs []engine.Output) resp.Reply {
	s.t.Helper()
	const mostSlices = 2000
	for range mostSlices {
		if !s.Busy() {
			return outputs[0].Reply
		}
		outputs = s.Resume()
	}
	s.t.Fatal("the script did not end")
	return resp.None
}

func (s *sandbox) do(args ...string) resp.Reply { return s.finish(s.Exec(s.runner, args...)) }

// stall starts a command that does not end in one slice, and lets it pass busy-reply-threshold.
func (s *sandbox) stall(args ...string) {
	s.t.Helper()
	if outputs := s.Exec(s.runner, args...); !s.Busy() {
		s.t.Fatalf("%q ended with %q", args, outputs[0].Reply.Text())
	}
	s.Advance(5000)
}

func (s *sandbox) ask(args ...string) resp.Reply { return s.Exec(s.peer, args...)[0].Reply }

func (s *sandbox) expect(got resp.Reply, want string) {
	s.t.Helper()
	if text := got.Text(); !strings.Contains(text, want) {
		s.t.Errorf("got %.200q, want %q in it", text, want)
	}
}

func (s *sandbox) restart() {
	s.t.Helper()
	snapshot, err := s.Snapshot()
	if err == nil {
		s.Engine, err = engine.Restore(snapshot, engine.Options{MemoryLimit: memoryLimit})
	}
	if err != nil {
		s.t.Fatal(err)
	}
}

func TestEndlessScriptsCanBeKilled(t *testing.T) {
	for _, script := range []string{
		`while true do end`,
		`while true do pcall(function() while true do end end) end`,
		`while true do xpcall(error, function() while true do end end) end`,
		`while true do coroutine.resume(coroutine.create(function() while true do end end)) end`,
		`local function f() return f() end f()`,
		`while true do local garbage = {('x'):rep(1000)} end`,
		`while true do redis.call('get', 'k') end`,
		`load(function() while true do end end)`,
		`table.sort({1, 2}, function() while true do end end)`,
		`table.insert({}, -2^31, 1)`,
		`return ('a'):rep(300):find(('a?'):rep(300) .. 'b')`,
		`return ('a'):rep(1e5):gsub('.-.-.-b', '')`,
	} {
		t.Run(script, func(t *testing.T) {
			s := open(t)
			s.stall("EVAL", script, "0")
			s.Resume()
			s.expect(s.ask("GET", "k"), "BUSY Redis is busy running a script. You can only call SCRIPT KILL")
			s.expect(s.ask("FUNCTION", "KILL"), "You can only call SCRIPT KILL")
			s.expect(s.ask("SCRIPT", "KILL"), "OK")
			s.expect(s.finish(nil), "ERR Script killed by user with SCRIPT KILL... script: ")
			s.expect(s.do("EVAL", "return 'fine'", "0"), "fine")
		})
	}
}

func TestAScriptThatWroteIsUnkillable(t *testing.T) {
	s := open(t)
	s.stall("EVAL", `redis.call('set', 'k', 1) for i = 1, 1e6 do end return 'done'`, "0")
	s.expect(s.ask("SCRIPT", "KILL"), "UNKILLABLE")
	s.expect(s.finish(nil), "done")
}

func TestASlowFunctionIsShownAndKilled(t *testing.T) {
	s := open(t)
	s.expect(s.do("FUNCTION", "LOAD", "#!lua name=slow\nwhile true do end"), "ERR FUNCTION LOAD timeout")
	s.do("FUNCTION", "LOAD", "#!lua name=slow\nredis.register_function('spin', function() while true do end end)")
	s.stall("FCALL", "spin", "0")
	want := resp.Map(resp.Bulk("name"), resp.Bulk("spin"),
		resp.Bulk("command"), resp.Array(resp.Bulks([]string{"FCALL", "spin", "0"})...), resp.Bulk("duration_ms"), resp.Int(5000))
	if !s.ask("FUNCTION", "STATS").Elems()[1].Equal(want) {
		t.Error("FUNCTION STATS does not show the running function")
	}
	s.expect(s.ask("SCRIPT", "KILL"), "You can only call FUNCTION KILL")
	s.expect(s.ask("FUNCTION", "KILL"), "OK")
	s.expect(s.finish(nil), "ERR Script killed by user with SCRIPT KILL... script: spin, on @user_function:2.")
}

func TestLimits(t *testing.T) {
	const oom = "OOM command not allowed: it would take this sandbox past its memory limit of 16 MB"
	for _, c := range [][2]string{
		{`return ('x'):rep(2^31 - 1)`, oom},
		{`while true do pcall(string.rep, 'x', 1e9) end`, oom},
		{`local s = 'x' while true do s = s .. s end`, oom},
		{`local t = {} while true do t[#t + 1] = 1 end`, oom},
		{`local t, i = {}, 0 while true do i = i + 1 t['k' .. i] = {} end`, oom},
		{`local t while true do t = {t} end`, oom},
		{`local f while true do local g = f f = function() return g end end`, oom},
		{`local t = {} while true do t = {t, loadstring('return 1')} end`, oom},
		{`while true do coroutine.wrap(function() coroutine.yield() end)() end`, oom},
		{`local s = ('x'):rep(1e5) return s:gsub('.', s)`, oom},
		{`local s = ('x'):rep(2e6) local function f() return (s .. 'y'):gsub('y', f) end f()`, oom},
		{`local s, t = ('x'):rep(1e6), {} for i = 1, 100 do t[i] = s end return table.concat(t)`, oom},
		{`local s, t = ('x'):rep(1e6), {} for i = 1, 100 do t[i] = s end return t`, oom},
		{`local t = {} for i = 1, 60 do t = {t, t} end return cjson.encode(t)`, oom},
		{`local t = {} t[1], t[2] = t, t return t`, oom},
		{`local t = {} for i = 1, 9 do t[i] = t end return cmsgpack.pack(t)`, oom},
		{`return cjson.decode('[' .. ('{},'):rep(1e6) .. '1]')`, oom},
		{`redis.call('set', 'k', ('x'):rep(1e6)) local t = {} while true do t[#t + 1] = redis.call('getrange', 'k', #t, -1) end`, oom},

		{`local function f() f() end pcall(f) return 'caught'`, "caught"},
		{`local function f(n) if n > 0 then f(n - 1) end coroutine.yield() end while true do coroutine.wrap(f)(19000) end`, oom},
		{`local function f() f() end f()`, "stack overflow"},
		{`local function f(...) return 1 + f(1, ...) end f()`, "stack overflow"},
		{`coroutine.wrap(function() local function f() f() end f() end)()`, "stack overflow"},
		{`local function f() coroutine.wrap(f)() end f()`, "C stack overflow"},
		{`local function f() ('x'):gsub('x', f) end f()`, "C stack overflow"},
		{`local t = setmetatable({}, {__call = function(t) t() end}) t()`, "stack overflow"},
		{`return ('a'):rep(1e4):match(('a?'):rep(1e4))`, "pattern too complex"},
		{`cjson.decode_max_depth(1e9) return cjson.decode(('['):rep(1e6))`, "too many nested data structures (1001)"},
		{`cjson.encode_max_depth(1e9) local t = {} t[1] = t return cjson.encode(t)`, "excessive nesting (1001)"},
		{`return cmsgpack.unpack(('\145'):rep(1e6))`, "stack overflow"},
		{`return 1` + strings.Repeat("+1", 1e4), "too many syntax levels"},
		{`return KEYS` + strings.Repeat(".a", 1e4), "too many syntax levels"},
		{`if a then ` + strings.Repeat("elseif a then ", 1e4) + "end", "too many syntax levels"},
		{strings.Repeat("type(1)", 2e5), "more than 500000 tokens"},
		{`return math.max(1` + strings.Repeat(",1", 300) + ")", "function or expression too complex"},
		{`return math.max(1` + strings.Repeat(",function() end", 300) + ")", "function or expression too complex"},
		{`local a for i = 1, 2 do ` + strings.Repeat("a = #a[1] ", 7e4) + "end", "function or expression too complex"},
		{`local t = {} for i = 1, 3e4 do t[i] = i end assert(loadstring('return {' .. table.concat(t, ',') .. '}'))`, "more than 20000 constants"},

		// The deepest that is allowed must fit on the stack in WASM too.
		{`return 'deep' or 1` + strings.Repeat("+ARGV[1]", 1990), "deep"},
		{`if not KEYS then ` + strings.Repeat("elseif not KEYS then ", 1990) + "end return 'deep'", "deep"},
		{`local function f(n) if n == 0 then return cjson.encode(cjson.decode(('['):rep(1000) .. (']'):rep(1000))) end
			return (('x'):gsub('x', function() return f(n - 1) end)) end return f(195)`, "[[[{}]]]"},

		// What is shared or dropped does not count.
		{`local function f(n) if n > 0 then f(n - 1) return end local s = ('x'):rep(1e6) end for n = 100, 1, -1 do f(n) end return 'fits'`, "fits"},
		{`local s, t = ('x'):rep(1e6), {} for i = 1, 100 do t[i] = s end for i = 1, 100 do s = s:upper() end return 'fits'`, "fits"},
	} {
		t.Run(c[0][:min(len(c[0]), 80)], func(t *testing.T) {
			s := open(t)
			s.expect(s.do("EVAL", c[0], "0"), c[1])
			s.restart()
			s.expect(s.do("EVAL", "return ('fine'):rep(1)", "0"), "fine")
		})
	}
}

func TestACyclicReplyEndsInAnError(t *testing.T) {
	s := open(t)
	reply := s.do("EVAL", "local t = {} t[1] = t return t", "0")
	for reply.Kind() == resp.KindArray {
		reply = reply.Elems()[0]
	}
	s.expect(reply, "ERR reached lua stack limit")
}

func TestALibraryCannotGrowForEver(t *testing.T) {
	s := open(t)
	s.do("FUNCTION", "LOAD", "#!lua name=hoard\nlocal t = {} redis.register_function('keep', function() t[#t + 1] = (#t .. 'x'):rep(2e5) end)")
	for range 100 {
		if reply := s.do("FCALL", "keep", "0"); reply.IsError() {
			s.expect(reply, "OOM")
			return
		}
	}
	t.Error("the library passed the sandbox's limit")
}

func TestACoroutineEndsWithItsCall(t *testing.T) {
	for _, restart := range []bool{false, true} {
		s := open(t)
		s.do("FUNCTION", "LOAD", `#!lua name=co
local started, fresh, get
redis.register_function('start', function()
	fresh = coroutine.wrap(function() return 'fresh' end)
	started = coroutine.create(function() local v = 'kept' get = function() return v end coroutine.yield() end)
	coroutine.resume(started)
end)
redis.register_function('look', function() return coroutine.status(started) .. ' ' .. get() .. ' ' .. fresh() end)`)
		if s.do("FCALL", "start", "0"); restart {
			s.restart()
		}
		s.expect(s.do("FCALL", "look", "0"), "dead kept fresh")
	}
}

func TestEvalKeepsItsLatest500Scripts(t *testing.T) {
	s := open(t)
	digest := func(script string) string { return s.do("EVAL", "return redis.sha1hex(ARGV[1])", "0", script).Text() }
	loaded, first, second := s.do("SCRIPT", "LOAD", "return").Text(), digest("return 0"), digest("return 1")
	for i := range 501 {
		if s.do("EVAL", "return "+strconv.Itoa(i), "0"); i == 250 {
			s.do("EVALSHA", first, "0")
			s.restart()
		}
	}
	if !s.do("SCRIPT", "EXISTS", loaded, first, second).Equal(resp.Array(resp.Int(1), resp.Int(1), resp.Int(0))) {
		t.Error("the wrong script was evicted")
	}
}

// A damaged snapshot must be refused, or else leave functions that run without a panic.
func TestDamagedLibrariesDoNoHarm(t *testing.T) {
	s := open(t)
	s.do("FUNCTION", "LOAD", `#!lua name=m
local t, f = {1, a = 2, b = 3, c = {}, d = 5, [9] = 6}
redis.register_function('use', function()
	f = f or {('ab'):gmatch('.'), coroutine.wrap(function() end), cjson.new().encode}
	for i = 1, 3 do pcall(f[i], 1) t[#t + 2] = t.a t['k' .. #t] = next(t, 'b') end
end)`)
	s.do("FCALL", "use", "0")
	section := stateSection(s)
	for at := range section {
		for _, change := range []byte{1, 0xff} {
			damaged := slices.Clone(section)
			damaged[at] += change
			fresh, r := open(t), codec.NewReader(damaged)
			if fresh.Server().Table.Find("fcall").State.Load(r); r.Err() == nil {
				fresh.do("FCALL", "use", "0")
				stateSection(fresh)
			}
		}
	}
}

func stateSection(s *sandbox) []byte {
	var w codec.Writer
	s.Server().Table.Find("fcall").State.Save(&w)
	return w.Bytes()
}

// FuzzEval holds that no source panics, and that whatever runs can be saved.
func FuzzEval(f *testing.F) {
	f.Add(`local t = {1, a = "b", [2.5] = ...} for k, v in pairs(t) do t[k] = k .. #t end return cjson.encode(t)`)
	f.Add(`local function f(a, ...) a, arg = pcall(a.find, a, "(%w-)%f[%W]") return a end return f [[x y]] --[=[ ]=]`)
	f.Add(`repeat local x = coroutine.wrap(function() return struct.pack(">i3", 0x10 % 3 ^ 2) end)() until x or not x`)
	f.Fuzz(func(t *testing.T, script string) {
		s := open(t)
		if s.Exec(s.runner, "EVAL_RO", script, "0"); s.Busy() {
			s.Advance(5000)
			s.ask("SCRIPT", "KILL")
			s.finish(nil)
		}
		s.restart()
	})
}
