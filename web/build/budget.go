package main

import (
	"fmt"
	"strings"
)

const firstReplyBytes = 560_000

// A budget caps the brotli size of files that are downloaded together.
type budget struct {
	what  string
	limit int // bytes
	paths []string
}

func (s *site) budgets() []budget {
	return []budget{{
		what:  "the first reply",
		limit: firstReplyBytes,
		paths: append(s.paths("sandbox.css", "sandbox.js", "core.wasm"), "index.html"),
	}, {
		what:  "a page with widgets",
		limit: 15_000,
		paths: append(s.paths("embed.js"), "embed.js"),
	}}
}

// paths lists the named entries of the manifest, with the chunks that they import.
func (s *site) paths(names ...string) []string {
	var paths []string
	for _, name := range names {
		paths = append(append(paths, s.manifest[name].Path), s.manifest[name].Imports...)
	}
	return paths
}

func (s *site) checkBudgets() error {
	for _, b := range s.budgets() {
		total, err := b.check(s.files)
		if err != nil {
			return err
		}
		fmt.Printf("%s needs %d of %d KB brotli\n", b.what, total/1000, b.limit/1000)
	}
	return nil
}

func (b budget) check(files map[string][]byte) (total int, err error) {
	var table strings.Builder
	for _, name := range b.paths {
		packed, ok := files[name+".br"]
		if !ok {
			return 0, fmt.Errorf("%s needs %q, which was not built", b.what, name)
		}
		total += len(packed)
		fmt.Fprintf(&table, "\n%9d  %s", len(packed), name)
	}
	if total > b.limit {
		return 0, fmt.Errorf("%s needs %d bytes brotli, past its budget of %d:%s", b.what, total, b.limit, &table)
	}
	return total, nil
}
