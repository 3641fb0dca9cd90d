package hash

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/dstest"
)

func TestHashAgreesWithMaps(t *testing.T) {
	for _, entries := range []int64{512, 20} {
		limits := &ds.Limits{HashMaxListpackEntries: entries, HashMaxListpackValue: 64}
		random := rand.New(rand.NewPCG(1, uint64(entries)))
		h, values, deadlines := new(Hash), map[string]string{}, map[string]int64{}
		for now := range int64(5000) {
			field, value := strconv.Itoa(random.IntN(60)), strconv.Itoa(random.IntN(1000))
			_, had := values[field]
			answer := had
			switch random.IntN(5) {
			case 0:
				answer, values[field] = !h.Set(field, value, limits), value
				delete(deadlines, field)
			case 1:
				answer, values[field] = !h.Update(field, value, limits), value
			case 2:
				answer = h.Delete(field)
				delete(values, field)
				delete(deadlines, field)
			default:
				if had {
					deadlines[field] = now + random.Int64N(20)*10
					h.SetDeadline(field, deadlines[field])
				}
			}
			if answer != had {
				t.Fatalf("at %d: field %s was there: %v, but the hash said otherwise", now, field, had)
			}
			checkExpiry(t, h, now, values, deadlines)
			if now%50 == 0 {
				h = dstest.Restored(t, h, Load)
			}
		}
	}
}

func checkExpiry(t *testing.T, h *Hash, now int64, values map[string]string, deadlines map[string]int64) {
	t.Helper()
	expired := h.ExpireFields(now)
	for field, at := range deadlines {
		if slices.Contains(expired, field) != (at <= now) {
			t.Fatalf("at %d: %v expired, and %s was due at %d", now, expired, field, at)
		}
		if at <= now {
			delete(values, field)
			delete(deadlines, field)
		}
	}
	got := map[string]string{}
	h.Each(func(field, value string) bool {
		got[field] = value
		return true
	})
	if !maps.Equal(got, values) || h.Len() != len(values) {
		t.Fatalf("at %d: the hash holds %v, want %v", now, got, values)
	}
}

func TestDamagedSnapshotsAreRefusedOrWork(t *testing.T) {
	h := new(Hash)
	for _, field := range []string{"a", "b", "c", "d"} {
		h.Set(field, "value", &ds.DefaultLimits)
	}
	h.SetDeadline("c", 10)
	h.SetDeadline("b", 12)
	dstest.Damage(t, h, Load, func(h *Hash) {
		h.Set("c", "new", &ds.DefaultLimits)
		h.SetDeadline("c", 11)
		h.ExpireFields(11)
	})
}
