package frozen

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/console"
	"github.com/kvplay/kvplay/engine/console/lesson"
	"github.com/kvplay/kvplay/engine/session"
	"github.com/kvplay/kvplay/internal/store/sqlite"
)

var freeze = flag.Bool("freeze", false, "make the folder of the current version, if it is missing")

func TestEveryVersionIsFrozen(t *testing.T) {
	current := int(new(session.Session).Encode()[len("kvplay\x00")])
	for version := 1; version <= current; version++ {
		dir := fmt.Sprintf("testdata/v%d", version)
		if _, err := os.Stat(dir); err == nil {
			continue
		}
		if !*freeze || version != current {
			t.Fatalf("%s is missing", dir)
		}
		freezeInto(t, dir)
	}
}

func freezeInto(t *testing.T, dir string) {
	check(t, os.MkdirAll(dir, 0o750))
	write := func(name string, data []byte) { check(t, os.WriteFile(filepath.Join(dir, name), data, 0o600)) }
	before, after, _ := strings.Cut(string(read(t, "../../engine/testdata/stored.txt")), "\n# saved here\n")
	write("after.txt", []byte(after))

	c := console.New(autosaving)
	first := c.Flush()
	lesson.Play(c, before)
	check(t, c.Attach("note", "kept with the session"))
	for i, update := range []console.Update{first, c.Flush()} {
		for name, piece := range map[string][]byte{"log-%d": update.Log, "state-%d-snapshot": update.Snapshot, "state-%d-then-patch": update.Patch} {
			if piece != nil {
				write(fmt.Sprintf(name, i), piece)
			}
		}
	}

	saved, err := c.Session("One of everything")
	check(t, err)
	write("transcript.txt", []byte(saved.Text()))
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(saved.Encode())
	check(t, err)
	check(t, packer.Close())
	write("session.kvplay", packed.Bytes())

	db, err := sqlite.Open(t.Context(), filepath.Join(dir, "links.db"), capacity)
	check(t, err)
	link, err := db.Save(t.Context(), packed.Bytes(), "")
	check(t, err)
	check(t, db.Close())
	write("link.txt", []byte(link.ID+" "+link.Token))
}
