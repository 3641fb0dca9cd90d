package lesson

// A quiz is an exercise whose Goal is a question, and whose answer is not run. docs/authors/quizzes.md has both kinds.

import (
	"errors"
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/console"
	"github.com/kvplay/kvplay/engine/console/load"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

// The kinds of quiz. Each is also a widget's type, and the kind of its verdicts.
const (
	Choice  Kind = "choice"
	Predict Kind = "predict"
)

// QuizOf returns the kind of quiz that a widget's type names, or "".
func QuizOf(widgetType string) Kind {
	if kind := Kind(widgetType); kind == Choice || kind == Predict {
		return kind
	}
	return ""
}

// Option is one that a multiple-choice question offers.
type Option struct {
	Text  string
	Right bool
}

// Options reads the lines that start with a box. web/src/widget/quiz.ts shows the same lines.
func Options(question string) (options []Option, err error) {
	for line := range strings.Lines(question) {
		rest := strings.TrimLeft(line, " \t-*")
		box, text, _ := strings.Cut(rest, "]")
		switch text = strings.TrimSpace(text); {
		case box != "[ " && box != "[x" && box != "[X":
			if strings.HasPrefix(box, "[") && len([]rune(box)) < 4 && strings.Contains(rest, "]") {
				err = errors.New("an option starts with [x] or [ ], and not with " + box + "]")
			}
		case text == "" || slices.ContainsFunc(options, func(other Option) bool { return other.Text == text }):
			err = errors.New("each option needs a text of its own after its box")
		default:
			options = append(options, Option{text, box != "[ "})
		}
	}
	if err == nil && (len(options) < 2 || !slices.ContainsFunc(options, func(o Option) bool { return o.Right })) {
		err = errors.New(`a choice needs two options or more, each on a line that starts with "- [ ]", and "- [x]" for at least one that is right`)
	}
	return options, err
}

// judgeChoice returns a verdict for each option. The answer is the numbers of those chosen, from 1, with spaces.
func (x Exercise) judgeChoice(answer string) ([]Verdict, error) {
	options, err := Options(x.Goal)
	if err != nil {
		return nil, err
	}
	verdicts, chosen := make([]Verdict, len(options)), strings.Fields(answer)
	for i, option := range options {
		v := &verdicts[i]
		v.Kind, v.Label, v.OK, v.Reply, v.Protocol = Choice, option.Text, true, resp.Sequence(), resp.RESP2
		switch isChosen := slices.Contains(chosen, num.Format(i+1)); {
		case isChosen && !option.Right:
			v.fail("wrongOption", "")
		case !isChosen && option.Right:
			v.fail("missedOption", "")
		}
	}
	return verdicts, nil
}

// Predicted plays the setups and the question on an empty console, and returns what came of the last command.
func (x Exercise) Predicted(c *console.Console) (last Outcome, err error) {
	c.Files = load.Only(x.Files, load.Named(c.Reader(), append(slices.Clone(x.Setups), x.Goal)...))
	if err := setUp(c, x.Setups...); err != nil {
		return last, err
	}
	outcomes := Play(c, x.Goal)
	if len(outcomes) == 0 {
		return last, errors.New("there is no command whose reply could be predicted")
	}
	switch last = outcomes[len(outcomes)-1]; {
	case lacks(c) != nil:
		return last, lacks(c)
	case last.Err != nil:
		return last, errors.New(last.Step.Text + ": " + last.Err.Error())
	case last.Reply.Equal(resp.Sequence()):
		return last, errors.New(last.Step.Text + ": the last line has no reply to predict")
	case len(last.Step.Expected()) > 0:
		return last, errors.New(last.Step.Text + ": the last command's reply is for the learner to give, so leave it out")
	}
	return last, nil
}

func (x Exercise) judgePrediction(answer string) ([]Verdict, error) {
	c := Start(x.Now)
	defer c.Close()
	last, err := x.Predicted(c)
	if err != nil {
		return nil, err
	}
	v := Verdict{Outcome: last, Kind: Predict, OK: true}
	switch {
	case last.IsPredictedBy(answer):
	case last.isPredicted(answer, true):
		v.fail("otherType", "")
	default:
		v.fail("otherReply", "")
	}
	return []Verdict{v}, nil
}
