package scripting

import (
	"crypto/sha1"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds/dict"
	"github.com/kvplay/kvplay/engine/internal/lua"
	"github.com/kvplay/kvplay/engine/resp"
)

// maxEvictable is how many of the scripts that only EVAL brought are kept. SCRIPT LOAD's stay.
const maxEvictable = 500

type script struct {
	digest, source string
	flags          flags
	chunk          *lua.Chunk
	used           int64 // the cache's count of uses, at its last one
}

type cache struct {
	scripts   dict.Dict[*script] // by digest
	evictable []*script
	last      *script // spares hashing a source that EVAL sends again
	uses      int64
	bytes     int64
}

func digest(text string) string {
	sum := sha1.Sum([]byte(text))
	return hex.EncodeToString(sum[:])
}

func compileScript(source string) (*script, error) {
	flags, body, err := readScriptHeader(source)
	if err != nil {
		return nil, err
	}
	chunk, err := lua.Compile("@user_script", strings.Clone(body))
	if err != nil {
		return nil, resp.Fault("ERR Error compiling script (new function): " + err.Error())
	}
	return &script{digest: digest(source), source: strings.Clone(source), flags: flags, chunk: chunk}, nil
}

func (c *cache) find(digest string) *script {
	if entry := c.scripts.Get(digest); entry != nil {
		return entry.Value
	}
	return nil
}

func (c *cache) touch(s *script) {
	c.uses++
	s.used, c.last = c.uses, s
}

func (c *cache) add(s *script, evictable bool) {
	position, _ := c.scripts.Insert(s.digest)
	c.scripts.At(position).Value = s
	if c.bytes += int64(s.chunk.Bytes()); evictable {
		c.evictable = append(c.evictable, s)
	}
}

func (c *cache) evictOldest() {
	oldest := 0
	for i, s := range c.evictable {
		if s.used < c.evictable[oldest].used {
			oldest = i
		}
	}
	c.scripts.Delete(c.evictable[oldest].digest)
	c.bytes -= int64(c.evictable[oldest].chunk.Bytes())
	c.evictable, c.last = slices.Delete(c.evictable, oldest, oldest+1), nil
}

// cached returns the script with that source, compiling it if it is new.
func (s *state) cached(source string, evictable bool) (*script, error) {
	c := &s.cache
	if c.last != nil && c.last.source == source {
		return c.last, nil
	}
	if known := c.find(digest(source)); known != nil {
		return known, nil
	}
	fresh, err := compileScript(source)
	if err == nil {
		err = s.Reserve(int64(fresh.chunk.Bytes()))
	}
	if err != nil {
		return nil, err
	}
	if evictable && len(c.evictable) >= maxEvictable {
		c.evictOldest()
		s.evicted++
	}
	c.add(fresh, evictable)
	c.touch(fresh)
	return fresh, nil
}

func (c *cache) save(w *codec.Writer) {
	w.Int(c.uses)
	w.Count(c.scripts.Len())
	for position := range c.scripts.Len() {
		s := c.scripts.At(position).Value
		w.String(s.source)
		w.Int(s.used)
		w.Bool(slices.Contains(c.evictable, s))
	}
}

func (c *cache) load(r *codec.Reader, limit int64) {
	c.uses = r.Int()
	for range r.Count() {
		s, err := compileScript(r.String())
		if !r.Require(err == nil && c.find(s.digest) == nil, "a cached script is not valid") {
			return
		}
		s.used = r.Int()
		c.add(s, r.Bool())
		if !r.Require(c.bytes <= limit, "its scripts do not fit in the sandbox") {
			return
		}
	}
}
