package load

// The engine opens no file. Whoever runs it hands over those that a line may name.

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/internal/rdbfile"
	"github.com/kvplay/kvplay/engine/transcript"
)

// Files returns a file by a name such as "data/films.csv", which never leads out of its folder or to a hidden file.
type Files = func(name string) ([]byte, error)

// ErrNoFile is what Files returns for a name that it was not given.
var ErrNoFile = errors.New("there is no such file")

func isFile(source string) bool { return strings.ContainsAny(source, "./") }

func cleanName(source string) (name string, ok bool) {
	name = strings.TrimPrefix(source, "./")
	isOdd := func(part string) bool { return part == "" || part[0] == '.' }
	return name, !slices.ContainsFunc(strings.Split(name, "/"), isOdd) && !strings.Contains(name, `\`) && utf8.ValidString(name)
}

// Named returns the files that the :load lines of some transcripts ask for.
func Named(reader transcript.Reader, texts ...string) (names []string) {
	for _, text := range texts {
		for _, step := range reader.Read(text).Steps {
			if step.Kind != transcript.Directive || !Is(step.Args) || len(step.Args) < 2 || !isFile(step.Args[1]) {
				continue
			}
			if name, ok := cleanName(step.Args[1]); ok && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Only returns Files that has no more than these.
func Only(files Files, names []string) Files {
	return func(name string) ([]byte, error) {
		if files == nil || !slices.Contains(names, name) {
			return nil, ErrNoFile
		}
		return files(name)
	}
}

func (b *Batch) readFile(source, pattern string, options Options) error {
	name, ok := cleanName(source)
	if b.source = name; !ok {
		return b.problem(badName)
	}
	data, err := []byte(nil), ErrNoFile
	if options.Files != nil {
		data, err = options.Files(name)
	}
	switch {
	case errors.Is(err, ErrNoFile):
		return b.problem(missing)
	case err != nil:
		return b.problem(failed, err.Error())
	case int64(len(data)) > options.MemoryLimit/4:
		return b.problem(tooLarge, num.Format(options.MemoryLimit/4>>20))
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return b.problem(workbook)
	}
	text := decode(data)
	read := readerOfRecords(name, text, pattern != "")
	switch {
	case read != nil:
		err = b.readRecords(read, text, pattern)
	case pattern != "":
		err = b.problem(ownKeys)
	case isRDB(text):
		err = b.readRDB(text, options)
	default:
		err = b.readCommands(text)
	}
	if err == nil && len(b.lines) == 0 && len(b.Hints) == 0 {
		return b.problem(empty)
	}
	return err
}

func isRDB(text string) bool { return rdbfile.Is(text) && chars.IsDigit(chars.At(text, len("VALKEY"))) }

// readerOfRecords goes by a file's name, or else by how it starts. It returns nil for a file that names its own keys.
func readerOfRecords(name, text string, hasPattern bool) func(*records, string) error {
	switch chars.Lower(name[strings.LastIndexByte(name, '.')+1:]) {
	case "csv", "tsv":
		return readCSV
	case "json", "jsonl", "ndjson":
		return readJSON
	}
	text = chars.TrimStart(text)
	switch first := text[:strings.IndexAny(text[:min(len(text), 200)]+" ", " \r\n")]; {
	case first == "" || isRDB(text) || first[0] == '*':
		return nil
	case first[0] == '[' || first[0] == '{':
		return readJSON
	case hasPattern || first[0] != '#' && strings.ContainsAny(first, separators):
		return readCSV
	}
	return nil
}

// decode follows a byte order mark, as Windows writes them. UTF-16 that is cut short ends in a byte that is no text.
func decode(data []byte) string {
	text := codec.AsString(data)
	high := strings.IndexByte(text[:min(len(text), 2)], 0xfe)
	if !strings.HasPrefix(text, "\xff\xfe") && !strings.HasPrefix(text, "\xfe\xff") {
		return strings.TrimPrefix(text, "\ufeff")
	}
	units := make([]uint16, len(data)/2-1)
	for i := range units {
		units[i] = uint16(data[2*i+2+high])<<8 | uint16(data[2*i+3-high])
	}
	return string(utf16.Decode(units)) + "\xff"[:len(data)%2]
}

// asLines ends every line of a text with \n, and refuses one that is not UTF-8.
func (b *Batch) asLines(text string) (string, error) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	line := 0
	for each := range strings.Lines(text) {
		if line++; !utf8.ValidString(each) || strings.IndexByte(each, 0) >= 0 {
			return "", b.problemAt(line, encoding)
		}
	}
	return text, nil
}
