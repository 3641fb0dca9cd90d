package sqlite

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/internal/store"
)

func mustOpen(t *testing.T, path string) *store.Store {
	t.Helper()
	s, err := Open(t.Context(), path, 1<<30)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestAnyFileNameIsTakenAsItIs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "уроки 100%#1?.db")
	s := mustOpen(t, path)
	link, err := s.Save(t.Context(), []byte("\x00\xff"), "")
	if err := errors.Join(err, s.Close()); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(path, path+".moved"); err != nil {
		t.Fatal(err)
	}
	if body, err := mustOpen(t, path+".moved").Load(t.Context(), link.ID); string(body) != "\x00\xff" {
		t.Errorf("got %q, %v", body, err)
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kvplay.db")
	if _, err := mustOpen(t, path).Writer.Exec(`PRAGMA user_version = 99`); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), path, 0); err == nil || !strings.Contains(err.Error(), "a newer kvplay") {
		t.Errorf("got %v", err)
	}
}

func TestAFullDiskFailsOneSaveAndLosesNothing(t *testing.T) {
	s := mustOpen(t, filepath.Join(t.TempDir(), "kvplay.db"))
	link, err := s.Save(t.Context(), []byte("early"), "")
	if err != nil {
		t.Fatal(err)
	}
	// Past this count SQLite fails with the same error as on a full disk.
	if _, err := s.Writer.Exec(`PRAGMA max_page_count = 20`); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Save(t.Context(), make([]byte, 1<<20), ""); err == nil || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("got %v", err)
	}
	if body, err := s.Load(t.Context(), link.ID); string(body) != "early" {
		t.Errorf("got %q, %v", body, err)
	}
	if _, err := s.Save(t.Context(), []byte("small"), ""); err != nil {
		t.Error(err)
	}
}
