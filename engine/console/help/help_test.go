package help_test

import (
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/console"
	"github.com/kvplay/kvplay/engine/session"
	"github.com/kvplay/kvplay/internal/messages"
)

func ask(c *console.Console, line string) session.Entry { return c.Run(line)[1].Entry }

func TestHelp(t *testing.T) {
	c := console.New(console.Options{})
	for line, want := range map[string]string{
		"HELP setnx":           "SETNX key value\nStores a string only if the key is missing.\n\ncomplexity: O(1)\nexample: SETNX leader node-a\n",
		"? OBJECT encoding":    "OBJECT ENCODING key\n",
		"help object":          "\nOBJECT FREQ\n",
		"HELP @sorted_set":     "\nZADD\n",
		"HELP hash":            "\nHEXPIRE\n",
		"HELP @":               "\n@list\n",
		"redis-cli help xread": "STREAMS key... id...",
	} {
		if got := ask(c, line); got.Kind != session.Notice || !strings.Contains(got.Text, want) {
			t.Errorf("%s gives\n%s\nwhich lacks\n%s", line, got.Text, want)
		}
	}
	if n := c.Engine().Server().Stats.Commands; n != 0 {
		t.Errorf("the server saw %d commands", n)
	}
	for _, line := range []string{"HELP", "HELP nonsense"} {
		got := ask(c, line)
		if want := strings.ReplaceAll(messages.English("notice."+got.Code), "`", ""); got.Text != want {
			t.Errorf("%s gives\n%s\nbut the catalogue has\n%s", line, got.Text, want)
		}
	}
}

func TestEveryCommandHasAPageWithAnExampleOfItself(t *testing.T) {
	c := console.New(console.Options{})
	for _, entry := range c.Engine().Server().Table.All() {
		page := ask(c, "HELP "+entry.Title())
		if entry.Summary == "" || !strings.Contains(page.Text, entry.Summary) {
			t.Errorf("%s has no summary", entry.Name)
		}
		if len(entry.Subs) > 0 || strings.HasSuffix(entry.Name, "|help") {
			continue
		}
		if !strings.Contains(page.Text, entry.Complexity) || len(page.Hints) != 1 || !strings.HasPrefix(page.Hints[0].Offer, entry.Title()) {
			t.Errorf("%s lacks a complexity or an example: %+v", entry.Name, page)
		}
	}
}
