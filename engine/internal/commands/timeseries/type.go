package timeseries

import (
	"math"
	"slices"
	"strconv"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/series"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/internal/payload"
	"github.com/kvplay/kvplay/engine/internal/valuetype"
)

// descriptor is the valuetype.Descriptor of time series.
type descriptor struct{}

func seriesOf(it keyspace.Item) *series.Series { return it.Value().(*series.Series) }

func (descriptor) Traits() ds.Traits {
	return ds.Traits{ID: series.Type, Name: typeName, Events: 'd', KeepsEmpty: true, Load: series.Load}
}

func (descriptor) Basics() valuetype.Basics {
	return valuetype.Basics{Categories: "timeseries", Read: "TS.RANGE $1 - +", Measure: "TS.GET $1", Add: "TS.ADD"}
}

func (descriptor) Footprint(it keyspace.Item) int64 { return memoryUsage(seriesOf(it)) }

func timeText(time uint64) string { return num.Format(int64(time)) }

// Digest leaves out the rules, which neither COPY nor DUMP keeps.
func (descriptor) Digest(it keyspace.Item, fact func(...string)) {
	s := seriesOf(it)
	fact("retention", timeText(s.Retention))
	for _, label := range s.Labels() {
		fact("label", label.Name, label.Value)
	}
	s.Each(func(sample series.Sample) bool {
		fact(timeText(sample.Time), formatValue(sample.Value))
		return true
	})
}

func isOption(word string) bool { return slices.Contains(creationOptions, call.Upper(word)) }

func floatText(f float64) string { return strconv.FormatFloat(f, 'g', -1, 64) }

// isWritable reports whether TS.CREATE and TS.MADD can make a series again.
func isWritable(key string, s *series.Series) bool {
	return !isOption(key) && int64(s.Retention|s.IgnoreTime) >= 0 && s.IgnoreValue >= 0 && int64(s.Chunks()[len(s.Chunks())-1].Tail.Last.Time) >= 0 &&
		!slices.ContainsFunc(s.Labels(), func(l series.Label) bool { return !isLabel(l) || isOption(l.Name) || isOption(l.Value) })
}

// Rewrite sets the duplicate policy, retention and IGNORE after the samples, so that none of them keeps one out.
func (descriptor) Rewrite(w *valuetype.Rewriter, it keyspace.Item) {
	const perCommand = 256
	key, s := it.Key(), seriesOf(it)
	if !isWritable(key, s) {
		payload.Rewrite(w, it)
		return
	}
	args := []string{"TS.CREATE", key, "ENCODING", encodingName(s), "CHUNK_SIZE", num.Format(s.ChunkSize), "RETENTION", "0", "DUPLICATE_POLICY", "sum"}
	if len(s.Labels()) > 0 {
		args = append(args, "LABELS")
	}
	for _, label := range s.Labels() {
		args = append(args, label.Name, label.Value)
	}
	n := 0
	s.Each(func(sample series.Sample) bool {
		if n++; n%perCommand == 1 {
			w.Write(args...)
			args = []string{"TS.MADD"}
		}
		if math.IsInf(sample.Value, 0) { // TS.MADD refuses it, but not two halves of it
			sample.Value = math.Copysign(math.MaxFloat64, sample.Value)
			args = append(args, key, timeText(sample.Time), floatText(sample.Value))
		}
		args = append(args, key, timeText(sample.Time), floatText(sample.Value))
		return true
	})
	w.Write(args...)
	w.Write("TS.ALTER", key, "RETENTION", timeText(s.Retention), "DUPLICATE_POLICY", max(s.Duplicates, series.Block).Name(),
		"IGNORE", timeText(s.IgnoreTime), floatText(s.IgnoreValue))
}

// Relink implements valuetype.Linked. A new rule starts with no open bucket, so the last sample is taken out and
// added after the rules that have one: the first time opens their buckets, and the second makes them read the rest.
func (descriptor) Relink(w *valuetype.Rewriter, db *keyspace.DB, it keyspace.Item) {
	key, s := it.Key(), seriesOf(it)
	last, started := timeText(s.Last.Time), 0
	isAddable := s.Len() > 0 && int64(s.Last.Time) >= 0 && !math.IsInf(s.Last.Value, 0)
	for isAddable && started < len(s.Rules) && s.Rules[started].Open != series.NotStarted {
		started++
	}
	if started > 0 {
		w.Write("TS.DEL", key, last, last)
	}
	for i, rule := range s.Rules {
		if dest, _ := keyspace.As[*series.Series](db.Peek(rule.Dest)); dest.IsCompactionOf(key) {
			w.Write("TS.CREATERULE", key, rule.Dest, "AGGREGATION", rule.Kind.Name(), timeText(rule.Duration), timeText(rule.Align))
		}
		for n := 0; i == started-1 && n < 2; n++ {
			w.Write("TS.ADD", key, last, floatText(s.Last.Value), "ON_DUPLICATE", "first")
		}
	}
}
