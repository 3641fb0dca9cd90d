package check

// Hugo's shortcodes and Liquid's tags can stand for a fence. They are rewritten
// as one before Markdown is parsed, which would take a prompt for a quotation.

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A fence or a tag at the start of a line. A tag gives its slash if it closes, its name and its first argument.
// Compiling it would slow the start of every subcommand.
var fenceOrTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)^[ \t]*(?:(```+|~~~+).*|" + `(?:\{\{[<%]|\{%)-?\s*(/|end)?\s*([\w-]+) *"?([\w+#-]*)(?s:.{0,1000}?)(?:[>%]\}\}|%\})[ \t]*)$`)
})

// codeTags always hold code, in the language of their first argument.
var codeTags = []string{"highlight", "code", "codeblock"}

// withFences returns a page in which each pair of tags around code is a pair of fences.
func withFences(source text) text {
	if !bytes.Contains(source.bytes, []byte("{{")) && !bytes.Contains(source.bytes, []byte("{%")) {
		return source
	}
	var page text
	var opening []int // the last tag, unless a fence has come since
	done, fence := 0, ""
	for _, match := range fenceOrTag().FindAllSubmatchIndex(source.bytes, -1) {
		group := func(match []int, n int) string {
			return string(source.bytes[max(match[2*n], 0):max(match[2*n+1], 0)])
		}
		switch marks := group(match, 1); {
		case fence != "":
			if strings.HasPrefix(marks, fence) {
				fence = ""
			}
		case marks != "":
			fence, opening = marks, nil
		case group(match, 2) == "":
			opening = match
		case opening != nil && group(opening, 3) == group(match, 3):
			inside, language := source.slice(opening[1], match[0]), ""
			switch name := group(match, 3); {
			case slices.Contains(codeTags, name):
				language = group(opening, 4)
			case !isTranscript(inside.String()) && firstCommand(inside.String()) == 0:
				continue
			case isRedis(name):
				language = "redis"
			}
			const fence = "~~~~~~~~"
			indent := indentOf(group(opening, 0))
			page.add(source.slice(done, opening[0]))
			page.addAs(indent+fence+language, source.slice(opening[0], opening[1]))
			page.add(inside)
			page.addAs(indent+fence, source.slice(match[0], match[1]))
			done, opening = match[1], nil
		}
	}
	page.add(source.slice(done, len(source.bytes)))
	return page
}
