package scripting

// Replies become Lua values by the script's protocol, and Lua values become replies.

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/lua"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
)

const (
	alreadyCounted = "ignore_error_stats_update"
	maxReplyDepth  = 1000
)

func list(vm *lua.VM, items []string) lua.Value {
	t := vm.NewTable(len(items), 0)
	for i, item := range items {
		vm.SetAt(t, i+1, vm.NewString(item))
	}
	return t.Value()
}

// tagged returns {[tag] = value}, which is how Lua holds the kinds of reply that it has no type for.
func tagged(vm *lua.VM, tag string, value lua.Value) lua.Value {
	t := vm.NewTable(0, 1)
	vm.SetField(t, tag, value)
	return t.Value()
}

func statusTable(vm *lua.VM, text string) lua.Value { return tagged(vm, "ok", lua.String(text)) }

// errorTable takes the first word for the code, if there are two.
func errorTable(vm *lua.VM, text string) lua.Value {
	code, message, ok := strings.Cut(strings.TrimPrefix(chars.CString(text), "-"), " ")
	if !ok {
		code, message = "ERR", code
	}
	return tagged(vm, "err", vm.NewString(code+" "+strings.Trim(message, "\r\n")))
}

func (s *state) toLua(vm *lua.VM, reply resp.Reply) lua.Value {
	vm.Work(1)
	if s.run.client.Protocol == resp.RESP3 {
		if value := s.fromRESP3(vm, reply); !value.IsNil() || reply.In(resp.RESP3).Kind() == resp.KindNil {
			return value
		}
	}
	switch reply.Kind() {
	case resp.KindSimple:
		return statusTable(vm, reply.Text())
	case resp.KindError:
		problem := errorTable(vm, reply.Text())
		vm.SetField(problem.Table(), alreadyCounted, lua.Bool(true))
		return problem
	case resp.KindInt, resp.KindBool:
		return lua.Number(float64(reply.Int()))
	case resp.KindNil, resp.KindNilArray:
		return lua.Bool(false)
	case resp.KindBulk, resp.KindDouble, resp.KindVerbatim, resp.KindBigNumber:
		return vm.NewString(reply.Text())
	}
	t := vm.NewTable(len(reply.Elems()), 0)
	for i, elem := range reply.Elems() {
		vm.SetAt(t, i+1, s.toLua(vm, elem))
	}
	return t.Value()
}

// fromRESP3 returns Nil for a nil, and for the kinds that both protocols treat alike.
func (s *state) fromRESP3(vm *lua.VM, reply resp.Reply) lua.Value {
	switch elems := reply.Elems(); reply.Kind() {
	case resp.KindBool:
		return lua.Bool(reply.Int() == 1)
	case resp.KindDouble:
		n, _, _ := num.LeadingFloat(reply.Text())
		return tagged(vm, "double", lua.Number(n))
	case resp.KindBigNumber:
		return tagged(vm, "big_number", lua.String(reply.Text()))
	case resp.KindVerbatim:
		text := tagged(vm, "string", vm.NewString(reply.Text()))
		vm.SetField(text.Table(), "format", lua.String("txt"))
		return tagged(vm, "verbatim_string", text)
	case resp.KindMap:
		t := vm.NewTable(0, 0)
		for i := 0; i < len(elems); i += 2 {
			vm.Set(t, s.toLua(vm, elems[i]), s.toLua(vm, elems[i+1]))
		}
		return tagged(vm, "map", t.Value())
	case resp.KindSet:
		t := vm.NewTable(0, 0)
		for _, elem := range elems {
			vm.Set(t, s.toLua(vm, elem), lua.Bool(true))
		}
		return tagged(vm, "set", t.Value())
	}
	return lua.Nil
}

func (s *state) toReply(vm *lua.VM, value lua.Value, depth int) resp.Reply {
	const replyBytes = 48 // with the slack of a growing slice
	vm.Allocate(replyBytes)
	switch value.Kind() {
	case lua.KindString:
		text, _ := value.Text()
		vm.Allocate(len(text)) // it is shared now, but not once the reply is encoded
		return resp.Bulk(text)
	case lua.KindNumber:
		n, _ := value.Number()
		return resp.Int(lua.Truncate(n))
	case lua.KindBool:
		if s.run.client.Protocol == resp.RESP3 {
			return resp.Bool(value.IsTrue())
		}
		if value.IsTrue() {
			return resp.Int(1)
		}
	case lua.KindTable:
		if depth == maxReplyDepth {
			return s.errorReply(nil, "ERR reached lua stack limit")
		}
		if reply, ok := s.taggedText(vm, value.Table()); ok {
			return reply
		}
		return s.aggregate(vm, value.Table(), depth+1)
	}
	return resp.Nil
}

func (s *state) taggedText(vm *lua.VM, t *lua.Table) (resp.Reply, bool) {
	text := func(t *lua.Table, field string) (string, bool) {
		text, ok := t.Field(field).Text()
		vm.Allocate(len(text))
		return text, ok
	}
	if message, ok := text(t, "err"); ok {
		return s.errorReply(t, chars.CString(message)), true
	}
	if status, ok := text(t, "ok"); ok {
		return resp.Simple(chars.CString(status)), true
	}
	if n, ok := t.Field("double").Number(); ok {
		return resp.Double(n), true
	}
	if digits, ok := text(t, "big_number"); ok {
		return resp.BigNumber(digits), true
	}
	verbatim := t.Field("verbatim_string").Table()
	_, hasFormat := text(verbatim, "format")
	content, ok := text(verbatim, "string")
	return resp.Verbatim(content), ok && hasFormat
}

func (s *state) aggregate(vm *lua.VM, t *lua.Table, depth int) resp.Reply {
	var elems []resp.Reply
	add := func(value lua.Value) { elems = append(elems, s.toReply(vm, value, depth)) }
	if pairs := t.Field("map").Table(); pairs != nil {
		vm.Each(pairs, func(key, value lua.Value) { add(key); add(value) })
		return resp.Map(elems...)
	}
	if members := t.Field("set").Table(); members != nil {
		vm.Each(members, func(key, _ lua.Value) { add(key) })
		return resp.Set(elems...)
	}
	for i := 1; !t.At(i).IsNil(); i++ {
		add(t.At(i))
	}
	return resp.Array(elems...)
}
