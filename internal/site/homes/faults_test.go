//go:build homes

package homes

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/kvplay/kvplay/engine/session"
)

// A limit on the size of files makes writes fail as they do on a full disk.
func TestAFullDiskRefusesSavesAndKeepsLinks(t *testing.T) {
	database := newDatabase(t)
	cmd := exec.Command("sh", "-c", `ulimit -f 2048 && exec "$@"`, "sh", binary, "serve", "-addr", "127.0.0.1:0", "-db", database)
	s := start(t, cmd, func() error { return cmd.Process.Signal(os.Interrupt) })
	var links []string
	for noise := make([]byte, 100_000); ; {
		rand.Read(noise)
		r, err := s.try("POST", "/api/sessions", example("filler", noise))
		if err != nil || len(links) > 100 {
			t.Fatalf("after %d saves: %v", len(links), err)
		}
		if r.status != http.StatusCreated {
			contains(t, r.body, `"unavailable"`)
			break
		}
		links = append(links, "/s/"+r.answer(t).ID)
	}
	if len(links) == 0 {
		t.Fatal("nothing was saved before the disk filled")
	}
	for _, link := range append(links, "/") {
		s.get(t, link)
	}
	_ = s.stop() // it may complain of the disk
	s = startNative(t, database)
	for _, link := range links {
		s.get(t, link)
	}
	s.post(t, http.StatusCreated, example("after", nil))
}

// stall sends some text on a new connection, and then neither sends nor reads.
func (s *server) stall(t *testing.T, text string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	if _, err := io.WriteString(conn, text); err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestSlowClientsHoldUpNobody(t *testing.T) {
	s := startNative(t, newDatabase(t))
	var silent net.Conn
	for range 100 {
		silent = s.stall(t, "GET / HTTP/1.1\r\nHost: loc")
		s.stall(t, "POST /api/sessions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n\x1f\x8b")
	}
	s.get(t, "/s/"+s.post(t, http.StatusCreated, example("meanwhile", nil)).ID)

	_ = silent.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(silent); err != nil {
		t.Errorf("a client that never finished its headers was kept: %v", err)
	}
}

// A page is held in memory until its reader has taken it.
func TestReadersOfLongTranscriptsAreFewAtATime(t *testing.T) {
	s := startNative(t, newDatabase(t))
	long := session.Session{}
	for range 120 {
		long.Entries = append(long.Entries, session.Entry{Kind: session.Reply, Text: strings.Repeat("<", 60_000)})
	}
	link := "/s/" + s.post(t, http.StatusCreated, gzipped(long.Encode())).ID
	var readers []net.Conn
	for status := make([]byte, len("HTTP/1.1 200")); string(status) != "HTTP/1.1 503"; {
		reader := s.stall(t, fmt.Sprintf("GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", link))
		if _, err := io.ReadFull(reader, status); err != nil || len(readers) > 40 {
			t.Fatalf("reader %d got %q, %v", len(readers), status, err)
		}
		readers = append(readers, reader)
	}
	s.get(t, "/s/"+s.post(t, http.StatusCreated, example("short", nil)).ID)
	for _, reader := range readers {
		reader.Close()
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if r, err := s.try("GET", link+".txt", nil); r.status == http.StatusOK {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("after the readers left: %d, %v", r.status, err)
		}
	}
}

func TestAnUploadThatUnpacksToAGigabyteIsRefused(t *testing.T) {
	member := gzipped(make([]byte, 10<<20))
	bomb := bytes.Repeat(member, session.MaxPackedBytes/len(member))
	inBothHomes(t, settings{}, func(t *testing.T, s *server) {
		contains(t, s.post(t, http.StatusRequestEntityTooLarge, bomb).Message, "32 MiB when unpacked")
	})
}
