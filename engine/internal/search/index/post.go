package index

// Posting a document and taking it out again go through the same terms, so every count comes back exactly.

import (
	"math/bits"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/search/schema"
	"github.com/kvplay/kvplay/engine/internal/search/shape"
	"github.com/kvplay/kvplay/engine/internal/search/text"
)

// Estimates of memory.
const (
	docOverhead   = 160
	valueOverhead = 48
	termOverhead  = 160
	postingBytes  = 5
)

const (
	minSound = 3   // the shortest word that is indexed by its sound
	valueGap = 100 // positions from one element of an array to the next
	maxTag   = 4096
)

// analyser is the state of one pass over a document.
type analyser struct {
	scanner  text.Scanner
	pass     int
	doc      *Doc
	sign     int // 1 to post it, -1 to take it out
	position int
	sound    string // of the last word that was long enough; in Redis a shorter one repeats it
	bytes    int64
	unused   []unusedTerm
}

// An unusedTerm is in no other document. It goes when the pass is over.
type unusedTerm struct {
	*Term
	in *Dictionary
}

// cost estimates a document's memory apart from its terms. A live one shares its text with its key.
func (ix *Index) cost(doc *Doc) int64 {
	bytes := docOverhead + valueOverhead*len(doc.values)
	for _, v := range doc.values {
		switch f := ix.Fields[v.field]; {
		case !doc.IsLive():
			bytes += len(v.text)
		case f.Type == schema.Vector:
			bytes += len(v.text) + f.Vector.Dim*max(f.Vector.Type.Size(), 4)
		case f.Type == schema.Shape:
			bytes += 4 * len(v.text)
		}
	}
	return int64(bytes)
}

// mostBytes bounds what posting a document can take, which is when all its words are new and short.
func (ix *Index) mostBytes(doc *Doc) int64 {
	perByte := int64(termOverhead / 2)
	if ix.synonyms.Len() > 0 {
		perByte += maxGroups * postingBytes / 2
	}
	bytes := ix.cost(doc)
	for _, v := range doc.values {
		if ix.Fields[v.field].Type <= schema.Tag {
			bytes += perByte * int64(len(v.text))
		}
	}
	return bytes
}

func (ix *Index) post(doc *Doc) {
	doc.Length, doc.MaxFreq = 0, 0
	ix.analyse(doc, 1)
}

func (ix *Index) unpost(doc *Doc) { ix.analyse(doc, -1) }

func (ix *Index) analyse(doc *Doc, sign int) {
	ix.pass++
	ix.doc, ix.sign, ix.position, ix.bytes = doc, sign, 0, ix.cost(doc)
	for i, v := range doc.values {
		f, continues := ix.Fields[v.field], i > 0 && doc.values[i-1].field == v.field
		switch {
		case f.NoIndex || v.form == null:
		case f.Type == schema.Text:
			if continues {
				ix.position += valueGap - 1
			}
			ix.analyseText(f, v.text)
		case f.Type == schema.Tag:
			ix.analyseTags(f, v.text, continues)
		default:
			ix.analyseValue(f, v)
		}
	}
	for _, t := range ix.unused {
		t.in.remove(t.Term)
	}
	ix.doc, ix.unused = nil, nil
	ix.charge(&ix.docBytes, int64(sign)*ix.bytes)
}

func (ix *Index) analyseText(f *schema.Field, value string) {
	field := bits.TrailingZeros64(f.Bit)
	if ix.sound = ""; value == "" {
		if ix.position++; f.IndexEmpty {
			ix.word(f, field, ix.Terms.intern(""))
		}
	}
	for ix.scanner.Reset(value); ix.scanner.Next(); {
		t := ix.Terms.Find(ix.scanner.Word)
		if t == nil {
			if ix.StopWords[ix.scanner.Word] {
				continue
			}
			t = ix.Terms.intern(ix.scanner.Word)
		}
		ix.position++
		ix.word(f, field, t)
	}
}

