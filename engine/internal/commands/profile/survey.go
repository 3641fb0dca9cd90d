package profile

// A survey adds up what each key costs. A command's cost is shared equally
// among its keys. The sums are exact until there are too many keys to hold.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds/dict"
	"github.com/kvplay/kvplay/engine/internal/order"
	"github.com/kvplay/kvplay/engine/resp"
)

// The metrics.
const (
	cpu = iota // microseconds
	net        // bytes, as RESP would carry them
	metricCount
)

const (
	maxListed   = 64
	maxSurveyed = 16 << 10 // past this many keys, the cheaper ones are forgotten
	maxKeyBytes = 1 << 10  // a longer name is cut
)

type cost [metricCount]int64

type survey struct {
	metrics       [metricCount]bool
	count, sample int64
	start, end    int64 // Unix milliseconds
	total         cost
	keys          dict.Dict[cost]
}

func (s *survey) isActive(now int64) bool { return s != nil && now < s.end }

func (s *survey) add(c *call.Call, reply resp.Reply, microseconds int64) {
	keys, _ := c.FindKeys(c.Args)
	if len(keys) == 0 {
		return
	}
	spent := cost{cpu: microseconds}
	if s.metrics[net] && c.Origin != call.FromScript {
		spent[net] = int64(len(resp.Append(resp.AppendCommand(nil, c.Args...), reply, c.Client.Protocol)))
	}
	if c.Origin != call.FromScript { // a script's cost includes its commands'
		s.total[cpu] += spent[cpu]
		s.total[net] += spent[net]
	}
	if s.sample > 1 && c.Server.Rand.Int64N(s.sample) != 0 {
		return
	}
	for _, key := range keys {
		name := c.Args[key.Index]
		s.charge(name[:min(len(name), maxKeyBytes)], cost{spent[cpu] / int64(len(keys)), spent[net] / int64(len(keys))})
	}
}

func (s *survey) charge(key string, spent cost) {
	if s.keys.Len() >= maxSurveyed && s.keys.Get(key) == nil {
		dearest := slices.Concat(s.top(cpu, maxSurveyed/4), s.top(net, maxSurveyed/4))
		s.keys = dict.Dict[cost]{}
		for _, e := range dearest {
			position, _ := s.keys.Insert(e.key)
			s.keys.At(position).Value = e.cost
		}
	}
	position, added := s.keys.Insert(key)
	e := s.keys.At(position)
	if added {
		e.Key = strings.Clone(key)
	}
	e.Value = cost{e.Value[cpu] + spent[cpu], e.Value[net] + spent[net]}
}

type keyCost struct {
	key  string
	cost cost
}

// top returns the n keys that cost the most by one metric.
func (s *survey) top(metric int, n int64) []keyCost {
	all := make([]keyCost, s.keys.Len())
	for position := range all {
		e := s.keys.At(position)
		all[position] = keyCost{e.Key, e.Value}
	}
	order.Stable(all, func(a, b keyCost) int {
		return cmp.Or(cmp.Compare(b.cost[metric], a.cost[metric]), strings.Compare(a.key, b.key))
	})
	return all[:min(int64(len(all)), n)]
}

func (s *survey) numbers() []*int64 {
	return []*int64{&s.count, &s.sample, &s.start, &s.end, &s.total[cpu], &s.total[net]}
}

func (s *survey) save(w *codec.Writer) {
	w.Bool(s.metrics[cpu])
	w.Bool(s.metrics[net])
	w.Ints(s.numbers()...)
	w.Count(s.keys.Len())
	for position := range s.keys.Len() {
		e := s.keys.At(position)
		w.String(e.Key)
		w.Ints(&e.Value[cpu], &e.Value[net])
	}
}

func loadSurvey(r *codec.Reader) *survey {
	s := &survey{metrics: [metricCount]bool{r.Bool(), r.Bool()}}
	r.Ints(s.numbers()...)
	r.Require(0 < s.count && s.count <= maxListed, "a HOTKEYS count is out of range")
	for range r.Count() {
		var spent cost
		key := r.String()
		r.Ints(&spent[cpu], &spent[net])
		s.charge(key, spent)
	}
	return s
}
