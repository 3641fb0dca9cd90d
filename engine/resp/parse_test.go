package resp

import (
	"bytes"
	"strings"
	"testing"
)

var wires = []string{
	"+OK\r\n", "-ERR no\r\n", ":-9223372036854775808\r\n", "$4\r\na\r\nb\r\n", "_\r\n", "#t\r\n", ",1.0e+17\r\n", "(12345678901234567890\r\n",
	"=7\r\ntxt:abc\r\n", "%1\r\n+a\r\n~2\r\n:1\r\n*0\r\n", ">2\r\n$0\r\n\r\n#f\r\n",
}

func TestParseKeepsEveryByte(t *testing.T) {
	for protocol, wires := range map[Protocol][]string{RESP3: wires, RESP2: {"$-1\r\n", "*2\r\n*-1\r\n$-1\r\n"}} {
		for _, wire := range wires {
			reply, err := Parse(bytes.NewBufferString(wire))
			if got := string(Append(nil, reply, protocol)); err != nil || got != wire {
				t.Errorf("%q came back as %q, %v", wire, got, err)
			}
			for n := range len(wire) {
				if _, err := Parse(bytes.NewBufferString(wire[:n])); err == nil {
					t.Errorf("%q passed for a whole reply", wire[:n])
				}
			}
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, wire := range []string{
		"HTTP/1.1 400 Bad Request\r\n", "+OK\n", ",\r\n", ":x\r\n", "$1\r\nabc\r\n", "=1\r\na\r\n", "*-2\r\n", "$999999999999\r\n", "*999999999999\r\n",
		strings.Repeat("*1\r\n", 2*maxNesting) + ":1\r\n",
	} {
		if _, err := Parse(bytes.NewBufferString(wire)); err == nil {
			t.Errorf("%.30q was accepted", wire)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, wire := range append(wires, "|1\r\n+a\r\n+b\r\n!1\r\nx\r\n") {
		f.Add(wire)
	}
	f.Fuzz(func(t *testing.T, wire string) {
		if reply, err := Parse(bytes.NewBufferString(wire)); err == nil {
			first := Append(nil, reply, RESP3)
			again, err := Parse(bytes.NewBuffer(first))
			if err != nil || !bytes.Equal(Append(nil, again, RESP3), first) {
				t.Errorf("%q did not survive: %v", first, err)
			}
		}
	})
}
