package expr

import (
	"errors"
	"strings"
	"testing"
)

// run evaluates a text in which every property is "a,b". Redis's own answers are in the transcripts of FT.AGGREGATE.
func run(text string, room int64) (Value, error) {
	e, err := Parse(text)
	if err == nil {
		err = e.Bind(func(string) (int, error) { return 0, nil })
	}
	if err != nil {
		return Value{}, err
	}
	env := Env{Values: []Value{Text("a,b")}, Terms: []string{"a"}, Room: room}
	v := e.Eval(&env)
	return v, env.Fault
}

func TestNestingIsBounded(t *testing.T) {
	for name, nest := range map[string]func(n int) string{
		"brackets":  func(n int) string { return strings.Repeat("(", n) + "1" + strings.Repeat(")", n) },
		"calls":     func(n int) string { return strings.Repeat("abs(", n) + "1" + strings.Repeat(")", n) },
		"negations": func(n int) string { return strings.Repeat("! ", n) + "1" },
		"powers":    func(n int) string { return strings.Repeat("1^", n) + "1" },
		"chains":    func(n int) string { return strings.Repeat("@a||", n) + "1" },
	} {
		if _, err := run(nest(MaxDepth-1), 0); err != nil {
			t.Errorf("%s within the limit: %v", name, err)
		}
		if _, err := run(nest(100*MaxDepth), 0); !errors.Is(err, errTooDeep) {
			t.Errorf("%s past the limit: %v", name, err)
		}
	}
}

func TestBuildingIsBounded(t *testing.T) {
	for _, text := range []string{`format("%s%s%s", @a, @a, @a)`, "upper(@a) == lower(@a)", "split(@a)", "timefmt(0)", "contains(@a, @a)"} {
		if _, err := run(text, 1000); err != nil {
			t.Errorf("%s with room: %v", text, err)
		}
		if _, err := run(text, 5); !errors.Is(err, ErrNoRoom) {
			t.Errorf("%s without: %v", text, err)
		}
	}
}

func TestContainsCountsEveryPlace(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 8; i++ {
		texts = append(texts, texts[i]+"a", texts[i]+"b")
	}
	for _, s := range texts {
		for _, part := range texts {
			want := 0.0
			for i := range len(s) + 1 {
				want += flag(strings.HasPrefix(s[i:], part)).Number
			}
			if got := contains(&Env{Room: 100}, []Value{Text(s), Text(part)}).Number; got != want {
				t.Fatalf("%q has %q %v times, not %v", s, part, want, got)
			}
		}
	}
}

// In quadratic time, each of these would take far longer than go test allows.
func TestLongRepetitiveTexts(t *testing.T) {
	const n = 16 << 20
	env, letters := &Env{Room: 4 * n}, Text(strings.Repeat("a", n))
	if got := contains(env, []Value{letters, Text(letters.Text[:n/2])}).Number; got != n/2+1 {
		t.Errorf("contains counted %v", got)
	}
	if got := split(env, []Value{letters, Text(strings.Repeat(",", n)), Text(strings.Repeat("é", n/2) + "a")}).Items(); len(got) != 0 {
		t.Errorf("split left %d pieces", len(got))
	}
	if got := timeFormat(env, []Value{Number(0), Text("%" + strings.Repeat("^", n) + "q")}); got.Kind != KindNull {
		t.Errorf("timefmt gave %d bytes", len(got.Text))
	}
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		"(@a + 1) * -2.5e3 % 7 ^ inf", `!exists(@a\ b) || @c <= 'x\'y' && NULL != 1`, "case(1, substr(@a, -2, 9), nope)", "1 + foo(,2)",
		`timefmt(1e9, "%c %-5d %^B %Ey %")`, `parsetime("Feb 3 04 pm", "%b %e %I %p")`, `geodistance("1,2", 3, 4)`,
		`format("%s%%", split(@a, ",", ""))`, "contains(@a, '') < matched_terms(1)", "month(1e15) - dayofweek(0/0)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := run(text, 1<<20); v.Kind == KindMissing && (err == nil || err.Error() == "") {
			t.Errorf("%q gave neither a value nor an error", text)
		}
	})
}
