package main

import (
	"encoding/json"

	"github.com/kvplay/kvplay/internal/notices"
)

// noteBundled takes the licences of the files that esbuild's metafile says it put into its outputs.
func (s *site) noteBundled(metafile string) error {
	var built struct {
		Outputs map[string]struct{ Inputs map[string]any }
	}
	if err := json.Unmarshal([]byte(metafile), &built); err != nil {
		return err
	}
	for _, out := range built.Outputs {
		for file := range out.Inputs {
			if err := s.notices.AddBundled(file); err != nil {
				return err
			}
		}
	}
	return nil
}

// addNotices publishes the licences of all that a browser downloads. It follows the last bundle.
func (s *site) addNotices() error {
	err := s.notices.AddGo("./wasm/engine", "js", "wasm")
	s.files[notices.FileName] = s.notices.Text()
	return err
}
