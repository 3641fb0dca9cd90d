package engine_test

import (
	"io/fs"
	"log"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/internal/oracle/play"
)

// TestTranscripts plays each file on a stopped clock, and again with a snapshot and restore after every event.
func TestTranscripts(t *testing.T) {
	eachFile(t, func(t *testing.T, file, text string) {
		results, err := play.Run(play.NewEngine(play.Epoch), text)
		if check(t, file, results, err); t.Failed() {
			return
		}
		restoring := play.NewEngine(play.Epoch)
		restoring.Restoring = true
		results, err = play.Run(restoring, text)
		if check(t, file, results, err); t.Failed() {
			t.Log("this fails only with a snapshot and restore after every event")
		}
	})
}

// eachFile runs a subtest for every testdata/*.txt under engine, named by the
// folder that holds testdata and the file: "list/blocking".
func eachFile(t *testing.T, test func(t *testing.T, file, text string)) {
	for _, file := range transcriptFiles() {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		family := strings.Replace(path.Base(path.Dir(path.Dir(file))), ".", "engine", 1)
		t.Run(family+"/"+strings.TrimSuffix(path.Base(file), ".txt"), func(t *testing.T) { test(t, file, string(text)) })
	}
}

func transcriptFiles() (files []string) {
	err := fs.WalkDir(os.DirFS("."), ".", func(file string, _ fs.DirEntry, err error) error {
		if path.Ext(file) == ".txt" && path.Base(path.Dir(file)) == "testdata" {
			files = append(files, file)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		log.Fatalf("found no transcripts, or not all: %v", err)
	}
	return files
}

// check fails a test with the first few replies that do not match.
func check(t *testing.T, file string, results []play.Result, err error) {
	t.Helper()
	const most = 10
	wrong := 0
	for _, r := range results {
		if !r.Matches() {
			if wrong++; wrong <= most {
				t.Error(r.Mismatch(file))
			}
		}
	}
	if wrong > most {
		t.Errorf("%s: %d more replies differ", file, wrong-most)
	}
	if err != nil {
		t.Errorf("%s: %v", file, err)
	}
}
