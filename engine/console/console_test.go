package console

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/transcript"
)

func TestPastes(t *testing.T) {
	needsEveryFeature(t)
	for _, c := range []struct{ name, text, want string }{
		{"as saved on Windows", "\ufeffSET a 1\r\n\r\n# note\r\nGET a\r\n", "OK\n\"1\""},
		{"with outputs", "> SET a 1\nOK\n> GET a\n\"2\"", "OK\n\"1\""},
		{"a command added with no prompt", "> SET a 1\nOK\nget a", "OK\n[unprompted]"},
		{"the same after a blank line", "> SET a 1\nOK\n\nGET a", "OK\n[unprompted]"},
		{"outputs and prose that start with a command's name", "> GET a\nPING\n\nGET reads a key.\nKeys expire\nget size()", "(nil)"},
		{"a note", "user:1:cart -> the cart of user 1", "[not-a-command]"},
		{"a lesson with no prompts", "Strings\nSet a key first.\nSET a Hi.\nIt's read like this:\nget a\nset\nKEYS takes a pattern.\nset nx is a lock.\n" +
			"u:1 -> a user\nЧто дальше?\nGETT a\nSTRLEN a -> 3", "OK\n\"Hi.\"\n(error) ERR unknown command 'GETT', with args beginning with: 'a' \n(integer) 3\n[prose]"},
		{"prose alone", "字符串。\n常用命令：\n• 获取长度。", "[only-prose]"},
		{"commands that end as sentences do", "SET a Hi.\nSET b Hi!\nECHO Why?\nnope", "OK\nOK\n\"Why?\"\n(error) ERR unknown command 'nope'"},
		{"commands of many words that end so", "RPUSH l a b c.\nRPUSH l a b c.\nrpush l a b c.\nRPUSH l a b c.", "(integer) 3\n(integer) 6\n(integer) 9\n(integer) 12"},
		{"an open quote", "SET til o'zbek", "Invalid argument(s)"},
		{"a shell line", "```\n$ redis-cli SET a 1\n$ redis-cli --scan --pattern 'a*'\n```", "OK\n\"a\""},
		{"a scan of nothing", "redis-cli --scan", ""},
		{"an option", "redis-cli --bigkeys", "[unsupported-option]"},
		{"a transaction", "127.0.0.1:6379> MULTI\n127.0.0.1:6379(TX)> INCR a\n127.0.0.1:6379(TX)> EXEC", "OK\nQUEUED\n1) (integer) 1"},
		{"waits", "SET a 1 EX 60\n:wait 3s\nTTL a\n:wait\n:nap 3s", "OK\n(integer) 57\n[bad-wait]\n[unknown-directive]"},
		{"a timeout before the next line", "SET a 1 EX 60\nBRPOP q 10\nTTL a", "OK\n(nil)\n(integer) 50"},
		{"a timeout that is the output", "> BRPOP q 10\n(nil)", "(nil)"},
		{"a timeout at a bare prompt", "w> BRPOP q 10\n> PING\nw>", "PONG\n(nil)"},
		{"two connections", "w> BRPOP q 10\n> LPUSH q a", "(integer) 1\n1) \"q\"\n2) \"a\""},
		{"a hangup", "SELECT 2\nQUIT\nPING", "OK\nOK\n[closed]\nPONG"},
		{"text", "SET n Анна\nGET n", "OK\n\"Анна\""},
		{"a large reply", "SETRANGE a 20000000 x\nGET a", "(integer) 20000001\n[too-large]"},
	} {
		t.Run(c.name, func(t *testing.T) { newRig(t, Options{Record: true}).expect(c.text, c.want) })
	}
}

func TestPromptsFollowTheConnection(t *testing.T) {
	needsEveryFeature(t)
	r := newRig(t, Options{Record: true})
	r.play("> SELECT 2\n> MULTI\nw> SUBSCRIBE news")
	var prompts []string
	for _, conn := range r.Connections() {
		prompts = append(prompts, conn.Prompt)
	}
	if want := []string{"127.0.0.1:6379[2](TX)> ", "w(subscribed mode)> "}; !slices.Equal(prompts, want) {
		t.Errorf("got %q, want %q", prompts, want)
	}
	for _, name := range []string{"two words", "redis", "a>b", strings.Repeat("n", 65)} {
		if err := r.Connect(name); !errors.Is(err, errBadName) {
			t.Errorf("the name %q gave %v", name, err)
		}
	}
}

