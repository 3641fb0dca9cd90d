package engine_test

import (
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine"
)

// Each of these commands reads a small language of its own from the argument INPUT.
var parsers = []struct{ line, sample string }{
	{"ARGREP array - + RE INPUT", `^(a|[[:digit:]b-d]+){1,3}\.?$`},
	{"ACL SETUSER ann INPUT", "(%R~a* &c +@read -get +config|get)"},
	{"CONFIG SET notify-keyspace-events INPUT", "KEA"},
	{"CONFIG SET maxmemory INPUT", "1gb"},
	{"CONFIG SET client-output-buffer-limit INPUT", "pubsub 1mb 2kb 3"},
	{"CONFIG SET latency-tracking-info-percentiles INPUT", "50 99.9"},
	{"INCRBYFLOAT number INPUT", "0x1.8p+10"},
	{"ZRANGEBYSCORE zset INPUT +inf", "(1.5e-3"},
	{"XADD stream INPUT a 1", "18446744073709551615-*"},
	{"BITFIELD bits INCRBY INPUT #1 1", "i64"},
	{"SORT zset BY INPUT", "w_*->field"},
	{"SET sketch INPUT; PFCOUNT sketch; PFADD sketch a; PFMERGE all sketch", "HYLL\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80\x7f\xff"},
	{"FUNCTION LOAD INPUT", "#!lua name=a\nredis.register_function{function_name='f', callback=function() end, flags={'no-writes'}}"},
	{"EVAL return(cjson.encode(cjson.decode(ARGV[1]))) 0 INPUT", `{"a":[1e3,null,"\ud83d\ude00"]}`},
	{"EVAL return(cmsgpack.pack(cmsgpack.unpack(ARGV[1]))) 0 INPUT", "\x82\xa1a\x92\xcb\x3f\xf8\x00\x00\x00\x00\x00\x00\xc0\xd0\xff\xdc\x00\x01\x01"},
	{"EVAL return{struct.unpack(ARGV[1],struct.pack(ARGV[1],1,2,3,4,5))} 0 INPUT", ">!4i3c1xsd"},
	{"EVAL return(('a(b)c1'):gsub(ARGV[1],ARGV[1])) 0 INPUT", "(%a-)%b()[^%d]()%f[%w]%1?"},
	{"EVAL return(ARGV[1]:format(1,2.5,'a',4)) 0 INPUT", "%-5d%+.3g%q%#x"},
}

func FuzzArgument(f *testing.F) {
	for i, parser := range parsers {
		f.Add(uint8(i), parser.sample)
	}
	f.Fuzz(func(t *testing.T, which uint8, input string) {
		s := simulate(t, engine.New(simulationOptions))
		parser := parsers[int(which)%len(parsers)]
		for line := range strings.SplitSeq("ARSET array 0 ab1. c; ZADD zset 1 a; "+parser.line, "; ") {
			args := strings.Fields(line)
			for i := range args {
				args[i] = strings.ReplaceAll(args[i], "INPUT", input)
			}
			if answer := s.step(event{args: args}); input == parser.sample && strings.Contains(answer, " -ERR") {
				t.Errorf("%s refuses its sample: %s", line, answer)
			}
		}
		if !s.Busy() {
			s.restart()
		}
	})
}
