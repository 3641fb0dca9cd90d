package syntax

import (
	"reflect"
	"strings"
	"testing"
)

// placeless checks that each word stands where its Arg says, and clears the places.
func placeless(t *testing.T, text string, args []Arg) []Arg {
	t.Helper()
	for i := range args {
		arg := &args[i]
		if !strings.HasPrefix(text[arg.NameAt:], arg.Name) || !strings.HasPrefix(text[arg.TokenAt:], arg.Token) {
			t.Errorf("Parse(%q) misplaces %+v", text, arg)
		}
		arg.NameAt, arg.TokenAt, arg.Args = 0, 0, placeless(t, text, arg.Args)
	}
	return args
}

func TestParse(t *testing.T) {
	token := func(s string) Arg { return Arg{Type: PureToken, Token: s} }
	for text, want := range map[string][]Arg{
		"":                   nil,
		"key to:key...":      {{Type: Key, Name: "key"}, {Type: Key, Name: "to", Multiple: true}},
		"ip:port":            {{Type: String, Name: "ip:port"}},
		"[NX|EX s:int]":      {{Type: OneOf, Optional: true, Args: []Arg{token("NX"), {Type: Integer, Name: "s", Token: "EX"}}}},
		"BY <=|~>":           {{Type: OneOf, Token: "BY", Args: []Arg{token("="), token("~")}}},
		"[GET p:pattern]...": {{Type: Pattern, Name: "p", Token: "GET", Optional: true, Multiple: true, MultipleToken: true}},
		"[ID id...]":         {{Type: String, Name: "id", Token: "ID", Optional: true, Multiple: true}},
		"NO [at:time]":       {token("NO"), {Type: UnixTime, Name: "at", Optional: true}},
		"<AT x:float y>...": {{
			Type: Block, Token: "AT", Multiple: true, MultipleToken: true, Args: []Arg{{Type: Double, Name: "x"}, {Type: String, Name: "y"}},
		}},
	} {
		if got, ok := Parse(text); !ok || !reflect.DeepEqual(placeless(t, text, got), want) {
			t.Errorf("Parse(%q) = %+v, %v; want %+v", text, got, ok, want)
		}
	}
	for _, text := range []string{"[a", "a]", "<a]", "a|b"} {
		if _, ok := Parse(text); ok {
			t.Errorf("Parse(%q) succeeded", text)
		}
	}
}
