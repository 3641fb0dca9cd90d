package architecture

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const typed = packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo

func TestTheEngineIsDeterministic(t *testing.T) {
	for _, tags := range []string{"", "core"} {
		for _, p := range load(t, typed, tags, "./engine/...") {
			if p.Name == "main" || within(nameOf(p), "engine/respserver") { // generators, and the real world's door
				continue
			}
			inspect(p, func(at token.Pos, fault string) { t.Errorf("%s: %s", p.Fset.Position(at), fault) })
		}
	}
}

// Each line of the sample that breaks a rule says which, in a comment.
func TestEveryKindOfFaultIsFound(t *testing.T) {
	p := load(t, typed, "", "./internal/architecture/testdata/impure")[0]
	found := map[int]string{}
	inspect(p, func(at token.Pos, fault string) { found[p.Fset.Position(at).Line] = fault })
	for _, comment := range p.Syntax[0].Comments {
		line, want := p.Fset.Position(comment.Pos()).Line, strings.TrimSpace(comment.Text())
		if found[line] != want {
			t.Errorf("line %d: found %q, want %q", line, found[line], want)
		}
		delete(found, line)
	}
	if len(found) > 0 {
		t.Errorf("false alarms: %v", found)
	}
}

// inspect reports whatever could make two runs differ. A script's coroutine,
// made by iter.Pull, takes turns with its caller, so it is no fault.
func inspect(p *packages.Package, report func(at token.Pos, fault string)) {
	for _, file := range p.Syntax {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.GoStmt:
				report(node.Pos(), "goroutine")
			case *ast.RangeStmt:
				if _, ok := p.TypesInfo.TypeOf(node.X).Underlying().(*types.Map); ok {
					report(node.Pos(), "map order")
				}
			case *ast.Ident:
				if fault := faultOf(p.TypesInfo.Uses[node]); fault != "" {
					report(node.Pos(), fault)
				}
			}
			return true
		})
	}
}

// faultOf judges the use of a name that another package declares.
func faultOf(used types.Object) string {
	if used == nil || used.Pkg() == nil || used.Parent() != used.Pkg().Scope() {
		return ""
	}
	path, name := used.Pkg().Path(), used.Name()
	among := func(in, names string) bool { return path == in && slices.Contains(strings.Fields(names), name) }
	_, isFunc := used.(*types.Func)
	switch {
	case within(path, "os", "net", "syscall", "log", "io/ioutil"), among("fmt", "Print Printf Println Scan Scanf Scanln"):
		return "I/O"
	case among("time", "Now Since Until Sleep After AfterFunc Tick NewTimer NewTicker Local LoadLocation"),
		among("context", "WithTimeout WithTimeoutCause WithDeadline WithDeadlineCause"):
		return "wall clock"
	case within(path, "crypto/rand", "hash/maphash"), within(path, "math/rand") && isFunc && !strings.HasPrefix(name, "New"):
		return "global randomness"
	case among("maps", "All Keys Values DeleteFunc"):
		return "map order"
	}
	return ""
}
