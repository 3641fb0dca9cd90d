package respserver_test

import (
	"context"
	"io"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/respserver"
	"github.com/kvplay/kvplay/engine/transcript"
	"github.com/kvplay/kvplay/internal/redis"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type client struct {
	*redis.Conn
	t *testing.T
}

// dial leaves its connection open until after the server has stopped, which Serve must cope with.
func dial(t *testing.T, addr string) client {
	t.Helper()
	conn, err := redis.Dial(addr)
	must(t, err)
	context.AfterFunc(t.Context(), func() { time.AfterFunc(time.Second, func() { conn.Close() }) })
	return client{conn, t}
}

func (c client) send(lines ...string) {
	c.t.Helper()
	var commands [][]string
	for _, line := range lines {
		args, err := transcript.Split(line)
		must(c.t, err)
		commands = append(commands, args)
	}
	must(c.t, c.Send(commands...))
}

func (c client) read() string {
	c.t.Helper()
	reply, err := c.Receive()
	must(c.t, err)
	return strings.Join(strings.Fields(transcript.Style{Raw: true}.Format(reply)), " ")
}

func (c client) expect(want string) {
	c.t.Helper()
	if got := c.read(); got != want {
		c.t.Fatalf("got %.100q, want %.100q", got, want)
	}
}

func (c client) do(line, want string) {
	c.t.Helper()
	c.send(line)
	c.expect(want)
}

// until repeats a command until its reply holds a text.
func (c client) until(line, want string) {
	c.t.Helper()
	for start := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		c.send(line)
		if got := c.read(); strings.Contains(got, want) {
			return
		} else if time.Since(start) > redis.Timeout {
			c.t.Fatalf("%s still gives %q, without %q", line, got, want)
		}
	}
}

// exchange sends bytes, and returns all that comes before the server hangs up.
func exchange(t *testing.T, addr, request string, halfClose bool) string {
	t.Helper()
	socket, err := net.Dial("tcp", addr)
	must(t, err)
	defer socket.Close()
	must(t, socket.SetDeadline(time.Now().Add(redis.Timeout)))
	_, err = io.WriteString(socket, request)
	must(t, err)
	if halfClose {
		must(t, socket.(*net.TCPConn).CloseWrite())
	}
	response, err := io.ReadAll(socket)
	must(t, err)
	return string(response)
}

// wrapping hides that its connections are sockets, as TLS does.
type wrapping struct{ net.Listener }

func (l wrapping) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return struct{ net.Conn }{conn}, err
}

func runWrapped(t *testing.T) (addr string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	go func() { _ = respserver.New(respserver.Options{}).Serve(t.Context(), wrapping{listener}) }()
	return listener.Addr().String()
}

func TestEndsOfAConnection(t *testing.T) {
	direct, wrapped := respserver.RunT(t).Addr(), runWrapped(t)
	for _, c := range []struct {
		request, want string
		halfClose     bool
	}{
		{"SET a \"x y\"\r\nGET a\n*2\r\n$3\r\nDEL\r\n$1\r\n", "+OK\r\n$3\r\nx y\r\n", true},
		{"PING\r\n*1\r\n\r\nPING\r\n", "+PONG\r\n-ERR Protocol error: expected '$', got ' '\r\n", false},
		{"PING\r\n", "+PONG\r\n", true},
		{"QUIT\r\nDEL a\r\n", "+OK\r\n", false},
		{"POST / HTTP/1.1\r\nHost: x\r\n\r\nDEL a\r\n", "", false},
		{"GET / HTTP/1.1\r\nHost: x\r\nDEL a\r\n", "", false},
		{"BLPOP none 0.02\r\n*x\r\n", "*-1\r\n-ERR Protocol error: invalid multibulk length\r\n", false},
		{"EVAL 'for i=1,2000000 do end return 1' 0\r\nEXISTS a\r\n", ":1\r\n:1\r\n", true},
	} {
		for _, addr := range []string{direct, wrapped} {
			if got := exchange(t, addr, c.request, c.halfClose); got != c.want {
				t.Errorf("%q: got %q, want %q", c.request, got, c.want)
			}
		}
	}
}

func TestStoppedClock(t *testing.T) {
	server := respserver.RunTWith(t, respserver.Options{StoppedAt: time.Unix(1000, 0)})
	addr := server.Addr()
	c, waiter := dial(t, addr), dial(t, addr)
	c.do("SET k v EX 60", "OK")
	waiter.send("PING", "BLPOP jobs 30")
	waiter.expect("PONG")
	server.Advance(59 * time.Second)
	waiter.expect("")
	c.do("PTTL k", "1000")
	c.do("TIME", "1059 0")
}

func TestAdvancingARunningClock(t *testing.T) {
	server := respserver.RunT(t)
	addr := server.Addr()
	waiter := dial(t, addr)
	waiter.send("PING", "BLPOP jobs 1800.1")
	waiter.expect("PONG")
	server.Advance(30 * time.Minute)
	waiter.expect("")
}

func TestClosedWaiterTakesNothing(t *testing.T) {
	addr := respserver.RunT(t).Addr()
	c, gone, next := dial(t, addr), dial(t, addr), dial(t, addr)
	gone.send("BLPOP jobs 0", "SET late 1")
	c.until("INFO clients", "blocked_clients:1")
	next.send("BLPOP jobs 0")
	c.until("INFO clients", "blocked_clients:2")
	must(t, gone.Close())
	c.until("INFO clients", "blocked_clients:1")
	c.do("RPUSH jobs a", "1")
	next.expect("jobs a")
	c.do("EXISTS late", "0")
}

