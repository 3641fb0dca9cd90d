package hint

// Errors, and what was probably meant.

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
)

func (c *Case) explainError(text string) {
	switch {
	case strings.HasPrefix(text, "ERR unknown command"):
		if c.entry == nil && !c.misspelt(c.table.Entries, 0, 1) && !c.glued() {
			c.misspelt(c.table.Entries, 0, 2)
		}
	case c.entry == nil:
		if parent := c.table.Find(c.args[0]); parent != nil {
			c.misspelt(parent.Subs, 1, 2)
		}
	case text == string(keyspace.ErrWrongType):
		c.wrongType()
	case !strings.HasPrefix(text, "ERR ") || c.placeholders():
	case text == "ERR syntax error" || strings.HasPrefix(text, "ERR wrong number of arguments") && !c.entry.Has(call.Yields):
		if !c.unquoted() && len(c.entry.Subs) == 0 {
			c.say("syntax", "", c.entry.Usage())
		}
	case text == "ERR value is not an integer or out of range" || text == "ERR value is not a valid float":
		c.notANumber()
	}
}

// notANumber tells a stored value that can't be counted from an argument that is wrong or out of place.
func (c *Case) notANumber() {
	_, stepIsWhole := num.Int(c.args[len(c.args)-1])
	switch name := c.entry.Name; {
	case name == "incr" || name == "decr" || (name == "incrby" || name == "decrby") && stepIsWhole:
		c.say("notCounter", rewrite("GET $1", c.args), shown(c.args[1]))
	case !strings.Contains(name, "incr") && !c.entry.Has(call.Yields):
		c.say("syntax", "", c.entry.Usage())
	}
}

// misspelt looks for the name nearest to an argument, among the commands that take so many.
func (c *Case) misspelt(entries []*call.Entry, at, edits int) bool {
	typed, best := call.Upper(c.args[at]), ""
	edits = min(edits, len(typed)/3)
	for _, entry := range entries {
		name := entry.Name[strings.IndexByte(entry.Name, '|')+1:]
		for entry.Accepts(len(c.args)) && edits > 0 && isWithin(edits, typed, name) {
			best = call.Upper(name)
			edits--
		}
	}
	if best != "" {
		c.say("misspelt", c.replacing(at, at+1, best), best)
	}
	return best != ""
}

// isWithin reports whether some letters added, dropped, changed or swapped turn a word into a name.
func isWithin(edits int, word, name string) bool {
	for word != "" && name != "" && word[0]|0x20 == name[0]|0x20 {
		word, name = word[1:], name[1:]
	}
	if word == "" || name == "" || edits == 0 {
		return len(word)+len(name) <= edits
	}
	edits--
	return isWithin(edits, word[1:], name) || isWithin(edits, word, name[1:]) || isWithin(edits, word[1:], name[1:]) ||
		len(word) > 1 && isWithin(edits, word[1:2]+word[:1]+word[2:], name) && call.Is(word[1:2], name[:1])
}

// glued finds a command that has run into its key.
func (c *Case) glued() bool {
	const longestName = 20
	word := c.args[0]
	for i := min(len(word)-1, longestName); i > 0; i-- {
		entry, key := c.table.Find(word[:i]), word[i:]
		if entry != nil && entry.Accepts(len(c.args)+1) && (strings.Contains(key, ":") || c.db.Peek(key).Exists()) {
			c.say("glued", c.replacing(0, 1, word[:i], key), word[:i])
			return true
		}
	}
	return false
}

// placeholders finds words such as <score>, which a lesson leaves for its reader to fill in.
func (c *Case) placeholders() bool {
	const most = 8
	var found []string
	for _, arg := range c.args[1:] {
		if len(arg) > 2 && arg[0] == '<' && strings.IndexByte(arg, '>') == len(arg)-1 && len(found) < most &&
			strings.Contains(c.line, " "+arg) {
			found = append(found, shown(arg))
		}
	}
	if found != nil {
		c.say("placeholder", "", strings.Join(found, " "))
	}
	return found != nil
}

