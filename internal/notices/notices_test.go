package notices

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyLinkedModulesAreListed(t *testing.T) {
	n := Notices{}
	if err := n.AddGo("../../wasm/engine", "js", "wasm"); err != nil {
		t.Fatal(err)
	}
	text := string(n.Text())
	for want, listed := range map[string]bool{"Go: LICENSE": true, "gopher-lua": true, "Yusuke Inuzuka": true, "sqlite": false, "go-redis": false} {
		if strings.Contains(text, want) != listed {
			t.Errorf("%q is listed: %v", want, !listed)
		}
	}
}

func TestABundledFileBringsEveryLicenceAboveIt(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"@a/b/LICENSE.md", "@a/b/lib/COPYING", "@a/b/lib/license.js", "@a/b/other/LICENSE", "bare/index.js", "@redis/client/index.js"} {
		path := filepath.Join("node_modules", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(name), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	n := Notices{}
	for _, file := range []string{"node_modules/@a/b/lib/license.js", "web/src/own.ts"} {
		if err := n.AddBundled(file); err != nil {
			t.Fatal(err)
		}
	}
	if len(n) != 2 || n["@a/b (npm): LICENSE.md"] == "" || n["@a/b (npm): lib/COPYING"] == "" {
		t.Errorf("got %q", n)
	}
	if err := n.AddBundled("node_modules/bare/index.js"); err == nil {
		t.Error("a package with no licence was accepted")
	}
	if err := n.AddBundled("node_modules/@redis/client/index.js"); err != nil || !strings.Contains(n["@redis/client (npm): LICENSE"], "Permission is hereby granted") {
		t.Errorf("a kept licence was not used: %v", err)
	}
}
