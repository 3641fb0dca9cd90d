package main

// This file builds the service worker, which names the sandbox's files and so comes after them.

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/evanw/esbuild/pkg/api"
)

func (s *site) addServiceWorker() error {
	files := append(s.paths("sandbox.css"), s.sandboxFiles...)
	release, err := json.Marshal(map[string]any{
		"name":   fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, files, s.files["index.html"]))),
		"script": s.manifest["sandbox.js"].Path,
		"files":  files,
	})
	if err != nil {
		return err
	}
	s.files["service-worker.js"], err = s.bundleOne("web/src/offline/service-worker.ts", api.BuildOptions{
		Format: api.FormatIIFE,
		Banner: map[string]string{"js": "const RELEASE = " + string(release) + ";"},
	})
	return err
}
