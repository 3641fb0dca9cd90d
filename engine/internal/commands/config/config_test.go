package config

import (
	"testing"

	"github.com/kvplay/kvplay/engine/internal/call"
)

// The core build has no table of settings, and relies on call.DefaultConfig alone.
func TestInitialValuesAreTheDefaults(t *testing.T) {
	var config call.Config
	for _, s := range settings {
		if text, err := s.change(&config, s.initial, s.initial); err != nil || text != s.initial {
			t.Errorf("%s: its initial value %q reads as %q, %v", s.name, s.initial, text, err)
		}
	}
	if want := call.DefaultConfig(); config != want {
		t.Errorf("the table gives\n%+v\nand DefaultConfig\n%+v", config, want)
	}
}
