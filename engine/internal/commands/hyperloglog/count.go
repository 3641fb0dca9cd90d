package hyperloglog

import (
	"unsafe"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/ds/hll"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/resp"
)

// view returns a key's sketch, to read and not to edit. It is nil if the key is missing.
func view(it keyspace.Item) (hll.Sketch, error) {
	it, err := keyspace.AsString(it)
	if !it.Exists() {
		return nil, err
	}
	text := it.View()
	if !hll.IsSketch(text) {
		return nil, resp.Fault("WRONGTYPE Key is not a valid HyperLogLog string value.")
	}
	return unsafe.Slice(unsafe.StringData(text), len(text)), nil
}

// edit lets change work on a key's sketch, which is new if the key is missing,
// and stores the result. The key must have passed view.
func edit(c *call.Call, key string, change func(*hll.Sketch) error) (err error) {
	sketch := hll.New()
	if c.DB.Find(key).Exists() {
		if sketch, err = c.DB.Edit(key, 0, 0); err != nil { // PutBytes makes a new value of it
			return err
		}
	}
	err = change(&sketch)
	c.DB.PutBytes(key, sketch, keyspace.Update)
	c.DB.Resized(key)
	return err
}

func pfadd(c *call.Call) resp.Reply {
	key, changes := c.Args[1], 0
	old, err := view(c.DB.Write(key))
	if err != nil {
		return resp.Error(err)
	}
	if old == nil {
		changes++
	}
	err = edit(c, key, func(sketch *hll.Sketch) error {
		for _, element := range c.Args[2:] {
			rose, err := sketch.Add(element, c.Limits().HLLSparseMaxBytes)
			if err != nil {
				return err
			}
			if rose {
				changes++
			}
		}
		return nil
	})
	if err != nil {
		return resp.Error(err)
	}
	if changes > 0 {
		c.DB.Changed(key, "pfadd", changes)
	}
	return resp.Flag(changes > 0)
}

func pfcount(c *call.Call) resp.Reply {
	if len(c.Args) > 2 {
		registers, _, err := union(c, c.Args[1:])
		if err != nil {
			return resp.Error(err)
		}
		return resp.Int(registers.Count())
	}
	sketch, err := view(c.DB.Read(c.Args[1]))
	switch {
	case err != nil:
		return resp.Error(err)
	case sketch == nil:
		return resp.Int(0)
	}
	if count, ok := sketch.Cached(); ok {
		return resp.Int(count)
	}
	return recount(c, c.Args[1])
}

// recount keeps a fresh estimate in the value, which makes this read a write to WATCH.
func recount(c *call.Call, key string) resp.Reply {
	var count int64
	err := edit(c, key, func(sketch *hll.Sketch) (err error) {
		if count, err = sketch.Count(); err == nil {
			sketch.Cache(count)
		}
		return err
	})
	if err != nil {
		return resp.Error(err)
	}
	c.DB.Changed(key, "", 1)
	return resp.Int(count)
}

func pfmerge(c *call.Call) resp.Reply {
	key := c.Args[1]
	registers, anyDense, err := union(c, c.Args[1:])
	if err != nil {
		return resp.Error(err)
	}
	err = edit(c, key, func(sketch *hll.Sketch) error {
		if anyDense {
			if err := sketch.Densify(); err != nil {
				return err
			}
		}
		return sketch.Absorb(registers, c.Limits().HLLSparseMaxBytes)
	})
	if err != nil {
		return resp.Error(err)
	}
	c.DB.Changed(key, "pfadd", 1)
	return resp.OK
}

func union(c *call.Call, keys []string) (registers *hll.Registers, anyDense bool, err error) {
	registers = new(hll.Registers)
	for _, key := range keys {
		sketch, err := view(c.DB.Read(key))
		if sketch != nil {
			anyDense = anyDense || sketch.IsDense()
			err = sketch.MergeInto(registers)
		}
		if err != nil {
			return nil, false, err
		}
	}
	return registers, anyDense, nil
}
