//go:build oracle

package transcript

import (
	"encoding/json"
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/internal/redis"
	"github.com/kvplay/kvplay/internal/redis/redistest"
)

var record = flag.Bool("record", false, "write what redis-cli prints to "+cliFile)

var cliLines = []string{
	`echo a"b c"`, `echo "a"b`, `echo 'a\'b\n\\c'`, `echo "\xZZ\q\x4\x41\xfF\x+1"`, "echo a\vb", "echo \"a\"\vb", "\vecho\ta ", `echo ""`,
	`echo "a\`, `echo o'zbek`, `echo {"id":1}`, `echo “x”`, "echo\u00a0a", `echo "\a\b\t\n\r\x7f\x00\"\\"`, `echo a\n`, `echo 'a''b'`,
	"ping", "get none", "mget a b", "hgetall none", "smembers none", "lpop none 1", "zincrby z 0 a", "zrange z 0 -1 withscores",
	"debug protocol double", "debug protocol map", "debug protocol set", "debug protocol verbatim", "debug protocol true",
	"info cluster", "INFO cluster modules", "info nothing", "client list x", "cluster info", "latency graph x", "latency graph", "debug htstats 9",
	`eval "return {1,{map={a={1,2}}},{map={b={5}}},{map={c={map={z={1,2}}}}},{map={d={}}},{map={e={{1,2}}}},{map={}},{set={}},{set={q=1}}}" 0`,
	`eval "return {{err='E x'},{ok='fine'},{verbatim_string={format='txt',string='a\\nb\\n'}},4,5,{6,{7,8},false},7,8,{},{{{1,2}},2},11}" 0`,
}

// TestLiveRedisCLI pipes each line into the redis-cli that stands beside redis-server.
func TestLiveRedisCLI(t *testing.T) {
	addr := redistest.Start(t)
	var cases []string
	var err error
	for _, protocol := range []resp.Protocol{resp.RESP2, resp.RESP3} {
		for _, line := range cliLines {
			c := cliCase{Line: line, Protocol: protocol}
			if c.Wire, err = ask(addr, c); err != nil {
				t.Fatal(err)
			}
			c.Terminal, c.Raw = printed(t, addr, c, "--no-raw"), printed(t, addr, c, "--raw")
			c.check(t)
			encoded, _ := json.Marshal(c) // plain strings and numbers
			cases = append(cases, string(encoded))
		}
	}
	if *record {
		if err := os.WriteFile(cliFile, []byte("[\n"+strings.Join(cases, ",\n")+"\n]\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func ask(addr string, c cliCase) ([]byte, error) {
	args, unsplittable := Split(c.Line)
	conn, err := redis.Dial(addr)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if _, err := conn.Do("HELLO", strconv.Itoa(int(c.Protocol))); err != nil || unsplittable != nil {
		return nil, err
	}
	reply, err := conn.Do(args...)
	return resp.Append(nil, reply, c.Protocol), err
}

func printed(t *testing.T, addr string, c cliCase, style string) string {
	host, port, _ := net.SplitHostPort(addr)
	program := filepath.Join(filepath.Dir(os.Getenv(redis.BinaryVar)), "redis-cli")
	cli := exec.Command(program, "-h", host, "-p", port, "-"+strconv.Itoa(int(c.Protocol)), style)
	cli.Stdin = strings.NewReader(c.Line + "\n")
	out, err := cli.Output()
	if err != nil {
		t.Fatalf("%s: %v", c.Line, err)
	}
	return strconv.Quote(strings.ReplaceAll(string(out), "\r\n", "\n"))
}
