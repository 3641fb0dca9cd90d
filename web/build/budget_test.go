package main

import (
	"strings"
	"testing"

	"github.com/kvplay/kvplay/web/manifest"
)

func TestTheFirstReplyHasABudget(t *testing.T) {
	s := &site{files: map[string][]byte{"index.html.br": make([]byte, 150_000)}, manifest: manifest.Manifest{}}
	for _, name := range []string{"sandbox.css", "sandbox.js", "chunk.js", "worker.js", "core.wasm", "full.wasm"} {
		s.files[name+".br"] = make([]byte, 150_000)
		s.manifest[name] = manifest.File{Path: name}
	}
	s.manifest["sandbox.js"] = manifest.File{Path: "sandbox.js", Imports: []string{"chunk.js"}}
	firstReply := s.budgets()[0]
	if total, err := firstReply.check(s.files); total != 900_000 || err != nil {
		t.Errorf("at the budget: got %d, %v", total, err)
	}
	s.files["chunk.js.br"] = make([]byte, 150_001)
	if _, err := firstReply.check(s.files); err == nil || !strings.Contains(err.Error(), "150001  chunk.js") {
		t.Errorf("past the budget: got %v", err)
	}
}
