package rdb

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/hash"
	"github.com/kvplay/kvplay/engine/internal/ds/list"
	"github.com/kvplay/kvplay/engine/internal/ds/set"
	"github.com/kvplay/kvplay/engine/internal/ds/zset"
	"github.com/kvplay/kvplay/engine/transcript"
)

var errFull = errors.New("past the memory limit")

// restore reads the body of a payload, with a megabyte to spend.
func restore(body string) (string, ds.Value, error) {
	r, err := Open((&Writer{buf: []byte(body)}).Seal(), func(bytes int64) error {
		if bytes > 1<<20 {
			return errFull
		}
		return nil
	})
	if err != nil {
		return "", nil, err
	}
	return r.Value(&ds.DefaultLimits)
}

// recordedBodies returns the payloads that the transcripts restore, without their seals.
func recordedBodies(t testing.TB) (bodies []string) {
	files, _ := filepath.Glob("../commands/dump/testdata/*.txt")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range transcript.Read(string(text)) {
			if args := step.Args; len(args) > 3 && args[0] == "RESTORE" && len(args[3]) > 10 {
				bodies = append(bodies, args[3][:len(args[3])-10])
			}
		}
	}
	if len(bodies) == 0 {
		t.Fatal("the transcripts have no payloads")
	}
	return bodies
}

var loaders = [ds.TypeCount]ds.Loader{ds.List: list.Load, ds.Set: set.Load, ds.ZSet: zset.Load, ds.Hash: hash.Load}

// Whatever is accepted must be a sound value: one that survives a snapshot and another DUMP.
func FuzzValue(f *testing.F) {
	for _, body := range recordedBodies(f) {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		_, value, err := restore(body)
		if err != nil || value == nil {
			return
		}
		var saved codec.Writer
		value.Save(&saved)
		r := codec.NewReader(saved.Bytes())
		if loaded := loaders[value.Type()](r); r.Err() != nil || loaded.Bytes() != value.Bytes() {
			t.Fatalf("its snapshot has %d bytes of %d: %v", loaded.Bytes(), value.Bytes(), r.Err())
		}
		var w Writer
		if err := w.Value(value); err != nil {
			t.Fatal(err)
		}
		if _, again, err := restore(string(w.buf)); !errors.Is(err, errFull) && (err != nil || again.Len() != value.Len()) {
			t.Fatalf("its dump %q does not come back whole: %v", w.buf, err)
		}
	})
}

func TestRefusesEveryCutPayload(t *testing.T) {
	for _, body := range recordedBodies(t) {
		for end := range len(body) {
			if _, _, err := restore(body[:end]); !errors.Is(err, ErrFormat) {
				t.Fatalf("%q of %q gave %v", body[:end], body, err)
			}
		}
	}
}

func TestStringsComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for size := 0; size < 40_000; size += 1 + size/20 {
		text := make([]byte, size)
		for i := range text {
			text[i] = byte('0' + random.IntN(1+size%7))
		}
		var w Writer
		w.Text(string(text))
		if got, _, err := restore(string(w.buf)); got != string(text) || size > 200 && len(w.buf) >= size {
			t.Fatalf("%d bytes were written as %d, and came back as %d: %v", size, len(w.buf), len(got), err)
		}
	}
}

func TestAsksBeforeUnpacking(t *testing.T) {
	var long, many Writer
	long.Text(strings.Repeat("x", 2<<20))
	many.buf = []byte{typeList, 1, packedNode}
	many.listpack(make([]string, 200_000))
	for _, w := range []Writer{long, many} {
		if _, _, err := restore(string(w.buf)); !errors.Is(err, errFull) {
			t.Errorf("a payload of %d bytes gave %v", len(w.buf), err)
		}
	}
}

func TestNamesTheTypesThatItLacks(t *testing.T) {
	for body, name := range map[string]string{"\x1b": "stream", "\x1c": "array", "\x07": "module"} {
		if _, _, err := restore(body); err == nil || !strings.Contains(err.Error(), name+" values are not available") {
			t.Errorf("a %s gave %v", name, err)
		}
	}
}
