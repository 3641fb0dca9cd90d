package stream

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/dstest"
)

var limits = &ds.Limits{StreamNodeMaxEntries: 4, StreamNodeMaxBytes: 4096, StreamIdmpDuration: 100, StreamIdmpMaxsize: 2}

func add(s *Stream) ID {
	id := ID{Ms: s.LastID.Ms + 1}
	s.Add(id, []string{"field", id.String()}, limits)
	return id
}

func TestEntriesAgreeWithASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	s := New(limits)
	var model []ID
	for step := range 3000 {
		switch id := (ID{Ms: s.LastID.Ms - random.Uint64N(20)}); random.IntN(12) {
		case 0, 1:
			s.Delete(id)
			model = slices.DeleteFunc(model, func(other ID) bool { return other == id })
		case 2:
			s.Trim(Trim{MinID: id})
			model = slices.DeleteFunc(model, func(other ID) bool { return other.Before(id) })
		case 3:
			const keep = 6
			removed := s.Trim(Trim{ByLen: true, MaxLen: keep, Approx: true})
			if model = model[removed:]; removed > 0 && len(model) < keep || len(model) >= keep+int(limits.StreamNodeMaxEntries) {
				t.Fatalf("step %d: trimming to about %d left %d", step, keep, len(model))
			}
		case 4:
			s.SetLastID(s.Newest())
		default:
			model = append(model, add(s))
		}
		var got []ID
		s.Walk(ID{}, MaxID, func(id ID, pairs []string) bool {
			got = append(got, id)
			return pairs[1] == id.String()
		})
		if !slices.Equal(got, model) {
			t.Fatalf("step %d: the stream holds %v, want %v", step, got, model)
		}
		s = dstest.Restored(t, s, Load)
	}
}

func TestDeliveriesAgreeWithAQueue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	s := New(limits)
	empty := s.Bytes()
	s.AddGroup("g").AddConsumer("ann", 0)
	var model []ID // by age
	for step := range int64(3000) {
		g, id := s.Group("g"), ID{Ms: random.Uint64N(30)}
		had := slices.Contains(model, id)
		model = slices.DeleteFunc(model, func(other ID) bool { return other == id })
		switch random.IntN(3) {
		case 0:
			g.Assign(id, g.Consumer("ann"), step/5, 1)
			model = append(model, id)
		case 1:
			g.Assign(id, nil, 0, 1)
			model = slices.Insert(model, g.Released()-1, id)
		default:
			if g.Ack(id) != had {
				t.Fatalf("step %d: Ack(%v) should give %v", step, id, had)
			}
		}
		var got []ID
		g.ByAge(func(p *Pending) bool {
			got = append(got, p.ID)
			return true
		})
		if !slices.Equal(got, model) || g.Released()+g.Consumer("ann").List().Len() != len(model) {
			t.Fatalf("step %d: pending are %v, want %v", step, got, model)
		}
		s = dstest.Restored(t, s, Load)
	}
	if s.Group("g").Destroy(); s.Bytes() != empty {
		t.Errorf("with its group gone, the stream takes %d bytes, want %d", s.Bytes(), empty)
	}
}

func TestMessagesAreForgottenInTime(t *testing.T) {
	p := &New(limits).Producers
	p.Record("shop", "first", ID{Ms: 5000}, 5000)
	p.Record("shop", "second", ID{Ms: 9000}, 9000)
	for _, c := range []struct {
		now                 int64
		producers, messages int
	}{{104_999, 1, 2}, {105_000, 1, 1}, {109_000, 0, 0}} {
		p.Forget(c.now)
		if producers, messages := p.Tracked(); producers != c.producers || messages != c.messages {
			t.Errorf("at %d, %d producers have %d messages, want %v", c.now, producers, messages, c)
		}
	}
}

func TestDamagedSnapshotsAreRefusedOrWork(t *testing.T) {
	s := New(limits)
	g := s.AddGroup("g")
	ann := g.AddConsumer("ann", 5)
	for range 6 {
		id := add(s)
		g.Assign(id, ann, 7, 1)
		s.Producers.Record("shop", id.String(), id, 7)
	}
	s.Delete(ID{Ms: 4})
	dstest.Damage(t, s, Load, func(s *Stream) {
		s.Delete(add(s))
		s.Trim(Trim{ByLen: true, MaxLen: 2, Policy: DelRef})
		s.Producers.Forget(1 << 40)
		s.RadixTree()
	})
}
