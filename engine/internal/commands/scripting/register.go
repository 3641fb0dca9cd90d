package scripting

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/lua"
	"github.com/kvplay/kvplay/engine/resp"
)

// registration is what redis.register_function was given.
type registration struct {
	function
	named    bool
	callback *lua.Function
}

func (s *state) register(vm *lua.VM) int {
	lib := s.run.loading
	require(vm, lib != nil, "redis.register_function can only be called on FUNCTION LOAD command")
	require(vm, vm.Args() == 1 || vm.Args() == 2, "wrong number of arguments to redis.register_function")
	r := registration{function: function{description: resp.Nil, library: lib}}
	if vm.Args() == 1 {
		r.readNamed(vm)
	} else {
		r.name, r.named = lua.ToString(vm.Arg(1))
		require(vm, r.named, "first argument to redis.register_function must be a string")
		r.callback = vm.Arg(2).Function()
		require(vm, r.callback != nil, "second argument to redis.register_function must be a function")
	}
	require(vm, isName(r.name), badName)
	require(vm, lib.callbacks.Field(r.key()).IsNil(), "Function already exists in the library")
	vm.Set(lib.callbacks, vm.NewString(r.key()), r.callback.Value())
	vm.SetAt(lib.callbacks, len(lib.functions)+1, lua.String(r.description.Text())) // so that it counts as memory
	lib.functions = append(lib.functions, &r.function)
	return 0
}

func (r *registration) readNamed(vm *lua.VM) {
	named := vm.Arg(1).Table()
	require(vm, named != nil, "calling redis.register_function with a single argument is only applicable to Lua table (representing named arguments).")
	vm.Each(named, func(key, value lua.Value) {
		name, ok := lua.ToString(key)
		require(vm, ok, "named argument key given to redis.register_function is not a string")
		r.readArgument(vm, name, value)
	})
	require(vm, r.named, "redis.register_function must get a function name argument")
	require(vm, r.callback != nil, "redis.register_function must get a callback argument")
}

func (r *registration) readArgument(vm *lua.VM, name string, value lua.Value) {
	switch text, isText := lua.ToString(value); call.Upper(name) {
	case "FUNCTION_NAME":
		require(vm, isText, "function_name argument given to redis.register_function must be a string")
		r.name, r.named = text, true
	case "DESCRIPTION":
		require(vm, isText, "description argument given to redis.register_function must be a string")
		r.description = resp.Bulk(text)
	case "CALLBACK":
		r.callback = value.Function()
		require(vm, r.callback != nil, "callback argument given to redis.register_function must be a function")
	case "FLAGS":
		names := value.Table()
		require(vm, names != nil, "flags argument to redis.register_function must be a table representing function flags")
		for i := 1; !names.At(i).IsNil(); i++ {
			name, _ := lua.ToString(names.At(i))
			flag := flagNamed(chars.Lower(name))
			require(vm, flag != 0, "unknown flag given")
			r.flags |= flag
		}
	default:
		require(vm, false, "unknown argument given to redis.register_function")
	}
}