// unquoted finds a value of several words.
func (c *Case) unquoted() bool {
	from, to, syntax := c.entry.Arity-1, len(c.args), c.entry.Syntax
	switch {
	case to < c.entry.Arity || to < -c.entry.Arity: // too few arguments, not too many
		return false
	case c.entry.Name == "set":
		for from, to = 2, 3; to < len(c.args) && !isSetOption(c.args[to]); {
			to++
		}
	case c.entry.Name == "hset" && to == 5:
		from = 3
	case from < 1 || !strings.HasSuffix(syntax, "value") && !strings.HasSuffix(syntax, "message"):
		return false
	}
	if to-from < 2 {
		return false
	}
	// A number at the end is more likely a misplaced TTL, as in SETNX k v EX 10.
	if _, isNumber := num.Int(c.args[to-1]); isNumber || isSetOption(c.args[to-1]) {
		return false
	}
	c.say("spaces", c.replacing(from, to, strings.Join(c.args[from:to], " ")))
	return true
}

func isSetOption(arg string) bool {
	switch call.Upper(arg) {
	case "NX", "XX", "GET", "EX", "PX", "EXAT", "PXAT", "KEEPTTL", "IFEQ", "IFNE", "IFDEQ", "IFDNE":
		return true
	}
	return false
}

// types gives the ACL categories of the commands on each type, and the ways to read, measure and add to it.
var types = [ds.TypeCount]struct{ categories, read, measure, add string }{
	ds.String: {"string bitmap hyperloglog", "GET $1", "STRLEN $1", "SET"},
	ds.List:   {"list", "LRANGE $1 0 -1", "LLEN $1", "RPUSH"},
	ds.Set:    {"set", "SMEMBERS $1", "SCARD $1", "SADD"},
	ds.ZSet:   {"sortedset geo", "ZRANGE $1 0 -1 WITHSCORES", "ZCARD $1", "ZADD"},
	ds.Hash:   {"hash", "HGETALL $1", "HLEN $1", "HSET"},
	ds.Stream: {"stream", "XRANGE $1 - +", "XLEN $1", "XADD"},
	ds.Array:  {"array", "ARSCAN $1 0 99", "ARCOUNT $1", "ARSET"},
}

// takes reports whether the command works on a type.
func (c *Case) takes(t ds.Type) bool {
	name := c.entry.Name
	if t == ds.None || t == ds.Set && (strings.HasPrefix(name, "zunion") || strings.HasPrefix(name, "zinter") || strings.HasPrefix(name, "zdiff")) {
		return true
	}
	for rest := c.entry.ACL; rest != ""; {
		var category string
		if category, rest, _ = strings.Cut(rest, " "); strings.Contains(" "+types[t].categories+" ", " "+category+" ") {
			return true
		}
	}
	return false
}

func (c *Case) wrongType() {
	keys, _ := c.entry.Keys.Find(c.args)
	for _, key := range keys {
		t := c.db.Peek(c.args[key.Index]).Type()
		// A command that stores its result overwrites a key of any type.
		if c.takes(t) || key.Use&call.OW != 0 && len(keys) > 1 || c.entry.Has(call.Yields) {
			continue
		}
		name, form := c.entry.Name, types[t].read
		switch {
		case strings.HasSuffix(name, "len") || strings.HasSuffix(name, "card"):
			form = types[t].measure
		case t == ds.List && name == "sadd" || t == ds.Set && strings.HasSuffix(name, "push"):
			form = types[t].add + "@1"
		case c.entry.Has(call.DenyOOM) && len(keys) == 1:
			c.say("wrongType", "", shown(c.args[key.Index]), t.String(), c.entry.Title(), types[t].add)
			return
		}
		offer := rewrite(form, c.args[key.Index-1:])
		fits, _, _ := strings.Cut(offer, " ")
		c.say("wrongType", offer, shown(c.args[key.Index]), t.String(), c.entry.Title(), fits)
		return
	}
}
