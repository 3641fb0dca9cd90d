package transcript

import (
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/resp"
)

func list(words string) resp.Reply { return resp.Array(resp.Bulks(strings.Fields(words))...) }

func TestCompare(t *testing.T) {
	const never, loosely, always = 0, 1, 2
	page := func(cursor, keys string) resp.Reply { return resp.Array(resp.Bulk(cursor), list(keys)) }
	for _, c := range []struct {
		text  string
		reply resp.Reply
		fits  int
	}{
		{"GET a\n\"x\"  ", resp.Bulk("x"), always},
		{"GET a\nx", resp.Bulk("x"), loosely},
		{"GET a\n\"я\"", resp.Bulk("я"), loosely},
		{"GET a\n\"y\"", resp.Bulk("x"), never},
		{"GET a\n\nprose", resp.Nil, loosely},
		{"GET a\n\nx", resp.Bulk("x"), never},
		{"MGET a b c\n1\n\n3\n\nprose", resp.Array(resp.Bulk("1"), resp.Nil, resp.Bulk("3")), loosely},
		{"LRANGE l 0 -1\n1) \"b\"\n2) \"a\"", list("a b"), never},
		{"LRANGE l 0 -1\n1) \"a\"\n2) \"b\"", list("a"), never},
		{"LRANGE l 0 -1\n1) \"a\"\n...\n4) \"<any>\"", list("a b c d"), always},
		{"LRANGE l 0 -1\n...\n3) \"c\"", list("a b c d"), never},
		{"KEYS *\n1) \"b\"\n2) \"a\"", list("a b"), always},
		{"KEYS *\n1) \"<any>\"\n2) \"a\"", list("a b"), always},
		{"KEYS *\n1) \"a\"\n2) \"a\"", list("a b"), never},
		{"SMEMBERS s\n1) \"b\"\n2) \"a\"", list("a b"), loosely},
		{"SMEMBERS s\n(in any order)\n1) \"b\"\n2) \"a\"", list("a b"), always},
		{"SMEMBERS s\n(in any order)\n1~ \"b\"\n2~ \"a\"", list("a b"), never},
		{"HGETALL h\nb\n2\na\n1", list("a 1 b 2"), loosely},
		{"HGETALL h\nb\n1\na\n2", list("a 1 b 2"), never},
		{"TTL k\n(integer) <1..60>", resp.Int(60), always},
		{"TTL k\n(integer) <1..60>", resp.Int(600), never},
		{"TTL k\n(integer) <1..60>", resp.Int(-1), never},
		{"TTL k\n(integer) 59", resp.Int(60), never},
		{"SPOP s\n\"a\"", resp.Bulk("b"), loosely},
		{"SPOP s\n\"a\"", resp.Nil, never},
		{"SPOP s\n(nil)", resp.Bulk("b"), never},
		{"TIME\n1) \"1\"\n2) \"2\"", list("3 4"), loosely},
		{"TIME\nnoon\nsharp", list("3 4"), never},
		{"XADD s * a 1\n\"5-0\"", resp.Bulk("7-1"), loosely},
		{"XADD s 5-0 a 1\n\"5-0\"", resp.Bulk("7-1"), never},
		{"SCAN 0\n113792", page("17", "a"), loosely},
		{"SCAN 0\n1) \"0\"\n2) 1) \"b\"\n   2) \"a\"", page("0", "a b"), always},
		{"SCAN 0\n0\nb", page("0", "a"), never},
		{"INFO\n# Server", resp.Fail("NOAUTH no"), never},
	} {
		step := Read("> " + c.text)[0]
		_, loose := Comparison{}.Compare(step, c.reply)
		_, strict := Comparison{Strict: true}.Compare(step, c.reply)
		if loose != (c.fits >= loosely) || strict != (c.fits == always) {
			t.Errorf("%q against %q: loose %v, strict %v", c.text, Style{}.Format(c.reply), loose, strict)
		}
	}
}

// FuzzCompare holds that any text can be compared, and that a reply fits its own printed form.
func FuzzCompare(f *testing.F) {
	f.Add("> HSCAN h 0\n(in any order)\n1) <any>\n...\n\n> SCAN\n0\n> TTL k\n<1..2>", "a b")
	f.Fuzz(func(t *testing.T, text, words string) {
		reply := resp.Array(resp.Bulk("0"), list(words))
		for _, step := range Read(text) {
			if lines, _ := (Comparison{}).Compare(step, reply); lines > len(step.Output) {
				t.Errorf("%d lines of %q", lines, step.Output)
			}
			step.Output = Style{}.For(step.Args).Lines(reply)
			if _, ok := (Comparison{}).Compare(step, reply); !ok && !HasPattern(step.Output) {
				t.Errorf("%q does not fit itself", step.Output)
			}
		}
	})
}
