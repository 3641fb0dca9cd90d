package differ

// Pools are small, and shared with the data that keys start with, so that a
// random member, ID or range usually meets something.

import (
	"crypto/sha1"
	"encoding/hex"
	"strconv"
	"strings"
)

const (
	members   = "a b c d e a b c 1 2 3 10 -5 1.5 ab"
	integers  = "0 1 2 3 -1 -2 0 1 2 5 -3 10 -10 100"
	scores    = "0 1 2 3 1.5 -1 2.5 10 0.1 1e3 -0 inf -inf 1e-7 1e17 3.0"
	streamIDs = "1-1 2-0 2-1 3-0 5-5 1-1 2-0 0 0-0 0-1 1 2 4 6-0 7-1 9"
	patterns  = "* * a* ? [a-c] [^a]* *1 s* ch* \\a *[ l?st*"
	farFuture = 4_000_000_000 // Unix seconds, in 2096
)

// oddities are values at or past the edge of what some argument accepts.
var oddities = append(strings.Fields(`0 -1 1 -0 +1 01 1.0 1e2 0x10 .5 5. nan inf -inf +inf infinity 1e400 1e-400 1.7976931348623157e308
	2147483647 2147483648 -2147483649 4294967295 4294967296 9007199254740993 4611686018427387904 9223372036854775 9223372036854775806
	9223372036854775807 9223372036854775808 -9223372036854775807 -9223372036854775808 -9223372036854775809 18446744073709551615
	18446744073709551616 18446744073709551615-18446744073709551615 1- -1-1 1-1-1 ( [ (1 [a - + * $ > # nope Анна`),
	"", " ", " 1", "1 ", "a b", "a\r\nb", "\xff\xfe")

// pools holds the values of an argument, by "command name", "group name" or name alone.
var pools = map[string]string{
	"count": "1 2 3 1 2 0 -1 -2 5 100", "limit": "0 1 2 10", "cursor": "0", "bit": "0 1", "rank": "1 2 -1 -2 0",
	"offset": "0 1 2 3 7 8 20 -1", "bitmap offset": "0 1 7 8 13 64 100 1000", "bitfield offset": "0 1 7 13 100 #0 #1 #3",
	"encoding": "u1 u4 u8 i8 i5 u16 i32 u63 i64 u64 i0", "bitmap value": "0 1",
	"bitfield value": "0 1 -1 127 128 255 -129 9223372036854775807", "bitfield increment": "1 -1 100 -200 300 -9223372036854775808",
	"string value": "a hello 10 -5 1.5 3.0e2 ohmytext 9223372036854775807", "ifeq-value": "hello 10 a", "ifne-value": "hello 10 a",
	"ifdeq-digest": "9555e8555c62dcfd 0123456789abcdef", "ifdne-digest": "9555e8555c62dcfd 0123456789ABCDEF",
	"lowerbound": "0 -10 5 11 1.5", "upperbound": "0 10 12 100 20.5", "zincrby increment": scores, "weight": "1 2 0 -1 0.5 inf",
	"db": "0 1 15", "destination-db": "0 1 15", "select index": "0 1 15 0", "index1": "0 1", "index2": "0 1 15",
	"type":       "string list set zset hash stream array",
	"by-pattern": "nosort w_* h_*->f w_*", "get-pattern": "# w_* h_*->f none_*",
	"timeout": "0 0 100 1000.5", "generic timeout": "0 100000", "numreplicas": "0 0 1", "numlocal": "0 0 1",
	"ttl": "0 0 5000000", "restore seconds": "0 100", "frequency": "0 5 255",
	"longitude": "13.361389 15.087269 15 14 -122.27 0 180 -179.9", "latitude": "38.115556 37.502669 37 38 37.8 0 85.05 -85",
	"radius": "0 1 100 200 1000 200000", "width": "1 200 400 400000", "height": "1 200 400 400000", "geo count": "1 2 3 10",
	"group": "g g g g g2", "consumer": "c1 c1 c2 c3", "stream milliseconds": "0 100000", "ms": "0 5000000", "min-idle-time": "0 0 0 1000000",
	"stream id": streamIDs, "lastid": streamIDs, "stream-id": streamIDs, "max-deleted-id": streamIDs, "last-id": "5-5 6-0 9-9 3-0 100",
	"xadd id": "6-0 6-1 7 7-* 5-* 8-1 9-0 20-1 1-1 0-0", "xread id": "0 0 2-0 5-5 $ +", "xreadgroup id": "> > > 0 1-1",
	"stream start": "- - - 0 2 2-1 (1-1 (2 5-5", "stream end": "+ + + 2 3-0 (5-5 (3 9", "threshold": "0 1 2 3 4 100 2-1",
	"entriesread": "0 1 3 -1 100", "entries-added": "5 6 10 0", "pid": "p1 p2", "iid": "i1 i2", "stream count": "1 2 3 10 0",
	"idmp-duration": "100 1000", "idmp-maxsize": "1 2 100",
	"array index": "0 1 2 3 5 9 100 5000", "array start": "0 0 1 3 9", "array end": "0 2 5 10 200", "size": "1 2 3 5 8",
	"argrep start": "- 0 2 +", "argrep end": "+ 5 100 -", "array pattern": "* a* ^a [a-c] b|1 .",
	"channel": "ch1 ch2 news", "shardchannel": "ch1 ch2", "pubsub pattern": "ch* * n?ws ch1", "prefix": "s l h str",
	"protover": "2 3 3 4", "username": "ann ann bob default", "password": "pw pw wrong", "client-id": "999999999",
	"rule":     "on on off >pw nopass ~* ~s* %R~l* &* &ch1 +@all +@read -@write -@dangerous +get -keys +client|getname allkeys resetkeys reset",
	"category": "string list hyperloglog bitmap geo transaction blocking", "command-name": "get set lpush zadd xadd object|encoding eval",
	"function": "first store fail", "library-name": "lib other", "library-name-pattern": "* l* x",
	"parameter": strings.Join(settingNames(), " "), "config|set value": "0 1 2 4 128",
}

