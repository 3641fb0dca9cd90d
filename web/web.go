// Package web embeds what the asset build (web/build) writes to web/dist:
// the static site under files/, and its manifest.
package web

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"

	"github.com/kvplay/kvplay/web/manifest"
)

var (
	//go:embed all:dist
	everything embed.FS

	// The manifest is embedded again without files/, so that the linker leaves
	// the site out of the Cloudflare Worker, whose host serves it.
	//
	//go:embed dist/*.*
	topLevel embed.FS
)

// Manifest returns the names of the built files, or says how to build them.
func Manifest() (manifest.Manifest, error) {
	data, err := topLevel.ReadFile("dist/manifest.json")
	if err != nil {
		return nil, errors.New(`this binary was built without its web assets; run "make build" in a checkout and use bin/kvplay`)
	}
	var m manifest.Manifest
	err = json.Unmarshal(data, &m)
	return m, err
}

// Files returns the static site. NAME.br and NAME.gz are compressed copies of NAME.
func Files() fs.FS {
	files, _ := fs.Sub(everything, "dist/files") // fails only for a malformed path
	return files
}