// word counts a word, and the terms that stand for it.
func (ix *Index) word(f *schema.Field, field int, t *Term) {
	weight := ix.weights[field]
	if ix.occur(t, field, weight); ix.sign > 0 {
		ix.doc.Length += weight
	}
	if !f.NoStem && len(t.Text) >= ix.minStem {
		if stem := ix.stemOf(t); stem != nil {
			ix.occur(stem, field, ix.stemWeights[field])
		}
	}
	if ix.synonyms.Len() > 0 {
		for _, m := range ix.memberships(t.Text) {
			if ix.doc.ID > m.since {
				ix.occur(ix.Terms.intern(m.term), field, weight)
			}
		}
	}
	if f.Phonetic && len(t.Text) >= minSound {
		ix.sound = text.Sound(t.Text)
	}
	if ix.sound != "" {
		ix.occur(ix.Terms.intern(SoundMark+ix.sound), field, weight)
	}
}

func (ix *Index) stemOf(t *Term) *Term {
	if language := ix.doc.language; !t.stemmed || t.stemmedIn != language || t.stem != nil && t.stem.wasRemoved {
		t.stem, t.stemmed, t.stemmedIn = nil, true, language
		if stem := language.Stem(t.Text); stem != t.Text {
			t.stem = ix.Terms.intern(StemMark + stem)
		}
	}
	return t.stem
}

func (ix *Index) occur(t *Term, field int, weight uint32) {
	if ix.meet(t, &ix.Terms) {
		ix.Records += int64(ix.sign)
	}
	ix.Occurrences += int64(ix.sign)
	if ix.bytes += postingBytes; ix.sign > 0 {
		t.post(ix.doc.Slot, field, ix.position)
		t.freq += weight
		ix.doc.MaxFreq = max(ix.doc.MaxFreq, t.freq)
	}
}

// meet counts the document for a term, and reports whether this pass had not met it.
func (ix *Index) meet(t *Term, in *Dictionary) bool {
	if t.pass == ix.pass {
		return false
	}
	had := t.Docs
	t.pass, t.freq, t.Docs = ix.pass, 0, had+ix.sign
	if had == 0 || t.Docs == 0 {
		ix.bytes += termOverhead + int64(len(t.Text))
	}
	if t.Docs == 0 {
		ix.unused = append(ix.unused, unusedTerm{t, in})
	}
	return true
}

func (ix *Index) analyseTags(f *schema.Field, value string, continues bool) {
	column := &ix.Columns[f.Place]
	if !continues {
		column.Len += ix.sign
		ix.Records += int64(ix.sign)
	}
	eachTag(f, chars.CString(value), func(tag string) {
		if !f.CaseSensitive {
			tag = text.Lower(tag)
		}
		if t := column.Tags.intern(tag); ix.meet(t, &column.Tags) {
			if ix.bytes += postingBytes; ix.sign > 0 {
				t.post(ix.doc.Slot, 0, 0)
			}
		}
	})
}

func eachTag(f *schema.Field, value string, visit func(string)) {
	if f.Separator == "" {
		visit(value)
		return
	}
	for more := true; more; {
		var tag string
		tag, value, more = strings.Cut(value, f.Separator)
		if tag = chars.Trim(tag); tag != "" || f.IndexEmpty {
			visit(tag[:min(len(tag), maxTag)])
		}
	}
}

func (ix *Index) analyseValue(f *schema.Field, v value) {
	column := &ix.Columns[f.Place]
	if column.Len += ix.sign; f.Type != schema.Shape {
		ix.Records += int64(ix.sign)
	}
	switch {
	case ix.sign < 0:
		return
	case f.Type == schema.Numeric || f.Type == schema.Geo:
		column.Numbers = append(column.Numbers, v.number)
	case !ix.doc.IsLive():
		return
	case f.Type == schema.Vector:
		column.Vectors = append(column.Vectors, f.Vector.Read(v.text))
	default:
		s, err := shape.Parse(v.text, !f.Flat)
		if err != nil {
			return
		}
		column.Shapes = append(column.Shapes, s)
	}
	column.Slots = append(column.Slots, int32(ix.doc.Slot))
}

// Words visits the start of each indexed word in a document's field, with its position.
func (ix *Index) Words(doc *Doc, f *schema.Field, visit func(position uint32, start int)) {
	var scanner text.Scanner
	position := uint32(0)
	for i, v := range doc.values {
		if ix.Fields[v.field].Bit == 0 || v.form == null {
			continue
		}
		if i > 0 && doc.values[i-1].field == v.field {
			position += valueGap - 1
		}
		if v.text == "" {
			position++
		}
		for scanner.Reset(v.text); scanner.Next(); {
			if ix.StopWords[scanner.Word] {
				continue
			}
			if position++; int(v.field) == f.Place {
				visit(position, scanner.Start)
			}
		}
	}
}
