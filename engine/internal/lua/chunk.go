package lua

import (
	"errors"
	"strings"

	gopher "github.com/yuin/gopher-lua"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/lua/syntax"
	"github.com/kvplay/kvplay/engine/internal/num"
)

// Chunk is compiled source. Running it changes nothing in it.
type Chunk struct {
	name, source string
	sites        []syntax.Site
	functions    []*code // the chunk's own comes first
}

// Compile compiles source under a name such as "@user_script".
func Compile(name, source string) (*Chunk, error) {
	chunk := &Chunk{name: name, source: source}
	body, sites, mistake := syntax.Parse(source)
	if mistake != nil {
		return nil, errors.New(chunk.position(mistake.Line, quotedAtCompile) + mistake.Message)
	}
	main, err := gopher.Compile(body, "")
	if chunk.sites = sites; err != nil || chunk.adopt(main, map[string]Value{}) == nil { // it ran out of registers, or of reach for a jump
		return nil, errors.New(chunk.position(sites[len(sites)-1].Line, quotedAtCompile) + "function or expression too complex")
	}
	return chunk, nil
}

// Bytes estimates the memory that the chunk holds.
func (c *Chunk) Bytes() int {
	const perFunction, perSite = 2048, 128
	return len(c.source) + len(c.functions)*perFunction + len(c.sites)*perSite
}

// How much of an unnamed chunk's first line a message quotes.
const quotedAtCompile, quotedAtRun = 63, 43

// position is how a message about a line begins.
func (c *Chunk) position(line, longest int) string {
	name := chars.CString(c.name)
	if strings.HasPrefix(name, "@") || strings.HasPrefix(name, "=") {
		name = name[1:]
	} else {
		if end := min(strings.IndexAny(name+"\n", "\r\n"), longest); end < len(name) {
			name = name[:end] + "..."
		}
		name = `[string "` + name + `"]`
	}
	return name + ":" + num.Format(line) + ": "
}
