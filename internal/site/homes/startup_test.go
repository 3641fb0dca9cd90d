//go:build homes

package homes

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAServerThatCannotStartSaysWhyInOneLine(t *testing.T) {
	busy := strings.TrimPrefix(startNative(t, newDatabase(t)).url, "http://")
	notes := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(notes, []byte(strings.Repeat("not a database\n", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ flag, value, want string }{
		{"-addr", busy, "address already in use"},
		{"-db", filepath.Join(t.TempDir(), "missing", "kvplay.db"), "no such file or directory"},
		{"-db", notes, "not a database"},
		{"-max-storage", "lots", "such as 500MB"},
		{"-trusted-proxy", "nginx", "neither an IP address"},
		{"-url", "play.example.org", "such as https://"},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		out, err := exec.CommandContext(ctx, binary, "serve", "-addr", "127.0.0.1:0", "-db", newDatabase(t), c.flag, c.value).CombinedOutput()
		cancel()
		if err == nil || strings.Count(string(out), "\n") != 1 {
			t.Errorf("%s %s: got %q (%v), want one line and a failure", c.flag, c.value, out, err)
		}
		contains(t, string(out), c.value, c.want)
	}
}
