package engine_test

import (
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine"
)

var nativeTrace = flag.String("native-trace", "", "a file with the native build's trace, for the WASM build to match")

// trace has a line for each event of the seeded programs, with a checksum of its outputs.
func trace(t *testing.T) string {
	var lines strings.Builder
	for seed := range uint64(*programs) {
		s := simulate(t, engine.New(simulationOptions))
		for _, e := range randomProgram(seed) {
			fmt.Fprintf(&lines, "%d %.80q %x\n", seed, strings.Join(e.args, " "), crc32.ChecksumIEEE([]byte(s.step(e))))
			if s.Busy() {
				break
			}
		}
	}
	return lines.String()
}

// TestNativeAndWASMAgree runs itself again under Node, with the native trace to compare.
func TestNativeAndWASMAgree(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		matchTrace(t)
		return
	}
	file := filepath.Join(t.TempDir(), "trace")
	if err := os.WriteFile(file, []byte(trace(t)), 0o600); err != nil {
		t.Fatal(err)
	}
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	runner := filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "go_js_wasm_exec")
	wasm := exec.CommandContext(t.Context(), "go", "test", "-exec", runner, "-run", t.Name(), ".",
		"-native-trace", file, "-programs", strconv.Itoa(*programs))
	// The WASM runner has only a few kilobytes for the environment.
	wasm.Env = []string{"GOOS=js", "GOARCH=wasm"}
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "GO") || strings.HasPrefix(variable, "PATH=") || strings.HasPrefix(variable, "HOME=") {
			wasm.Env = append([]string{variable}, wasm.Env...)
		}
	}
	if out, err := wasm.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func matchTrace(t *testing.T) {
	if *nativeTrace == "" {
		t.Skip("the native run of this test starts the WASM one")
	}
	native, err := os.ReadFile(*nativeTrace)
	if err != nil {
		t.Fatal(err)
	}
	rest := trace(t)
	for want := range strings.Lines(string(native)) {
		var same bool
		if rest, same = strings.CutPrefix(rest, want); !same {
			t.Fatalf("WASM first differs at: %s", want)
		}
	}
}
