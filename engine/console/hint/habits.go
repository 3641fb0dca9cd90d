package hint

// Habits that a learner brings from SQL, a shell or a programming language.

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// programCode finds a line such as `await redis.get("k")`.
func (c *Case) programCode() bool {
	first, _, _ := strings.Cut(c.line, " ")
	name, _, calls := strings.Cut(first, "(")
	switch first {
	case "await", "const", "let", "var", "import":
	default:
		if !calls || !strings.Contains(name, ".") || !chars.IsLetter(name[0]) {
			return false
		}
	}
	c.say("programCode", "")
	return true
}

// semicolon finds one that ends the line. On its own it may well be a value.
func (c *Case) semicolon(failed bool) bool {
	before, found := strings.CutSuffix(c.line, ";")
	line := strings.TrimRight(before, " ")
	if !found || line == "" || line != before && !failed || !splits(line) {
		return false
	}
	c.say("semicolon", line)
	return true
}

// comment finds a remark after a whole command. To SORT, "#" is a pattern.
func (c *Case) comment() bool {
	for i := 1; c.entry != nil && i < len(c.args)-1 && !strings.HasPrefix(c.entry.Name, "sort"); i++ {
		if mark := c.args[i]; (mark == "#" || mark == "//" || mark == "--") && c.entry.Accepts(i) && strings.Contains(c.line, " "+mark+" ") {
			c.say("comment", c.replacing(i, len(c.args)), mark)
			return true
		}
	}
	return false
}

// pattern finds a wildcard in the name of a key that was not found.
func (c *Case) pattern() {
	if len(c.args) == 2 && strings.Contains(c.args[1], "*") {
		c.say("pattern", rewrite("SCAN 0 MATCH $1 COUNT 1000", c.args), shown(c.args[1]))
	}
}
