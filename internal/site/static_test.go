package site

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"
)

func fetch(path, encodings string) *httptest.ResponseRecorder {
	files := fstest.MapFS{
		"assets/core-1.wasm":    {Data: []byte("plain")},
		"assets/core-1.wasm.br": {Data: []byte("br")},
		"assets/core-1.wasm.gz": {Data: []byte("gzip")},
		"learn/index.html":      {Data: []byte("course")},
	}
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
	r.Header.Set("Accept-Encoding", encodings)
	New(Config{Files: files}).ServeHTTP(w, r)
	return w
}

func TestAFileComesInTheSmallestFormAccepted(t *testing.T) {
	etags := map[string]bool{}
	for accepted, want := range map[string]string{
		"gzip, deflate, br, zstd": "br",
		"gzip, br;q=0":            "gzip",
		"GZIP; q=0.5":             "gzip",
		"":                        "",
	} {
		w := fetch("/assets/core-1.wasm", accepted)
		header := w.Header()
		if header.Get("Content-Encoding") != want || want != "" && w.Body.String() != want ||
			header.Get("Content-Type") != "application/wasm" || header.Get("Vary") != "Accept-Encoding" {
			t.Errorf("accepting %q got %q with %v", accepted, w.Body, header)
		}
		etags[header.Get("ETag")] = true
	}
	if len(etags) != 3 {
		t.Errorf("three forms have the ETags %v", etags)
	}
}

func TestAFolderIsItsIndex(t *testing.T) {
	if got := fetch("/learn/", "").Body.String(); got != "course" {
		t.Errorf("got %q", got)
	}
	if got := fetch("/learn", "").Header().Get("Location"); got != "learn/" {
		t.Errorf("redirected to %q", got)
	}
}

func TestALimitedClientMaySaveAgainAfterTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limit := NewLimiter(1)
		expect := func(client string, want time.Duration) {
			t.Helper()
			if wait, err := limit(client); wait != want || err != nil {
				t.Errorf("%s must wait %v (%v), want %v", client, wait, err, want)
			}
		}
		expect("a", 0)
		time.Sleep(20 * time.Second)
		expect("a", 40*time.Second)
		expect("b", 0)
		time.Sleep(40 * time.Second)
		expect("a", 0)
	})
}
