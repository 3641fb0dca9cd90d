package engine

// A snapshot is a magic word, a version, and named sections: the engine's own,
// then one for each family that has something to keep. A section may grow at its
// end without a new version.

import (
	"errors"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/commands"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/resp"
)

const (
	snapshotMagic   = "kvplay"
	snapshotVersion = 1
)

// The errors of Snapshot and Restore that a caller can act on.
var (
	ErrBusy      = errors.New("no snapshot can be taken while a script is running")
	ErrNewer     = errors.New("the snapshot comes from a newer version of kvplay")
	ErrNeedsFull = keyspace.ErrUnknownType // from the core build only
)

type section struct {
	name string
	save func(*codec.Writer)
	load func(*codec.Reader)
}

// sections are in the order of saving and loading.
func (e *Engine) sections(keys section) []section {
	sections := []section{
		{"time", e.saveTime, e.loadTime},
		keys,
		{"clients", e.saveClients, e.loadClients},
		{"stats", e.server.SaveStats, e.loadStats},
	}
	for i, state := range e.states {
		if state != nil {
			sections = append(sections, section{commands.All[i].Name, state.Save, state.Load})
		}
	}
	return sections
}

// Snapshot returns the whole state: after Restore, every output is what it
// would have been without the break.
func (e *Engine) Snapshot() ([]byte, error) {
	if e.Busy() {
		return nil, ErrBusy
	}
	return e.write(section{name: "keys", save: e.server.Save}), nil
}

// TrackChanges starts to gather the changes for a Patch. Call it after Snapshot or Restore.
func (e *Engine) TrackChanges() { e.server.Track() }

// Patch is a snapshot that holds only the keys that have changed since
// TrackChanges or the last patch. There is none while a script runs, or when so
// much has changed that a Snapshot would do as well.
func (e *Engine) Patch() (patch []byte, ok bool) {
	if e.Busy() || !e.server.Tracking() {
		return nil, false
	}
	patch = e.write(section{name: "patch", save: e.server.SavePatch})
	e.TrackChanges()
	return patch, true
}

func (e *Engine) write(keys section) []byte {
	var w codec.Writer
	w.String(snapshotMagic)
	w.Count(snapshotVersion)
	for _, s := range e.sections(keys) {
		w.Section(s.name, s.save)
	}
	return w.Bytes()
}

// Restore returns the engine that a snapshot holds, with its connections open,
// and any patches since applied in order. It ignores the Seed and Now of the
// options. The snapshot need not be trusted.
func Restore(snapshot []byte, options Options, patches ...[]byte) (*Engine, error) {
	bodies, err := readSections(snapshot, "keys")
	keys := []*codec.Reader{bodies["keys"]}
	for i := 0; i < len(patches) && err == nil; i++ {
		bodies, err = readSections(patches[i], "patch")
		keys = append(keys, bodies["patch"])
	}
	if err != nil {
		return nil, err
	}
	e, keysName := New(options), "keys"
	if len(patches) > 0 {
		keysName = "patch"
	}
	for _, s := range e.sections(section{name: keysName, load: func(r *codec.Reader) { r.Abort(e.loadKeys(keys)) }}) {
		if body := bodies[s.name]; body != nil {
			if s.load(body); body.Err() != nil {
				return nil, body.Err()
			}
			delete(bodies, s.name)
		}
	}
	if len(bodies) > 0 {
		return nil, errUnknownPart()
	}
	return e, nil
}

func readSections(snapshot []byte, keysName string) (map[string]*codec.Reader, error) {
	r := codec.NewReader(snapshot)
	if r.String() != snapshotMagic {
		return nil, errors.New("this is not a kvplay snapshot")
	}
	if r.Uint() > snapshotVersion {
		return nil, ErrNewer
	}
	bodies := map[string]*codec.Reader{}
	for r.More() {
		name, body := r.Section()
		bodies[name] = body
	}
	r.Require(bodies["time"] != nil && bodies[keysName] != nil && bodies["clients"] != nil && bodies["stats"] != nil, "a part is missing")
	return bodies, r.Err()
}

func errUnknownPart() error {
	if !commands.Full {
		return ErrNeedsFull
	}
	return ErrNewer
}

func (e *Engine) saveTime(w *codec.Writer) {
	s := &e.server
	w.Ints(&s.Clock, &s.Now, &s.Started, &s.Pause.Until, &e.lastID)
	w.Bool(s.Pause.All)
	w.Bool(s.LazyExpiryOnly)
	random, _ := e.random.MarshalBinary()
	w.String(string(random))
}

