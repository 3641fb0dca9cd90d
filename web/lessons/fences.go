package lessons

import (
	"context"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/kvplay/kvplay/engine/transcript"
	"github.com/kvplay/kvplay/templates"
)

// fences renders code blocks with their commands set off from the replies.
type fences struct{}

func (fences) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindFencedCodeBlock, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		return ast.WalkContinue, templates.CodeBlock(passages(string(node.Lines().Value(source)))).Render(context.Background(), w)
	})
}

func passages(text string) (all []templates.Passage) {
	lines, done := slices.Collect(strings.Lines(text)), 0
	add := func(kind string, end int) {
		if end > done {
			all, done = append(all, templates.Passage{Kind: kind, Text: strings.Join(lines[done:end], "")}), end
		}
	}
	for _, step := range transcript.Read(text) {
		add("printed", step.Line-1)
		if step.Kind == transcript.Comment {
			add("aside", step.EndLine)
		} else {
			add("typed", step.EndLine)
		}
	}
	add("printed", len(lines))
	return all
}
