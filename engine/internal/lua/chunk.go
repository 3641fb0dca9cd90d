package lua

import (
	"cmp"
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
	functions    []*gopher.FunctionProto // the chunk's own comes first
}

// origin is the last constant of each compiled function, and says where it came from.
type origin struct {
	null
	chunk *Chunk
	index int
}

func originOf(f *Function) *origin { return f.Proto.Constants[len(f.Proto.Constants)-1].(*origin) }

// Compile compiles source under a name such as "@user_script".
func Compile(name, source string) (*Chunk, error) {
	chunk := &Chunk{name: name, source: source}
	body, sites, mistake := syntax.Parse(source)
	if mistake != nil {
		return nil, errors.New(chunk.position(mistake.Line, quotedAtCompile) + mistake.Message)
	}
	main, err := gopher.Compile(body, "")
	if err != nil { // it ran out of registers, or of reach for a jump
		return nil, errors.New(chunk.position(sites[len(sites)-1].Line, quotedAtCompile) + "function or expression too complex")
	}
	chunk.sites = sites
	chunk.adopt(main)
	return chunk, nil
}

func (c *Chunk) adopt(function *gopher.FunctionProto) {
	function.Constants = append(function.Constants, &origin{chunk: c, index: len(c.functions)})
	function.IsVarArg &^= gopher.VarArgNeedsArg // the parser provides arg
	c.functions = append(c.functions, function)
	fillSites(function.DbgSourcePositions)
	for _, inner := range function.FunctionPrototypes {
		c.adopt(inner)
	}
}

// fillSites lends a neighbour's site to each instruction that cannot fail, since a script can be killed anywhere.
func fillSites(sites []int) {
	for pc := 1; pc < len(sites); pc++ {
		sites[pc] = cmp.Or(sites[pc], sites[pc-1])
	}
	for pc := len(sites) - 2; pc >= 0; pc-- {
		sites[pc] = cmp.Or(sites[pc], sites[pc+1])
	}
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

// Load returns a chunk as a function of this interpreter.
func (vm *VM) Load(chunk *Chunk) *Function {
	return &Function{Env: vm.environment, Proto: chunk.functions[0]}
}