var scripts = []string{
	"return {KEYS[1], ARGV[1], #KEYS, #ARGV}",
	"return redis.call('GET', KEYS[1])",
	"return redis.pcall('INCR', KEYS[1])",
	"return {1.9, true, false, 'x', {ok='fine'}, {err='E bad'}, nil, 2}",
	"return tonumber(ARGV[1])",
	"return redis.call('RPUSH', KEYS[1], 1.5, 10)",
	"#!lua flags=no-writes\nreturn redis.call('TYPE', KEYS[1])",
	"return missing",
}

var libraries = []string{
	"#!lua name=lib\nredis.register_function{function_name='first', callback=function(k, a) return a[1] end, flags={'no-writes'}}",
	"#!lua name=other\nredis.register_function('store', function(k, a) return redis.call('SET', k[1], a[1]) end)",
	"#!lua name=lib\nredis.register_function('fail', function() return redis.error_reply('NO way') end)",
}

func itoa(n int) string { return strconv.Itoa(n) }

func (s *sentence) value(arg argument) string {
	if arg.kind == "key" {
		if arg.name != "dst" && s.large && s.isLex() {
			return "flat"
		}
		return s.key(s.group)
	}
	if s.chance(4) {
		return pick(s.generator, oddities)
	}
	for _, scope := range []string{strings.TrimSuffix(s.name, "_ro") + " ", s.group + " ", ""} {
		if pool, ok := pools[scope+arg.name]; ok {
			return s.word(pool)
		}
	}
	switch arg.name {
	case "seconds", "milliseconds", "unix-time-seconds", "unix-time-milliseconds":
		return s.moment(arg.name)
	case "script":
		return pick(s.generator, scripts)
	case "sha1":
		sum := sha1.Sum([]byte(pick(s.generator, scripts)))
		return hex.EncodeToString(sum[:])
	case "function-code":
		return pick(s.generator, libraries)
	case "serialized-value":
		return pick(s.generator, s.payloads)
	case "min", "max", "start", "stop":
		if s.group == "sorted-set" && arg.kind != "integer" {
			return s.bound(arg)
		}
	}
	switch arg.kind {
	case "integer":
		return s.word(integers)
	case "double":
		return s.word(scores)
	case "pattern":
		return s.word(patterns)
	}
	return s.member()
}

// moment draws lifetimes that are over or long, and seldom equal: Redis's clock runs, and the engine's stands.
func (s *sentence) moment(name string) string {
	if s.chance(12) {
		return s.word("0 -1 -100")
	}
	n := int64(100 + 10*s.IntN(1000))
	if strings.HasPrefix(name, "unix") {
		n += pick(s.generator, []int64{farFuture, farFuture, farFuture, 1_000_000})
	}
	if strings.HasSuffix(name, "milliseconds") {
		n *= 1000
	}
	return strconv.FormatInt(n, 10)
}

func (s *sentence) isLex() bool {
	return s.group == "sorted-set" && strings.Contains(s.name, "lex") || (s.name == "zrange" || s.name == "zrangestore") && s.ranges == "BYLEX"
}

func (s *sentence) bound(arg argument) string {
	switch {
	case s.isLex():
		return s.word("- + - + [a (a [b (c [d (e [")
	case arg.kind == "double" || s.ranges == "BYSCORE":
		return s.word("-inf +inf -inf +inf 0 1 (1 2 (3 2.5 10 (-inf")
	}
	return s.word(integers)
}

func (g *generator) member() string {
	if g.large && g.chance(10) {
		return strings.Repeat("x", pick(g, []int{44, 45, 64, 65, 9000}))
	}
	return g.word(members)
}
