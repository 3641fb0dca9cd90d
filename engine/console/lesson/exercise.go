package lesson

// An answer is judged by several attempts: on the exercise's data, on each variant beside
// the solution, and with the rival of each race in each gap between its commands.

import (
	"cmp"
	"errors"
	"slices"

	"github.com/kvplay/kvplay/engine/console"
	"github.com/kvplay/kvplay/engine/console/load"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/transcript"
)

// maxGaps is how many places a rival is tried in, from the start of an answer.
const maxGaps = 30

var errNoSolution = errors.New("a variant, and a :reply with no text after it, need a solution to compare with")

// Start returns an empty server with the seed that every exercise has, so that an answer always gets the same
// verdict. The date is a fixed one if now is 0. web/src/widget/keyspace.ts starts one like it.
func Start(now int64) *console.Console {
	const newYear2027 = 1_798_761_600_000
	return console.New(console.Options{Seed: 0, Now: cmp.Or(now, newYear2027)})
}

// Exercise is all that its author has written.
type Exercise struct {
	Quiz     Kind     // if it is one, Goal is its question
	Setups   []string // with the earlier blocks of its keyspace
	Variants []string
	Goal     string
	Solution string
	Now      int64      // see Start
	Files    load.Files // an answer gets only those that the texts above name
}

// Round is a run of a program that JudgeProgram has yet to be told of. Its server starts from the exercise's setups.
type Round struct {
	Variant  string // a further setup
	Solution bool   // run that, and not the answer
	Rival    string // a transcript, for another connection
	Gap      int    // how many of the program's commands come before it
}

func (*Round) Error() string { return "the program must run again" }

// Judge returns a verdict for each check that expects something or has failed, each race and each variant.
// The error is a feature.Set if it needs a larger build.
func (x Exercise) Judge(answer string) ([]Verdict, error) {
	if x.Quiz == Choice {
		return x.judgeChoice(answer)
	}
	if x.Quiz == Predict {
		return x.judgePrediction(answer)
	}
	return x.judge(func(round Round) ([]console.Job, error) {
		if round.Solution {
			return []console.Job{{Text: x.Solution}}, nil
		}
		return []console.Job{{Text: answer}}, nil
	})
}

// JudgeProgram is Judge for code that runs elsewhere. Each run is the commands that it sent, as typed lines.
// The error is a *Round for as long as another run is needed.
func (x Exercise) JudgeProgram(runs [][]console.Job) ([]Verdict, error) {
	return x.judge(func(round Round) (run []console.Job, _ error) {
		if len(runs) == 0 {
			return nil, &round
		}
		run, runs = runs[0], runs[1:]
		return run, nil
	})
}

// A trial is the judging of one answer.
type trial struct {
	Exercise
	jobsFor func(Round) ([]console.Job, error)
	start   *console.Console // after the setups
	goal    section
}

func (x Exercise) judge(jobsFor func(Round) ([]console.Job, error)) ([]Verdict, error) {
	t := trial{Exercise: x, jobsFor: jobsFor, start: Start(x.Now)}
	defer t.start.Close()
	t.start.Files = load.Only(x.Files, load.Named(t.start.Reader(), slices.Concat(x.Setups, x.Variants, []string{x.Goal, x.Solution})...))
	sections, err := readGoal(t.start, x.Goal)
	if err == nil {
		err = setUp(t.start, x.Setups...)
	}
	if err != nil {
		return nil, err
	}
	t.goal = sections[0]
	first, verdicts, err := t.try(t.start, Round{}, t.goal)
	if err == nil && slices.ContainsFunc(verdicts, Verdict.isOpen) {
		err = t.holdToSolution(t.start, "", verdicts, Verdict.isOpen)
	}
	verdicts = slices.DeleteFunc(verdicts, func(v Verdict) bool { return v.OK && v.Kind == Data && len(v.Step.Expected()) == 0 })
	for i := 1; err == nil && i < len(sections)+len(x.Variants); i++ {
		var v Verdict
		if i < len(sections) {
			v, err = t.race(sections[i], first)
		} else {
			v, err = t.vary(i-len(sections), verdicts)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, err
}

func setUp(c *console.Console, setups ...string) error {
	for _, setup := range setups {
		for _, o := range Play(c, setup) {
			if load.Is(o.Step.Args) && o.Reply.IsError() {
				return errors.New(o.Reply.Text())
			}
		}
		c.Flush()
	}
	return lacks(c)
}

func (t *trial) try(start *console.Console, round Round, s section) (*attempt, []Verdict, error) {
	var rival [][]string
	for _, c := range s.rival {
		if needs := start.Engine().Needs(c.Args[1:]...); needs != 0 {
			return nil, nil, needs
		}
		rival, round.Rival = append(rival, c.Args[1:]), round.Rival+transcript.Join(c.Args[1:])+"\n"
	}
	jobs, err := t.jobsFor(round)
	if err != nil {
		return nil, nil, err
	}
	c, err := start.Copy()
	if err != nil {
		return nil, nil, err
	}
	defer c.Close()
	a, err := newAttempt(c, jobs, rival, round.Gap)
	if err != nil {
		return nil, nil, err
	}
	verdicts, err := a.reach(s)
	return a, verdicts, err
}

// holdToSolution makes some verdicts expect the replies that the solution gets.
func (t *trial) holdToSolution(start *console.Console, variant string, verdicts []Verdict, which func(Verdict) bool) error {
	if t.Solution == "" {
		return errNoSolution
	}
	_, model, err := t.try(start, Round{Variant: variant, Solution: true}, t.goal)
	for i := range model {
		if which(verdicts[i]) {
			verdicts[i].expect(model[i].Outcome)
		}
	}
	return err
}

// vary does not blame a variant for a fault of method that an earlier verdict has named.
func (t *trial) vary(i int, earlier []Verdict) (Verdict, error) {
	start, err := t.start.Copy()
	if err == nil {
		defer start.Close()
		err = setUp(start, t.Variants[i])
	}
	if err != nil {
		return Verdict{}, err
	}
	_, verdicts, err := t.try(start, Round{Variant: t.Variants[i]}, t.goal)
	if err == nil {
		err = t.holdToSolution(start, t.Variants[i], verdicts, func(v Verdict) bool { return v.Kind == Data || v.Kind == Reply })
	}
	verdicts = slices.DeleteFunc(verdicts, func(v Verdict) bool {
		return v.Kind != Data && v.Kind != Reply && slices.ContainsFunc(earlier, func(e Verdict) bool { return !e.OK && e.Step.Line == v.Step.Line })
	})
	return sumUp(Variant, verdicts, num.Format(i+1)), err
}

// race passes an answer that, wherever the rival cuts in, reaches the race's checks or changes nothing, and so can be tried again.
func (t *trial) race(s section, undisturbed *attempt) (Verdict, error) {
	gaps := undisturbed.gaps()
	v := Verdict{Kind: Race, OK: true}
	for i := 0; v.OK && i < min(len(gaps), maxGaps); i++ {
		a, verdicts, err := t.try(t.start, Round{Gap: gaps[i]}, s)
		if err != nil {
			return v, err
		}
		if a.changed {
			v = sumUp(Race, verdicts, undisturbed.sent[gaps[i]].Step.Text)
		}
	}
	for _, c := range s.rival {
		v.Rival = append(v.Rival, transcript.Join(c.Args[1:]))
	}
	v.Label = s.rival[0].label
	return v, nil
}
