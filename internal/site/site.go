// Package site is kvplay's one http.Handler. It serves the static files of the
// asset build, and stores and renders shared sessions; it never runs the engine.
package site

import (
	"io"
	"io/fs"
	"net/http"
)

// Config is what a home gives the handler.
type Config struct {
	Files fs.FS // the static site
}

// New returns the handler for every route.
func New(config Config) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, "ok\n")
	})
	mux.Handle("GET /", &static{files: config.Files})
	return secure(mux)
}
