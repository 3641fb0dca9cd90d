package engine_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine"
)

func TestRandomFieldsAreFair(t *testing.T) {
	const expected = 100 // picks of each field, so that 50 is five standard deviations
	for _, c := range []struct{ fields, count int }{{10, 3}, {10, -3}, {600, 20}, {600, 300}, {600, -20}} {
		s := open(engine.Options{Seed: 1})
		for i := range c.fields {
			s.Do("HSET h " + strconv.Itoa(i) + " x")
		}
		picks := map[string]int{}
		for range expected * c.fields / max(c.count, -c.count) {
			for _, field := range s.Do("HRANDFIELD h " + strconv.Itoa(c.count)).Elems() {
				picks[field.Text()]++
			}
		}
		for i := range c.fields {
			if n := picks[strconv.Itoa(i)]; n < expected/2 || n > expected*3/2 {
				t.Errorf("%+v: field %d was picked %d times, want about %d", c, i, n, expected)
			}
		}
	}
}

func TestRepliesThatRepeatPastTheLimitAreRefused(t *testing.T) {
	s := open(engine.Options{MemoryLimit: 1 << 20})
	s.Do("HSET h a 1")
	for range 1000 {
		s.Do("XADD s * a 1")
	}
	for _, line := range []string{
		"HRANDFIELD h -9223372036854775807",
		"XREAD STREAMS " + strings.Repeat("s ", 1000) + strings.Repeat("0 ", 1000),
	} {
		if reply := s.Do(line); !strings.HasPrefix(reply.Text(), "OOM ") {
			t.Errorf("%.40s gave %d elements and no OOM error", line, len(reply.Elems()))
		}
	}
}

func TestClaimingReaderWakesWhenAnEntryIsIdleEnough(t *testing.T) {
	s := open(engine.Options{Now: 1000})
	s.Do("XGROUP CREATE s g $ MKSTREAM")
	s.Exec(s.Connect(""), strings.Fields("XREADGROUP GROUP g ann BLOCK 0 STREAMS s >")...)
	bob := s.Connect("")
	s.Exec(bob, strings.Fields("XREADGROUP GROUP g bob BLOCK 0 CLAIM 60000 STREAMS s >")...)
	if at, ok := s.Deadline(); ok {
		t.Fatalf("with nothing pending, something is due at %d", at)
	}
	s.Do("XADD s * a 1")
	if early := s.Advance(59_999); len(early) > 0 {
		t.Fatalf("%d answers came early", len(early))
	}
	if outputs := s.Advance(1); len(outputs) != 1 || outputs[0].Conn != bob || len(outputs[0].Reply.Elems()) != 1 {
		t.Errorf("want one answer for the claiming reader, got %+v", outputs)
	}
}
