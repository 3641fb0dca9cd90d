// Package dstest checks what every ds.Value promises about its snapshots.
package dstest

import (
	"bytes"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
)

func save(v ds.Value) []byte {
	var w codec.Writer
	v.Save(&w)
	return w.Bytes()
}

// Restored saves and loads a value, and returns the copy after comparing it, and a clone, with the original.
func Restored[T ds.Value](t *testing.T, v T, load ds.Loader) T {
	t.Helper()
	saved := save(v)
	r := codec.NewReader(saved)
	restored := load(r)
	if r.Err() != nil || r.More() {
		t.Fatalf("loading gave error %v, with bytes left: %v", r.Err(), r.More())
	}
	for _, other := range []ds.Value{restored, v.Clone()} {
		if other.Len() != v.Len() || other.Bytes() != v.Bytes() || other.Encoding() != v.Encoding() || !bytes.Equal(save(other), saved) {
			t.Fatalf("a %s of %d elements in %d bytes was copied as a different %s of %d in %d",
				v.Encoding(), v.Len(), v.Bytes(), other.Encoding(), other.Len(), other.Bytes())
		}
	}
	return restored.(T)
}

// Damage alters each byte of a value's snapshot in turn. Whatever still loads
// goes to use, and must come out of that fit to be saved again.
func Damage[T ds.Value](t *testing.T, v T, load ds.Loader, use func(T)) {
	t.Helper()
	saved, refused := save(v), 0
	for i := range saved {
		for _, flip := range []byte{1, 2, 0x40, 0x80} {
			damaged := bytes.Clone(saved)
			damaged[i] ^= flip
			r := codec.NewReader(damaged)
			loaded := load(r)
			if r.Err() != nil {
				refused++
				continue
			}
			use(loaded.(T))
			Restored(t, loaded.(T), load)
		}
	}
	if refused == 0 {
		t.Error("no damage was refused")
	}
}
