package transcript

// A lesson without prompts has its commands between paragraphs, and Read takes
// every line of it for a command. These tell the two apart.

import (
	"slices"
	"strings"
)

// Accepts reports whether args are a command's name and a possible number of arguments.
type Accepts func(args []string) bool

// minSentences is more than a list of commands has by mistake.
const minSentences = 3

// HasProse reports whether steps that were read without prompts are those of a lesson.
func HasProse(steps []Step, accepts Accepts) bool {
	sentences := 0
	for _, step := range steps {
		if endsSentence(step.Text) && step.IsProse(accepts) && (step.Args == nil || !accepts(step.Args)) {
			sentences++
		}
	}
	return sentences >= minSentences
}

// WithoutProse returns the steps of a lesson that are meant to be run, and
// then one of the kind Prose. It changes its argument.
func WithoutProse(steps []Step, accepts Accepts) []Step {
	steps = slices.DeleteFunc(steps, func(step Step) bool { return step.IsProse(accepts) })
	return append(steps, Step{Kind: Prose})
}

// WithoutStrayComments is for a lesson with prompts. Once prose has followed an output, a line such as
// "#include" or "#count = 0;" belongs to some other code, and only "# words" is a comment. It changes its argument.
func WithoutStrayComments(steps []Step) []Step {
	inProse := false
	return slices.DeleteFunc(steps, func(step Step) bool {
		if step.Kind != Comment {
			inProse = len(step.Output) > len(step.Expected())
		}
		return step.Kind == Comment && inProse && !strings.HasPrefix(strings.TrimLeft(step.Text, "#"), " ")
	})
}

// NoteUnprompted adds a step of the kind Unprompted if an output has a line that reads as a command
// with arguments, as when someone adds to a transcript and leaves out the prompt.
func NoteUnprompted(steps []Step, accepts Accepts) []Step {
	for _, step := range steps {
		if len(step.Args) > 0 && (strings.ToLower(step.Args[0]) == "help" || step.Inline) {
			continue
		}
		lines := step.Expected()
		if len(step.Output) == len(lines)+2 { // one line stands apart, and longer prose may hold other code
			lines = step.Output
		}
		for _, line := range lines {
			if args, _ := Split(line); len(args) > 1 && accepts(args) && !(Step{Text: line, Args: args}).IsProse(accepts) {
				return append(steps, Step{Kind: Unprompted})
			}
		}
	}
	return steps
}

// IsProse judges a line of a lesson by its first word and its end. A sentence may start with
// "Get" or "SCAN", but a command is written in one case, and one in capitals is meant even if it is wrong.
func (s Step) IsProse(accepts Accepts) bool {
	if s.Kind != Command || s.Inline {
		return s.Kind == NotCommand
	}
	name, _, _ := strings.Cut(s.Text, " ")
	fits := s.Err == nil && accepts(s.Args)
	switch {
	case len(name) > 2 && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_.") == "":
		const shortest = 4 // words in a sentence, so that "SET greeting Hello." is none
		return endsSentence(s.Text) && (!fits || len(s.Args) >= shortest)
	case strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") == "":
		return endsSentence(s.Text) || !fits
	}
	return true
}

func endsSentence(line string) bool {
	return slices.ContainsFunc([]string{".", ":", "?", "!", "。", "：", "？", "！"}, func(mark string) bool { return strings.HasSuffix(line, mark) })
}
