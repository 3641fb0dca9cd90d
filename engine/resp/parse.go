package resp

import (
	"errors"
	"io"
	"strconv"
	"strings"
)

// Source is a buffered stream, such as a *bufio.Reader.
type Source interface {
	io.Reader
	ReadString(delim byte) (string, error)
}

// maxNesting is deeper than any reply of Redis, whose scripts can return about 8,000 levels.
const maxNesting = 10_000

// Parse reads one reply in either protocol. A double keeps its own digits, and
// attributes are skipped. Memory grows only with the bytes that really arrive.
func Parse(src Source) (Reply, error) { return parse(src, 0) }

func malformed(line string) error {
	return errors.New("malformed reply: " + strconv.Quote(line[:min(len(line), 40)]))
}

func parse(src Source, depth int) (Reply, error) {
	line, err := src.ReadString('\n')
	if err != nil {
		return None, err
	}
	line, ok := strings.CutSuffix(line, "\r\n")
	if !ok || line == "" || depth > maxNesting {
		return None, malformed(line)
	}
	switch marker, body := line[0], line[1:]; {
	case marker == '+':
		return Simple(body), nil
	case marker == '-':
		return Fail(body), nil
	case marker == ',' && body != "":
		return DoubleText(body), nil
	case marker == '(':
		return BigNumber(body), nil
	case line == "#t" || line == "#f":
		return Bool(body == "t"), nil
	case line == "_" || line == "$-1":
		return Nil, nil
	case line == "*-1":
		return NilArray, nil
	}
	return parseCounted(src, line, depth)
}

// parseCounted reads a reply whose first line holds a number.
func parseCounted(src Source, line string, depth int) (Reply, error) {
	n, err := strconv.ParseInt(line[1:], 10, 64)
	if err == nil && line[0] == ':' {
		return Int(n), nil
	}
	if err != nil || n < 0 || n > 1<<40 {
		return None, malformed(line)
	}
	switch line[0] {
	case '$', '=', '!':
		return parseString(src, line, n)
	case '*':
		return parseGroup(src, KindArray, n, depth)
	case '~':
		return parseGroup(src, KindSet, n, depth)
	case '>':
		return parseGroup(src, KindPush, n, depth)
	case '%':
		return parseGroup(src, KindMap, 2*n, depth)
	case '|':
		if _, err := parseGroup(src, KindMap, 2*n, depth); err != nil {
			return None, err
		}
		return parse(src, depth+1)
	}
	return None, malformed(line)
}

func parseString(src Source, line string, n int64) (Reply, error) {
	var body strings.Builder
	if _, err := io.CopyN(&body, src, n+2); err != nil {
		return None, err
	}
	s, ok := strings.CutSuffix(body.String(), "\r\n")
	switch {
	case ok && line[0] == '$':
		return Bulk(s), nil
	case ok && line[0] == '!':
		return Fail(s), nil
	case ok && len(s) >= len("txt:"):
		return Verbatim(s[len("txt:"):]), nil
	}
	return None, malformed(line)
}

func parseGroup(src Source, kind Kind, n int64, depth int) (Reply, error) {
	elems := make([]Reply, 0, min(n, 16))
	for range n {
		elem, err := parse(src, depth+1)
		if err != nil {
			return None, err
		}
		elems = append(elems, elem)
	}
	return group(kind, elems), nil
}
