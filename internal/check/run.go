package check

// This file plays a page's blocks in the order that docs/embedding.md gives.

import (
	"context"
	"errors"
	"slices"

	"github.com/kvplay/kvplay/engine/console/lesson"
	"github.com/kvplay/kvplay/engine/session"
)

// server is where transcripts are played.
type server interface {
	// reset leaves it empty, with no connections.
	reset() error
	// play returns a result for each step that is not a comment.
	play(ctx context.Context, text string) ([]result, error)
	// reach plays a goal over new connections. Only reset may follow it.
	reach(ctx context.Context, goal string) ([]result, error)
}

// result is what came of a step, and the console's remarks on it.
type result struct {
	lesson.Outcome
	hints []session.Hint
}

// run is the check of one file.
type run struct {
	Options
	ctx    context.Context
	server server
	file   *file

	findings []finding
	edits    []edit
	tally    struct{ commands, compared, exercises, unsolved, scripts int }
}

func (r *run) play() error {
	for _, flaw := range r.file.flaws {
		r.complain(flaw.at, flaw.what)
	}
	for _, blocks := range r.keyspaces() {
		if err := r.playKeyspace(blocks); err != nil && !errors.Is(err, lesson.ErrEndless) {
			return err
		}
	}
	return nil
}

// keyspaces groups the blocks that share data.
func (r *run) keyspaces() [][]*block {
	var groups [][]*block
	index := map[string]int{}
	for _, b := range r.file.blocks {
		if b.script {
			// As in a browser, later blocks get its setup and nothing of its code.
			r.tally.scripts++
			if len(b.setup) == 0 || len(b.goal) > 0 {
				continue
			}
		}
		i, ok := index[b.keyspace]
		if !ok || b.keyspace == "" && !r.Shared {
			i, groups = len(groups), append(groups, nil)
		}
		index[b.keyspace], groups[i] = i, append(groups[i], b)
	}
	return groups
}

func (r *run) playKeyspace(blocks []*block) error {
	if err := r.server.reset(); err != nil {
		return err
	}
	var played []*code
	before := map[*block]int{} // how much of played each exercise starts from
	for _, b := range blocks {
		if len(b.goal) > 0 {
			before[b] = len(played)
			continue
		}
		if len(b.solution) > 0 {
			r.complain(b.at, "this block has a solution but no goal")
		}
		if err := r.examine(b.setup, false); err != nil {
			return err
		}
		if played = append(played, b.setup...); b.script {
			continue
		}
		if err := r.examine([]*code{b.body}, true); err != nil {
			return err
		}
		played = append(played, b.body)
	}
	for _, b := range blocks {
		if n, ok := before[b]; ok {
			if err := r.playExercise(b, played[:n]); err != nil {
				return err
			}
		}
	}
	return nil
}

// examine plays transcripts and judges their outputs. Those of an example are filled in by -update.
func (r *run) examine(codes []*code, example bool) error {
	for _, c := range codes {
		results, err := r.server.play(r.ctx, c.String())
		if err != nil {
			return err
		}
		if err := r.judge(c, results, example); err != nil {
			return err
		}
	}
	return nil
}

// replay starts afresh and plays transcripts that have been judged already.
func (r *run) replay(codes []*code) error {
	if err := r.server.reset(); err != nil {
		return err
	}
	for _, c := range codes {
		if _, err := r.server.play(r.ctx, c.String()); err != nil {
			return err
		}
	}
	return nil
}

// playExercise holds a goal to its solution, and makes sure that there is something to solve.
func (r *run) playExercise(b *block, earlier []*code) error {
	goal := joinCodes(b.goal)
	if !expectsReply(goal.String()) {
		r.complain(b.at, lesson.ErrNoChecks.Error())
		return nil
	}
	if err := r.replay(earlier); err != nil {
		return err
	}
	if err := r.examine(b.setup, false); err != nil {
		return err
	}
	missed, err := r.missed(goal)
	if err != nil {
		return err
	}
	if len(missed) == 0 {
		r.complain(b.at, "this exercise's goal is met before the learner has done anything")
	}
	if r.tally.exercises++; len(b.solution) == 0 {
		r.tally.unsolved++
		return nil
	}
	if err := r.replay(slices.Concat(earlier, b.setup)); err != nil {
		return err
	}
	if err := r.examine(b.solution, false); err != nil {
		return err
	}
	missed, err = r.missed(goal)
	for _, res := range missed {
		f := r.describe(goal, res, terminal(res))
		f.title = "the solution misses its goal: " + f.title
		r.findings = append(r.findings, f)
	}
	return err
}

// missed returns the checks of a goal that fail.
func (r *run) missed(goal *code) ([]result, error) {
	results, err := r.server.reach(r.ctx, goal.String())
	return slices.DeleteFunc(results, result.passed), err
}

func joinCodes(codes []*code) *code {
	var joined text
	for _, c := range codes {
		if n := len(c.bytes); n > 0 {
			joined.add(c.text)
			joined.addAs("\n", c.slice(n-1, n))
		}
	}
	return newCode(joined)
}
