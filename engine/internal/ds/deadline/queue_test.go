package deadline

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestFirstIsTheEarliestAndThenTheLeastName(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var q Queue
	model := map[string]int64{}
	for step := range 20_000 {
		name := strconv.Itoa(random.IntN(100))
		want, had := model[name]
		if at, ok := q.Get(name); ok != had || at != want {
			t.Fatalf("step %d: Get(%s) = %d, %v", step, name, at, ok)
		}
		if random.IntN(2) == 0 {
			model[name] = random.Int64N(30)
			q.Set(name, model[name])
		} else if delete(model, name); q.Remove(name) != had {
			t.Fatalf("step %d: Remove(%s) should give %v", step, name, had)
		}
		first, firstAt, _ := q.First()
		for name, at := range model {
			if at < firstAt || at == firstAt && name < first || model[first] != firstAt {
				t.Fatalf("step %d: %s at %d came before %s at %d", step, first, firstAt, name, at)
			}
		}
	}
}