func TestTheClockRunsBetweenTextsAndNotWithinOne(t *testing.T) {
	r := newRig(t, Options{Record: true})
	r.Submit(&Job{Text: "SET a 1 PX 5000\nKEYS none\nKEYS none\nPTTL a"})
	for r.Ready() {
		r.Step()
		r.micros += 1_000_000
	}
	if r.flush(); r.last().Text != "(integer) 5000" {
		t.Errorf("the paste ended in %q", r.last().Text)
	}
	r.expect("PTTL a", "(integer) 4000")
	if ms, ok := r.Idle(); ms != 4000 || !ok {
		t.Errorf("it would sleep %d ms, %v", ms, ok)
	}
	r.Pause(true)
	r.micros += 60_000_000
	r.Pause(false)
	r.expect("PTTL a", "(integer) 4000")
	r.expect("BLPOP q 1", "")
	r.micros += 1_000_000
	if got := r.settle(); got != "(nil)" {
		t.Errorf("the timeout printed %q", got)
	}
}

func TestLinesWaitForABlockedConnectionUntilInterrupted(t *testing.T) {
	r := newRig(t, Options{Record: true})
	r.expect("SELECT 3\nBLPOP q 0", "OK")
	r.expect("SET dropped 1", "")
	r.Interrupt("")
	r.expect("RPUSH q a\nKEYS *", "[interrupted]\n(integer) 1\n1) \"q\"")
	if db := r.Connections()[0].DB; db != 3 {
		t.Errorf("it came back on database %d", db)
	}
}

func TestALongReplyIsShortenedInItsEntry(t *testing.T) {
	c := New(Options{Record: true})
	line := c.Run("DEBUG POPULATE 5000 ключ\nKEYS *")[3]
	if wait, ok := c.Idle(); wait > 100 || !ok {
		t.Error("the console does not ask for the step that sends the whole reply")
	}
	whole := c.Flush().Wholes[0]
	got := []int{whole.Index, line.Lines, strings.Count(line.Text, "\n"), strings.Count(whole.Text, "ключ"), strings.Count(whole.Escaped, `\xd0\xba`)}
	if want := []int{3, 5000, 999, 5000, 5000}; !slices.Equal(got, want) || !strings.HasPrefix(whole.Escaped, line.Escaped) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAWholeReplyIsWhatTheCommandSaw(t *testing.T) {
	c := New(Options{Record: true})
	c.Run("SETRANGE s 99999 a\nSETRANGE s 99998 a")
	c.Flush()
	c.Run("GET s\nSETBIT s 799999 0")
	if whole := c.Flush().Wholes[0].Text; !strings.HasSuffix(whole, `aa"`) {
		t.Errorf("it ends in %s", whole[len(whole)-9:])
	}
}

func TestReportGivesEachStepItsOwnReply(t *testing.T) {
	needsEveryFeature(t)
	c := New(Options{})
	var got []string
	c.Submit(&Job{
		Text: "w> SUBSCRIBE n\n> PUBLISH n a\n> PUBLISH n b\nw>\n> BLPOP q 1\n(nil)",
		Report: func(step transcript.Step, reply resp.Reply, protocol resp.Protocol) {
			got = append(got, step.Text+": "+strings.Join(transcript.Style{Protocol: protocol, Raw: true}.Lines(reply), " "))
		},
	})
	for c.Ready() {
		c.Step()
	}
	want := []string{"SUBSCRIBE n: subscribe n 1", "PUBLISH n a: 1", "PUBLISH n b: 1", ": message n a message n b", "BLPOP q 1: "}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func batch(commands ...[]string) []byte {
	var w codec.Writer
	for _, args := range commands {
		w.Strings(args)
	}
	return w.Bytes()
}

func TestABatchIsReplayedAsItRan(t *testing.T) {
	r := newRig(t, Options{})
	r.live.clock = func() int64 { r.micros += 20_000; return r.micros }
	job := &Job{Conn: "w", Batch: batch([]string{"SET", "k", strings.Repeat("v", 200)}, []string{"KEYS", "*"}, []string{"BLPOP", "q", "0"}, []string{"PING"})}
	r.Submit(job)
	r.settle()
	if c := r.recovered(Moved); string(c.live.snapshot()) != string(r.live.snapshot()) || len(job.Values) != 2 || job.Done {
		t.Errorf("the recovered state differs, or the job has come to %+v", job)
	}
	if r.play("RPUSH q a"); len(job.Values) != 4 || !job.Done {
		t.Errorf("once woken, the job has come to %+v", job)
	}
}

func TestABatchAllocatesNothingForEachCommand(t *testing.T) {
	c := New(Options{})
	commands := batch(slices.Repeat([][]string{{"INCR", "n"}, {"GET", "missing"}}, 1000)...)
	job := &Job{}
	allocations := testing.AllocsPerRun(10, func() {
		*job = Job{Batch: commands}
		c.Submit(job)
		c.Step()
		c.Flush()
	})
	if allocations > 40 || !job.Done || len(job.Values) != 2000 || job.Values[1998].Reply.Int() != 11_000 {
		t.Errorf("%v allocations gave %d values", allocations, len(job.Values))
	}
}
