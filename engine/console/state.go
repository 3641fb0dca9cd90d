package console

// A machine is saved as its connections, and then a snapshot or a patch of its servers. Each
// such state says its own version: an old one stays as it is in the event that starts a history,
// in the :restore line of an export, and in a journal that goes on with newer patches.

import (
	"errors"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/servers"
	"github.com/kvplay/kvplay/engine/session"
)

// versionBase is added to a state's version. One of version 1 starts with its count of connections, which is no more than this.
const versionBase = 256

// snapshot returns the whole state. No server may be busy.
func (m *machine) snapshot() []byte {
	var w codec.Writer
	m.write(&w, (*engine.Engine).Save)
	return w.Bytes()
}

func (m *machine) write(w *codec.Writer, save func(*engine.Engine, *codec.Writer)) {
	w.Count(versionBase + session.Version)
	w.Count(len(m.conns))
	for _, conn := range m.conns {
		conn.WriteTag(w, 0)
		w.String(conn.name)
		w.Int(int64(conn.id))
		w.Count(conn.awaiting)
	}
	m.servers.Write(w, save)
}

func readConns(r *codec.Reader) []*conn {
	version, count := 1, r.Below(1<<30)
	if count > versionBase+session.Version {
		r.Abort(session.ErrNewer)
	}
	if count > versionBase {
		version, count = count-versionBase, r.Below(maxConnections+1)
	}
	conns := make([]*conn, count)
	for i := range conns {
		c := &conn{}
		if version > 1 {
			c.ReadTag(r, 1)
		}
		c.name, c.id, c.awaiting = r.String(), engine.ConnID(r.Int()), r.Below(1<<30)
		c.Upgrade(version, c.name)
		conns[i] = c
	}
	return conns
}

// restore returns the machine that a snapshot and its patches describe.
func (c *Console) restore(states ...Piece) (*machine, error) {
	m := c.newMachine()
	if err := m.load(states...); err != nil {
		return nil, err
	}
	return m, nil
}

// load replaces the servers and their connections, or fails and changes nothing.
func (m *machine) load(states ...Piece) error {
	if len(states) == 0 {
		return errors.New("the session has no snapshot")
	}
	var conns []*conn
	parts := make([]Piece, len(states))
	for i, state := range states {
		r := state.Reader()
		conns = readConns(r)
		if parts[i] = r.Rest(); r.Err() != nil {
			return r.Err()
		}
	}
	group, err := servers.Load(parts, m.options)
	if err != nil {
		return err
	}
	for _, conn := range conns {
		e := group.Engine(conn.Server)
		if e == nil {
			return errDamaged
		}
		if _, open := e.Conn(conn.id); !open {
			conn.id, conn.awaiting = 0, 0
		}
	}
	m.conns = conns
	m.attach(group)
	return nil
}
