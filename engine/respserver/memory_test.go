package respserver_test

import (
	"bufio"
	"io"
	"net"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/respserver"
	"github.com/kvplay/kvplay/internal/redis"
)

var (
	megabyte = strings.Repeat("x", 1<<20)
	small    = respserver.Options{MemoryLimit: 2 << 20} // so buffers may take 133 MB
)

func command(args ...string) string { return string(resp.AppendCommand(nil, args...)) }

// send writes on a new connection, as far as the server lets it.
func send(t *testing.T, addr, head, body string, times int) *net.TCPConn {
	t.Helper()
	socket, err := net.Dial("tcp", addr)
	must(t, err)
	t.Cleanup(func() { socket.Close() })
	must(t, socket.SetDeadline(time.Now().Add(redis.Timeout)))
	for _, err = io.WriteString(socket, head); err == nil && times > 0; times-- {
		_, err = io.WriteString(socket, body)
	}
	return socket.(*net.TCPConn)
}

// In each case, every connection is within its own limits, and together they would hold 640 MB.
func TestBuffersAreBoundedInTotal(t *testing.T) {
	const clients, each, heapCap = 20, 32, 300 << 20
	for name, c := range map[string]struct {
		head, body string
		halfClose  bool
	}{
		"a half-sent argument":  {head: "*1\r\n$500000000\r\n", body: megabyte},
		"a half-sent command":   {head: "*1000\r\n", body: "$1048576\r\n" + megabyte + "\r\n"},
		"a finished command":    {head: "*33\r\n$6\r\nEXISTS\r\n", body: "$1048576\r\n" + megabyte + "\r\n"},
		"behind a blocked one":  {head: "BLPOP none 0\r\n", body: command("ECHO", megabyte)},
		"unread replies":        {body: "GET big\r\n"},
		"unread, after the end": {body: "GET big\r\n", halfClose: true},
	} {
		t.Run(name, func(t *testing.T) {
			addr := respserver.RunTWith(t, small).Addr()
			bystander := dial(t, addr)
			bystander.do("SET big "+megabyte, "OK")
			for range clients {
				if socket := send(t, addr, c.head, c.body, each); c.halfClose {
					must(t, socket.CloseWrite())
				}
				bystander.do("PING", "PONG")
			}
			if held := memory().HeapAlloc; held > heapCap {
				t.Errorf("the server holds %d MB", held>>20)
			}
			bystander.do("STRLEN big", "1048576")
		})
	}
}

func TestTheLargestClientIsToldWhy(t *testing.T) {
	addr := respserver.RunTWith(t, small).Addr()
	argument := "$1048576\r\n" + megabyte + "\r\n"
	largest := send(t, addr, "*1000\r\n", argument, 120)
	other := send(t, addr, "*31\r\n$6\r\nEXISTS\r\n", argument, 29)
	if got, _ := io.ReadAll(largest); !strings.HasPrefix(string(got), "-OOM connection closed: all clients' buffers together passed 133.00M") {
		t.Errorf("the largest got %q", got)
	}
	_, err := io.WriteString(other, argument+"QUIT\r\n")
	must(t, err)
	if got, _ := io.ReadAll(other); string(got) != ":0\r\n+OK\r\n" {
		t.Errorf("the other got %q", got)
	}
}

func memory() (stats runtime.MemStats) {
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats
}

func TestAnAnnouncedArgumentTakesNoMemory(t *testing.T) {
	addr := respserver.RunT(t).Addr()
	before := memory().TotalAlloc
	exchange(t, addr, "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$500000000\r\nx", true)
	if taken := memory().TotalAlloc - before; taken > 1<<20 {
		t.Errorf("it took %d bytes", taken)
	}
}

func TestALargeValueIsNotCopied(t *testing.T) {
	const count = 10
	value := strings.Repeat(megabyte, 4)
	for _, args := range [][]string{{"SET", "k", value}, {"SET", "k", value, "EX", "60"}, {"HSET", "h", "f", value}} {
		socket, request := send(t, respserver.RunT(t).Addr(), "", "", 0), resp.AppendCommand(nil, args...)
		replies, before := bufio.NewReader(socket), memory().TotalAlloc
		for range count {
			_, err := socket.Write(request)
			must(t, err)
			if reply, err := resp.Parse(replies); err != nil || reply.IsError() {
				t.Fatal(reply.Text(), err)
			}
		}
		if each := (memory().TotalAlloc - before) / count; each >= 2*uint64(len(value)) {
			t.Errorf("%.5q takes %d bytes", args, each)
		}
	}
}

func TestAValueDoesNotHoldALargerRequest(t *testing.T) {
	c, value := dial(t, respserver.RunT(t).Addr()), megabyte[:20_000]
	before := memory().HeapAlloc
	for i := range 50 {
		must(t, c.Send([]string{"MSET", "large", megabyte, strconv.Itoa(i), value}))
		c.expect("OK")
	}
	if after := memory().HeapAlloc; after > before+10<<20 {
		t.Errorf("the server holds %d MB more", (after-before)>>20)
	}
}