func (e *Engine) loadTime(r *codec.Reader) {
	s := &e.server
	r.Ints(&s.Clock, &s.Now, &s.Started, &s.Pause.Until, &e.lastID)
	r.Require(0 <= s.Now && s.Now <= s.Clock && s.Clock <= maxClock && 0 <= e.lastID && e.lastID < maxClock, "the clock is out of range")
	s.Pause.All, s.LazyExpiryOnly = r.Bool(), r.Bool()
	r.Require(e.random.UnmarshalBinary(r.View()) == nil, "the random state is not valid")
}

// loadKeys reads the keys of a snapshot, and then those of each patch.
func (e *Engine) loadKeys(bodies []*codec.Reader) error {
	var loaders keyspace.Loaders
	for _, family := range commands.All {
		for t, loader := range family.Loaders {
			if loader != nil {
				loaders[t] = loader
			}
		}
	}
	load := e.server.Load
	for _, r := range bodies {
		if load(r, &loaders); r.Err() != nil {
			return r.Err()
		}
		load = e.server.LoadPatch
	}
	return nil
}

func (e *Engine) loadStats(r *codec.Reader) {
	if !e.server.LoadStats(r) && r.Err() == nil {
		r.Abort(errUnknownPart())
	}
}

func (e *Engine) saveClients(w *codec.Writer) {
	w.Count(len(e.server.Clients))
	for _, client := range e.server.Clients {
		client.Save(w)
	}
	w.Count(len(e.held))
	for _, client := range e.held {
		w.Int(client.ID)
	}
	w.Count(len(e.waiting.clients))
	for _, client := range e.waiting.inOrder() {
		wait := client.Blocked
		w.Int(client.ID)
		w.Strings(wait.Retry)
		w.Strings(wait.Keys)
		w.Count(int(wait.Type))
		w.Bool(wait.AnyType)
		w.Int(wait.Deadline)
		w.Int(wait.RetryAt)
		saveTimeout(w, wait.Timeout)
	}
}

func (e *Engine) loadClients(r *codec.Reader) {
	s := &e.server
	var lastID int64
	for n := r.Count(); n > 0 && r.Err() == nil; n-- {
		client := call.LoadClient(r, &s.Table)
		r.Require(lastID < client.ID && client.ID <= e.lastID, "connections are out of order")
		s.Clients, lastID = append(s.Clients, client), client.ID
		if client.Multi != nil {
			e.requireRunnable(r, client.Multi.Queue...)
			s.Queued += client.Multi.Bytes
		}
		e.requireRunnable(r, client.Pending...)
		if !commands.Full && client.Is(call.Tracking) {
			r.Abort(ErrNeedsFull)
		}
	}
	for range r.Count() {
		if client := s.LoadClientID(r); client != nil {
			e.hold(client)
		}
	}
	for range r.Count() {
		client, args := s.LoadClientID(r), r.Strings()
		wait := &call.Wait{Keys: r.Strings(), Type: ds.Type(r.Below(int(ds.TypeCount))), AnyType: r.Bool(), Deadline: r.Int()}
		wait.RetryAt, wait.Timeout = r.Int(), loadTimeout(r)
		if !r.Require(len(args) > 0, "a blocked command is empty") {
			return
		}
		e.requireRunnable(r, args)
		entry, err := s.Table.Resolve(args)
		if r.Require(err == nil && !entry.Has(call.Yields) && (len(wait.Keys) == 0 || entry.Has(call.Blocking)), "a blocked command is not valid") {
			e.waiting.add(client, wait, args)
		}
	}
}

// requireRunnable refuses a snapshot in which commands wait that this build leaves out.
func (e *Engine) requireRunnable(r *codec.Reader, commands ...[]string) {
	for _, args := range commands {
		if e.NeedsFull(args...) {
			r.Abort(ErrNeedsFull)
		}
	}
}

// saveTimeout writes the answer of a wait that times out: nil, a status, an integer or a list of integers.
func saveTimeout(w *codec.Writer, reply resp.Reply) {
	w.Count(int(reply.Kind()))
	w.String(reply.Text())
	w.Int(reply.Int())
	w.Count(len(reply.Elems()))
	for _, elem := range reply.Elems() {
		w.Int(elem.Int())
	}
}

func loadTimeout(r *codec.Reader) resp.Reply {
	kind, text, n := resp.Kind(r.Uint()), r.String(), r.Int()
	elems := make([]resp.Reply, r.Count())
	for i := range elems {
		elems[i] = resp.Int(r.Int())
	}
	switch kind {
	case resp.KindSimple:
		return resp.Simple(text)
	case resp.KindInt:
		return resp.Int(n)
	case resp.KindArray:
		return resp.Array(elems...)
	case resp.KindNil:
		return resp.Nil
	default:
		return resp.NilArray
	}
}
