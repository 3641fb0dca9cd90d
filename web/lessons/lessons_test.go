package lessons

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/internal/check"
	"github.com/kvplay/kvplay/templates"
)

func checkCourse(t *testing.T, options check.Options) {
	names, _ := fs.Glob(files, "*.md")
	var report strings.Builder
	if err := check.Files(t.Context(), names, options, &report); err != nil || len(names) == 0 {
		t.Errorf("%v:\n%s", err, &report)
	}
}

func TestTheCourseIsRight(t *testing.T) { checkCourse(t, check.Options{}) }

// The widget reads the page, not the Markdown, so the two must hold the same transcripts.
func TestAPageChecksAsItsMarkdownDoes(t *testing.T) {
	course, err := Course()
	if err != nil {
		t.Fatal(err)
	}
	names, _ := fs.Glob(files, "*.md")
	page := filepath.Join(t.TempDir(), "page.html")
	for i, lesson := range course {
		var html, fromPage, fromMarkdown strings.Builder
		err := errors.Join(
			lesson.Body.Render(t.Context(), &html),
			os.WriteFile(page, []byte(html.String()), 0o600),
			check.Files(t.Context(), []string{page}, check.Options{}, &fromPage),
			check.Files(t.Context(), names[i:i+1], check.Options{}, &fromMarkdown),
		)
		if err != nil || strings.TrimPrefix(fromPage.String(), page) != strings.TrimPrefix(fromMarkdown.String(), names[i]) {
			t.Errorf("%v:\n%s%s", err, &fromPage, &fromMarkdown)
		}
	}
}

func TestEveryExerciseHasItsOwnNameAHintAndASolution(t *testing.T) {
	course, err := Course()
	if err != nil {
		t.Fatal(err)
	}
	widget := regexp.MustCompile(`(?s)<kv-play(?: id="(.*?)")?.*?</kv-play>`)
	link := regexp.MustCompile(`href="\.\./(.*?)/"`)
	seen := map[string]bool{"": true}
	for _, lesson := range course {
		var page strings.Builder
		if err := lesson.Body.Render(t.Context(), &page); err != nil {
			t.Fatal(err)
		}
		before := len(seen)
		for _, match := range widget.FindAllStringSubmatch(page.String(), -1) {
			if html, id := match[0], match[1]; strings.Contains(html, `slot="goal"`) {
				if seen[id] || !strings.Contains(html, `slot="hint"`) || !strings.Contains(html, `slot="solution"`) {
					t.Errorf("%s: %s", lesson.Name, html)
				}
				seen[id] = true
			}
		}
		if len(seen) == before {
			t.Errorf("%s has no exercise", lesson.Name)
		}
		for _, match := range link.FindAllStringSubmatch(page.String(), -1) {
			if !slices.ContainsFunc(course, func(other templates.Lesson) bool { return other.Name == match[1] }) {
				t.Errorf("%s links to %s, which is no lesson", lesson.Name, match[1])
			}
		}
	}
}
