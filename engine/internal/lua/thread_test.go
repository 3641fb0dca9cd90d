package lua

import (
	"reflect"
	"testing"

	gopher "github.com/yuin/gopher-lua"
)

// TestMirrors fails if an upgrade of gopher-lua moves what thread.go reads.
func TestMirrors(t *testing.T) {
	state := reflect.TypeFor[gopher.LState]()
	if field, _ := state.FieldByName("hasErrorFunc"); field.Type != reflect.TypeFor[bool]() {
		t.Error("hasErrorFunc is not a bool")
	}
	for name, mirror := range map[string]reflect.Type{
		"currentFrame": reflect.TypeFor[frame](),
		"reg":          reflect.TypeFor[registers](),
		"uvcache":      reflect.TypeFor[openUpvalue](),
	} {
		pointer, _ := state.FieldByName(name)
		for i := range mirror.NumField() {
			ours, theirs := mirror.Field(i), pointer.Type.Elem().Field(i)
			if ours.Name != theirs.Name || ours.Offset != theirs.Offset || ours.Type.Kind() != theirs.Type.Kind() {
				t.Errorf("%s.%s does not match %s", mirror.Name(), ours.Name, theirs.Name)
			}
		}
	}
}
