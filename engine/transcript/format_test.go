package transcript

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/kvplay/kvplay/engine/resp"
)

// cliCase is a line typed into redis-cli, Redis's reply, and what redis-cli printed in each style.
type cliCase struct {
	Line          string
	Protocol      resp.Protocol
	Wire          []byte // empty if the line can't be split
	Terminal, Raw string // Go-quoted, since they need not be UTF-8
}

const cliFile = "testdata/redis-cli.json"

func cliCases(t *testing.T) []cliCase {
	var cases []cliCase
	data, err := os.ReadFile(cliFile)
	if err == nil {
		err = json.Unmarshal(data, &cases)
	}
	if err != nil || len(cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	return cases
}

// check compares our text with redis-cli's, whose CRs a terminal doesn't show.
func (c cliCase) check(t *testing.T) {
	for _, style := range []Style{{Protocol: c.Protocol}, {Protocol: c.Protocol, Raw: true}} {
		want, got := c.Terminal, ErrQuotes.Error()+"\n"
		if style.Raw {
			want = c.Raw
		}
		if args, err := Split(c.Line); err == nil {
			reply, err := resp.Parse(bytes.NewBuffer(c.Wire))
			if err != nil {
				t.Fatalf("%s: %v", c.Line, err)
			}
			got = ""
			for _, line := range style.For(args).Lines(reply) {
				got += line + "\n"
			}
			checkStarts(t, style.For(args), reply)
		}
		if strconv.Quote(got) != want {
			t.Errorf("%s in %+v:\n got %q\nwant %s", c.Line, style, got, want)
		}
	}
}

func checkStarts(t *testing.T, style Style, reply resp.Reply) {
	all := style.Lines(reply)
	for limit := range len(all) + 1 {
		if lines, total := style.FirstLines(reply, limit); total != len(all) || !slices.Equal(lines, all[:limit]) {
			t.Errorf("the first %d of %q: %q of %d", limit, all, lines, total)
		}
	}
}

func TestFormatAsRedisCLI(t *testing.T) {
	for _, c := range cliCases(t) {
		c.check(t)
	}
}

func TestUTF8(t *testing.T) {
	got := Style{UTF8: true}.Format(resp.Bulk("Анна 小明 😀\xff\xd0\x1b\u0085\u202e\u00a0"))
	if want := `"Анна 小明 😀\xff\xd0\x1b\xc2\x85\xe2\x80\xae\xc2\xa0"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheStartOfALongReplyIsCheap(t *testing.T) {
	reply := resp.Array(slices.Repeat([]resp.Reply{resp.Bulk("key"), resp.Array(resp.Double(0.1), resp.Int(1000))}, 100_000)...)
	allocations := testing.AllocsPerRun(1, func() {
		if lines, total := (Style{}).FirstLines(reply, 2); total != 300_000 || !slices.Equal(lines, []string{`     1) "key"`, `     2) 1) "0.1"`}) {
			t.Errorf("%q of %d", lines, total)
		}
	})
	if allocations > 20 {
		t.Errorf("%v allocations", allocations)
	}
}
