//go:build oracle

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/transcript"
	"github.com/kvplay/kvplay/internal/oracle/play"
	"github.com/kvplay/kvplay/internal/redis"
)

// compatCase is one case of tair-opensource/resp-compatibility.
type compatCase struct {
	Name, Tags string
	Command    []string
	Result     []any
	Sorted     bool `json:"sort_result"`
	Floats     bool `json:"float_result"`
	Binary     bool `json:"command_binary"`
}

// TestLiveCompatibility holds the engine to every standalone case that Redis passes.
func TestLiveCompatibility(t *testing.T) {
	path := cmp.Or(os.Getenv("COMPAT_CASES"), "../../../shared/cases/resp-compatibility.json")
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) && os.Getenv("COMPAT_CASES") == "" {
		t.Skip("there is no ../shared/cases/resp-compatibility.json; COMPAT_CASES names another copy")
	} else if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var cases []compatCase
	decoder := json.NewDecoder(file)
	decoder.UseNumber()
	if err := decoder.Decode(&cases); err != nil {
		t.Fatal(err)
	}
	cases = slices.DeleteFunc(cases, func(c compatCase) bool { return c.Tags == "cluster" })
	required, passed := 0, 0
	for _, c := range cases {
		var fault error
		if _, err := play.OnRedis(func(redis play.Target) ([]play.Result, error) { fault = c.run(redis); return nil, nil }); err != nil {
			t.Fatal(err)
		} else if fault != nil {
			t.Logf("Redis fails %q: %v", c.Name, fault)
			continue
		}
		required++
		if err := c.run(play.NewEngine(time.Now().UnixMilli())); err != nil {
			t.Errorf("%s: %v", c.Name, err)
		} else {
			passed++
		}
	}
	t.Logf("of %d standalone cases Redis passes %d, and the engine %d of those", len(cases), required, passed)
	if required < len(cases)*9/10 {
		t.Error("Redis fails too many cases for this runner to be right")
	}
}

// run reads one reply for each command, as the suite's own runner does.
func (c compatCase) run(target play.Target) error {
	var replies []resp.Reply
	for i, line := range c.Command {
		args, err := c.split(line)
		if err == nil {
			err = target.Send("", args)
		}
		if err != nil {
			return err
		}
		reply, err := redis.Collect(target, "", true)
		if reply.Kind() == resp.KindSequence {
			replies = append(replies, reply.Elems()...)
		} else {
			replies = append(replies, reply)
		}
		if err != nil || len(replies) == 0 || i >= len(c.Result) {
			return errors.Join(err, fmt.Errorf("%s: no reply, or no result", line))
		}
		if got := plain(replies[0]); !c.same(c.Result[i], got) {
			return fmt.Errorf("%s: got %.200q, want %.200q", line, fmt.Sprint(got), fmt.Sprint(c.Result[i]))
		}
		replies = replies[1:]
	}
	return nil
}

// split reads escapes outside quotes too, in a binary command.
func (c compatCase) split(line string) ([]string, error) {
	if c.Binary && !strings.Contains(line, `"`) {
		line = `"` + strings.ReplaceAll(line, " ", `" "`) + `"`
	}
	return transcript.Split(line)
}

// plain converts a reply to what JSON would hold.
func plain(r resp.Reply) any {
	switch r.Kind() {
	case resp.KindNil, resp.KindNilArray:
		return nil
	case resp.KindInt:
		return json.Number(strconv.FormatInt(r.Int(), 10))
	case resp.KindError:
		return errors.New(r.Text())
	case resp.KindArray:
		list := []any{}
		for _, elem := range r.Elems() {
			list = append(list, plain(elem))
		}
		return list
	default:
		return r.Text()
	}
}

func (c compatCase) same(want, got any) bool {
	wantList, isList := want.([]any)
	if gotList, ok := got.([]any); isList || ok {
		if c.Sorted {
			byText := func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
			slices.SortFunc(wantList, byText)
			slices.SortFunc(gotList, byText)
		}
		return isList && ok && slices.EqualFunc(wantList, gotList, c.same)
	}
	a, errA := strconv.ParseFloat(fmt.Sprint(want), 64)
	b, errB := strconv.ParseFloat(fmt.Sprint(got), 64)
	return want == got || c.Floats && errA == nil && errB == nil && math.Abs(a-b) < 0.01
}
