//go:build !core || search

package hint

// The traps of the search commands.

import (
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/jsonpath"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/search/args"
	"github.com/kvplay/kvplay/engine/internal/search/eval"
	"github.com/kvplay/kvplay/engine/internal/search/index"
	"github.com/kvplay/kvplay/engine/internal/search/query"
	"github.com/kvplay/kvplay/engine/internal/search/schema"
	"github.com/kvplay/kvplay/engine/internal/search/text"
	"github.com/kvplay/kvplay/engine/resp"
)

// searchTrap reports whether it explained the reply to a search command.
func (c *Case) searchTrap(reply resp.Reply) bool {
	if c.entry == nil || !c.entry.Has(call.Module) || !among(c.entry.Name, "ft.create ft.search ft.aggregate ft.explain ft.explaincli") ||
		len(c.args) < 3 || len(c.line) > maxOffer || c.queued {
		return false
	}
	catalog := index.Of(c.server)
	switch ix := catalog.Peek(c.args[1]); {
	case strings.HasPrefix(reply.Text(), "Invalid JSONPath '"):
		path, _, _ := strings.Cut(strings.TrimPrefix(reply.Text(), "Invalid JSONPath '"), "' in attribute")
		c.rootless(path)
	case ix == nil:
	case c.entry.Name == "ft.create":
		if !c.failed && !slices.ContainsFunc(ix.Fields, func(f *schema.Field) bool { return ix.JSON && c.rootless(f.Path) }) {
			c.idlePrefix(ix, false)
		}
	case c.failed:
		if strings.HasPrefix(reply.Text(), "Syntax error") {
			c.mendQuery(ix, eval.NewOptions(catalog))
		}
	case foundNothing(reply):
		if c.idlePrefix(ix, true); c.hints == nil {
			c.mendQuery(ix, eval.NewOptions(catalog))
		}
	}
	return c.hints != nil
}

// rootless explains a path that an index on JSON can't follow, if it is one.
func (c *Case) rootless(path string) bool {
	if !strings.HasPrefix(path, "$") {
		c.say("indexPath", "", shown(path), shown(jsonpath.Modern(path)))
	}
	return c.hints != nil
}

func foundNothing(reply resp.Reply) bool {
	elems := reply.Elems()
	if i := slices.IndexFunc(elems, func(r resp.Reply) bool { return r.Text() == "total_results" }); reply.Kind() == resp.KindMap && i >= 0 {
		elems = elems[i+1 : i+2]
	}
	return len(elems) == 1 && elems[0].Equal(resp.Int(0))
}

// idlePrefix explains an empty index. One that is made before its data is no mistake, until it is searched.
func (c *Case) idlePrefix(ix *index.Index, searched bool) {
	if ix.Len() > 0 || ix.Covers("") {
		return
	}
	var covered, otherCase string
	ix.DB().Each(func(it keyspace.Item) bool {
		if ix.Covers(it.Key()) {
			covered = it.Key()
		} else if slices.ContainsFunc(ix.Prefixes, func(prefix string) bool { return chars.HasPrefixFold(it.Key(), prefix) }) {
			otherCase = it.Key()
		}
		return covered == ""
	})
	prefix := ix.Prefixes[max(slices.IndexFunc(ix.Prefixes, func(prefix string) bool { return strings.Contains(prefix, "*") }), 0)]
	switch {
	case covered != "":
		if held := ix.DB().Peek(covered).Type().String(); held == "hash" && ix.JSON || held == "ReJSON-RL" && !ix.JSON {
			c.say("indexType", "", shown(ix.Name), shown(covered), held)
		}
	case strings.Contains(prefix, "*"):
		c.say("prefixPattern", "", shown(prefix))
	case otherCase != "":
		c.say("prefixCase", "", shown(prefix), shown(otherCase))
	case searched:
		c.say("prefixUnused", "", shown(prefix), shown(ix.Name))
	}
}

// mendQuery offers escapes or DIALECT 2, whichever make a query parse, or make it say what it seems to.
func (c *Case) mendQuery(ix *index.Index, options *eval.Options) {
	dialectAt := 0
	for a := args.New(c.args[3:]); a.More(); {
		if call.Is(a.Peek(), "DIALECT") {
			dialectAt = len(c.args) - a.Left() + 1
		}
		if took, err := options.ParseCommon(a); err != nil {
			return
		} else if !took {
			a.Next()
		}
	}
	parses := func(source string, dialect int) bool {
		_, err := query.Parse(source, query.Options{Schema: ix.Schema, Dialect: dialect, Params: options.Params, StopWords: ix.StopWords})
		return err == nil
	}
	source, tag := escapeTags(c.args[2], ix.Schema)
	needsDialect := options.Dialect == 1 && (!parses(source, 1) || options.Params != nil && strings.Contains(source, "$"))
	if !parses(source, max(options.Dialect, 2)) && (needsDialect || options.Dialect > 1) {
		return
	}
	mended := replacing(c.args, 2, 3, source)
	if tag != "" && (c.failed || options.Dialect == 1) {
		c.say("tagEscape", "", shown(tag))
	}
	if needsDialect {
		if c.say("needsDialect", ""); dialectAt > 0 {
			mended[dialectAt] = "2"
		} else {
			mended = append(mended, "DIALECT", "2")
		}
	}
	if c.hints != nil {
		c.hints[len(c.hints)-1].Offer = write(mended)
	}
}

// escapeTags escapes the punctuation in each {list} of a TAG field. It also returns the first tag that had some.
func escapeTags(source string, s *schema.Schema) (escaped, first string) {
	for {
		before, rest, opened := strings.Cut(source, ":{")
		list, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return escaped + source, first
		}
		tags := strings.Split(list, "|")
		if f := s.Field(before[strings.LastIndexByte(before, '@')+1:]); f != nil && f.Type == schema.Tag {
			for i, tag := range tags {
				if tags[i] = escapeTag(tag); first == "" && tags[i] != tag {
					first = strings.TrimSpace(tag)
				}
			}
		}
		escaped, source = escaped+before+":{"+strings.Join(tags, "|")+"}", after
	}
}

// escapeTag leaves alone a parameter, a quoted tag, the stars of a pattern, and a tag whose only oddity is a space.
func escapeTag(tag string) string {
	core := strings.Trim(tag, " *")
	plain := text.Unescape(core)
	if core == "" || strings.ContainsAny(core[:1], `$"'`) || strings.HasPrefix(core, "w'") || strings.HasSuffix(core, `\`) ||
		strings.ReplaceAll(text.Escape(plain), `\ `, " ") == strings.ReplaceAll(core, `\ `, " ") {
		return tag
	}
	return strings.Replace(tag, core, text.Escape(plain), 1)
}
