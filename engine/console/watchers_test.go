//go:build !core

package console

import (
	"strings"
	"testing"
)

func (r *rig) expectMarks(want string) {
	r.t.Helper()
	tree, err := r.Look("", "tree", []string{"", "0", "10"})
	if err != nil {
		r.t.Fatal(err)
	}
	var marks []string
	for _, row := range tree.Elems()[5].Elems() {
		marks = append(marks, row.Elems()[0].Text()+":"+row.Elems()[6].Text())
	}
	if got := strings.Join(marks, " ") + " removed:" + tree.Elems()[4].Text(); got != want {
		r.t.Errorf("the marks are %q, want %q", got, want)
	}
}

func TestTheTreeMarksACommandThatItDidNotSee(t *testing.T) {
	r := newRig(t, Options{Record: true, Durable: true})
	r.play("MSET a 1 b 1\nMSET b 2 c 2\nRENAME a d")
	r.restart(Moved)
	r.expectMarks("b: c: d:created removed:a")

	if err := r.Seek(r.index("MSET b 2 c 2")); err != nil {
		t.Fatal(err)
	}
	r.expectMarks("a: b:changed c:created removed:")
	r.Present()
	r.play("SET b 3")
	r.expectMarks("b:changed c: d: removed:")
}

func TestALongHistoryIsNotRunAgainForMarks(t *testing.T) {
	r := newRig(t, Options{Record: true})
	r.play(strings.Repeat("INCR n\n", maxRerunEvents))
	r.expectMarks("n: removed:")
}