func TestPipelineSentBeforeAnyReplyIsRead(t *testing.T) {
	addr := respserver.RunT(t).Addr()
	c, text := dial(t, addr), strings.Repeat("x", 10_000)
	const count = 3000 // far more than the sockets hold
	for i := range count {
		must(t, c.Send([]string{"ECHO", strconv.Itoa(i) + text}))
	}
	for i := range count {
		c.expect(strconv.Itoa(i) + text)
	}
}

func TestSlowReaderHoldsUpOnlyItself(t *testing.T) {
	addr := respserver.RunT(t).Addr()
	slow, c := dial(t, addr), dial(t, addr)
	const size, count = 4 << 20, 40
	reply, err := c.Do("SET", "big", strings.Repeat("x", size))
	if err != nil || !reply.Equal(resp.OK) {
		t.Fatal(reply.Text(), err)
	}
	slow.send(append(strings.Split(strings.Repeat("GET big,", count), ",")[:count], "SET done 1")...)
	slow.Await(redis.Timeout)
	c.do("EXISTS done", "0")
	for range count {
		if reply, err := slow.Receive(); err != nil || len(reply.Text()) != size {
			t.Fatal(len(reply.Text()), err)
		}
	}
	slow.expect("OK")
}

func TestSlowSubscriberIsDropped(t *testing.T) {
	addr := respserver.RunT(t).Addr()
	slow, c := dial(t, addr), dial(t, addr)
	slow.do("SUBSCRIBE news", "subscribe news 1")
	message := strings.Repeat("x", 1<<20)
	for sent := 0; ; sent++ {
		reply, err := c.Do("PUBLISH", "news", message)
		must(t, err)
		if dropped := reply.Int() == 0; dropped && sent < 32 || sent > 100 {
			t.Fatalf("%d subscribers after %d MB", reply.Int(), sent)
		} else if dropped {
			return
		}
	}
}

func TestThousandConnections(t *testing.T) {
	addr := respserver.RunT(t).Addr()
	c, waiters := dial(t, addr), make([]client, 1000)
	for i := range waiters {
		waiters[i] = dial(t, addr)
		waiters[i].send("PING", "BLPOP jobs 0")
		waiters[i].expect("PONG")
	}
	for i, waiter := range waiters {
		c.do("RPUSH jobs "+strconv.Itoa(i), "1")
		waiter.expect("jobs " + strconv.Itoa(i))
	}
}

func TestEndlessScript(t *testing.T) {
	addr := respserver.RunT(t).Addr()
	looping, c := dial(t, addr), dial(t, addr)
	c.do("CONFIG SET busy-reply-threshold 20", "OK")
	looping.send("EVAL 'while true do end' 0")
	c.until("PING", "BUSY")
	c.do("SCRIPT KILL", "OK")
	if got := looping.read(); !strings.HasPrefix(got, "ERR Script killed by user") {
		t.Fatal(got)
	}
	looping.send("EVAL 'while true do end' 0") // Serve must still return
	c.until("PING", "BUSY")
}

func TestLimitsFollowTheConfiguration(t *testing.T) {
	addr := respserver.RunT(t).Addr()
	c := dial(t, addr)
	c.do("CONFIG SET proto-max-bulk-len 1mb", "OK")
	if got := exchange(t, addr, "*1\r\n$1048577\r\n", false); got != "-ERR Protocol error: invalid bulk length\r\n" {
		t.Error(got)
	}
	c.do("CONFIG SET requirepass secret", "OK")
	if got := exchange(t, addr, "*11\r\n", false); got != "-ERR Protocol error: unauthenticated multibulk length\r\n" {
		t.Error(got)
	}
}

// The server looks ahead in a pipeline once there are many keys. That must change no reply.
func TestPipelineOverManyKeys(t *testing.T) {
	addr := respserver.RunT(t).Addr()
	dial(t, addr).do("DEBUG POPULATE 10000", "OK")
	var request, want string
	for i := range 1000 {
		n := strconv.Itoa(i * 7)
		request += command("GET", "key:"+n) + command("EVAL", "return 1", "1", "") + "EXISTS none\r\n"
		want += string(resp.Append(nil, resp.Bulk("value:"+n), resp.RESP2)) + ":1\r\n:0\r\n"
	}
	want += "-ERR Protocol error: invalid bulk length\r\n"
	if got := exchange(t, addr, request+"*2\r\n$3\r\nGET\r\n$x\r\n", false); got != want {
		t.Errorf("got %d bytes that end in %q", len(got), got[max(len(got)-60, 0):])
	}
}

// The sizes are about those at which an argument gets a buffer of its own, and at which that grows.
func TestLargeValuesComeBackWhole(t *testing.T) {
	var request, want []byte
	random := rand.NewChaCha8([32]byte{})
	for _, size := range []int{1000, 10_000, 16_300, 16_384, 16_400, 33_000, 100_000, 1_200_000, 20_000} {
		value, key := make([]byte, size), strconv.Itoa(size)
		_, _ = random.Read(value)
		request = append(request, command("SET", key, string(value), "EX", "60")+command("HSET", "h", key, string(value))...)
		request = append(request, command("APPEND", key, "!")+command("GET", key)+command("HGET", "h", key)...)
		for _, reply := range []resp.Reply{resp.OK, resp.Int(1), resp.Int(size + 1), resp.Bulk(string(value) + "!"), resp.Bulk(string(value))} {
			want = resp.Append(want, reply, resp.RESP2)
		}
	}
	for _, addr := range []string{respserver.RunT(t).Addr(), runWrapped(t)} {
		if got := exchange(t, addr, string(request), true); got != string(want) {
			t.Errorf("got %d bytes that differ from the %d expected", len(got), len(want))
		}
	}
}
