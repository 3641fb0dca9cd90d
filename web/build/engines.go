package main

// This file compiles an engine for each row of feature.Builds.

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"github.com/kvplay/kvplay/engine/feature"
	"github.com/kvplay/kvplay/web/build/tighten"
)

const enginePath = "github.com/kvplay/kvplay/engine"

// hotPackages are on the path of every command, or of every element of a large one.
// In WASM a call is slow, and so is an assertion to an interface.
var hotPackages = []string{
	"internal/...", "runtime/...", "math", "math/bits", "math/rand/v2", "strings", "strconv", "unicode/utf8", "cmp", "slices",
	"sync/...", "iter", "crypto/sha1",
	enginePath, enginePath + "/console", enginePath + "/console/wire", enginePath + "/resp", enginePath + "/transcript",
	enginePath + "/internal/call", enginePath + "/internal/chars", enginePath + "/internal/codec", enginePath + "/internal/ds/...", enginePath + "/internal/glob",
	enginePath + "/internal/keyspace", enginePath + "/internal/lua", enginePath + "/internal/num", enginePath + "/internal/wide", enginePath + "/internal/word",
	enginePath + "/internal/argv", enginePath + "/internal/collection", enginePath + "/internal/counters", enginePath + "/internal/servers",
	enginePath + "/internal/commands/debug", enginePath + "/internal/commands/keys", enginePath + "/internal/commands/strs",
	enginePath + "/internal/search/eval", enginePath + "/internal/search/index", enginePath + "/internal/search/text", enginePath + "/internal/commands/search",
	enginePath + "/internal/search/expr", enginePath + "/internal/commands/aggregate",
	enginePath + "/internal/commands/scripting", enginePath + "/internal/commands/timeseries",
	enginePath + "/internal/commands/jsons", enginePath + "/internal/jsonpath",
	enginePath + "/internal/commands/vectors/...",
	enginePath + "/internal/commands/hashes", enginePath + "/internal/commands/lists", enginePath + "/internal/commands/sets", enginePath + "/internal/commands/zsets",
	enginePath + "/internal/murmur", enginePath + "/internal/sketch", enginePath + "/internal/commands/bf", enginePath + "/internal/commands/cf",
	enginePath + "/internal/commands/cms", enginePath + "/internal/commands/topk", enginePath + "/internal/commands/tdigests",
}

// compilerFlags turn inlining off outside hotPackages, as it swells the download. Within them, wasm/engine/default.pgo
// has the compiler inline more along the path of a command. The last flag that matches a package wins.
func compilerFlags() []string {
	flags := []string{"-gcflags=all=-l"}
	for _, pattern := range hotPackages {
		flags = append(flags, "-gcflags="+pattern+"=")
	}
	return flags
}

func engineFile(build feature.Build) string { return build.Name + ".wasm" }

// An engine is a build as Go links it, and as it is served.
type engine struct{ linked, module []byte }

// compileEngines compiles one build at a time, so that each finds in Go's cache all that it shares with those before.
func compileEngines() ([]engine, error) {
	var jobs sync.WaitGroup
	engines, failures := make([]engine, len(feature.Builds)), make([]error, len(feature.Builds))
	for i, build := range feature.Builds {
		e := &engines[i]
		if e.linked, failures[i] = link(build); failures[i] != nil {
			break
		}
		jobs.Go(func() { e.module, failures[i] = tighten.Module(e.linked, tighten.Chosen()) })
	}
	jobs.Wait()
	return engines, errors.Join(failures...)
}

func link(build feature.Build) ([]byte, error) {
	out := filepath.Join(scratchDir, engineFile(build))
	args := slices.Concat([]string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-w -buildid=", "-tags=" + build.Tags()}, compilerFlags())
	compile := exec.Command("go", append(args, "-o", out, "./wasm/engine")...)
	compile.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if _, err := output(compile); err != nil {
		return nil, err
	}
	return os.ReadFile(out)
}

func (s *site) addEngines() error {
	engines, err := compileEngines()
	for i, engine := range engines {
		s.addHashed(engineFile(feature.Builds[i]), engine.module)
	}
	return err
}

// buildsConstant is the value of BUILDS, which web/src/assets.d.ts declares.
func buildsConstant() string {
	var rows []map[string]any
	for _, build := range feature.Builds {
		rows = append(rows, map[string]any{"name": build.Name, "features": append([]string{}, build.Features.Names()...)})
	}
	text, _ := json.Marshal(rows) // strings cannot fail
	return string(text)
}
