package play

import "testing"

func TestOnlyWrongOutputFails(t *testing.T) {
	for text, want := range map[string]bool{
		"> SET a 1\nOK\n> GET a\n\"1\"": true,
		"> SET a 1\nOK\n> GET a\n1":     false,
		"> SET a 1":                     false,
		"> SET a 1\nOK\n\nOK":           false,
		"w>\nOK":                        false,
		"s> SUBSCRIBE c\n...\n> PUBLISH c x\n(integer) 1\ns>": false,
		"> QUIT\nOK\n(connection closed)\n> PING\nPONG":       true,
	} {
		results, err := Run(NewEngine(Epoch), text)
		if got := err == nil && results[len(results)-1].Matches(); got != want {
			t.Errorf("%q: passed is %v (%v)", text, got, err)
		}
	}
}

func TestUnreadableTranscriptIsAnError(t *testing.T) {
	for _, text := range []string{"", "PING", "> SET a 'x", "> :wiat 1s"} {
		if _, err := Run(NewEngine(Epoch), text); err == nil {
			t.Errorf("%q passed", text)
		}
	}
}
