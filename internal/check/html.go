package check

// HTML is read token by token, since a parsed tree has lost its positions.

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	voidElements = strings.Fields("area base br col embed hr img input link meta source track wbr")
	entity       = regexp.MustCompile(`&#?\w+;?`)
)

// readHTML reads a whole file, or one of the pieces of HTML in a Markdown file.
func (p *page) readHTML(source text) {
	tokens := html.NewTokenizer(bytes.NewReader(source.bytes))
	for offset := 0; tokens.Next() != html.ErrorToken; {
		raw := source.slice(offset, offset+len(tokens.Raw()))
		offset += len(raw.bytes)
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			if p.pre != nil {
				p.pre.add(unescape(raw))
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			p.startTag(token, raw)
		case html.EndTagToken:
			if token.Data == "pre" || token.Data == "kv-play" {
				p.endPre()
			}
			if p.pre == nil {
				p.end(token.Data)
			}
		}
	}
}

func (p *page) startTag(token html.Token, raw text) {
	switch name := token.Data; {
	case p.pre != nil && name == "br":
		p.pre.addAs("\n", raw)
	case p.pre != nil && name == "code":
		p.inPre = p.inPre.with(attributesOf(token))
	case p.pre != nil || slices.Contains(voidElements, name):
	case name == "pre":
		p.pre, p.inPre, p.preAt = &text{}, p.inside(name, attributesOf(token)), raw.place(0)
	default:
		p.start(name, attributesOf(token), raw.place(0))
	}
}

func (p *page) endPre() {
	if p.pre != nil {
		c := newCode(*p.pre)
		c.html, p.pre = true, nil
		p.addCode(p.inPre, c, p.preAt)
	}
}

func attributesOf(token html.Token) attributes {
	attrs := attributes{}
	for _, attr := range slices.Backward(token.Attr) {
		attrs[attr.Key] = attr.Val
	}
	return attrs
}

func unescape(raw text) text {
	var plain text
	done := 0
	for _, match := range entity.FindAllIndex(raw.bytes, -1) {
		written := raw.slice(match[0], match[1])
		plain.add(raw.slice(done, match[0]))
		plain.addAs(html.UnescapeString(written.String()), written)
		done = match[1]
	}
	plain.add(raw.slice(done, len(raw.bytes)))
	return plain
}
