package internals

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/internal/rdb"
	"github.com/kvplay/kvplay/engine/resp"
)

// object leaves out the fields that speak of addresses and list nodes.
func object(c *call.Call, key string) resp.Reply {
	it := c.DB.Peek(key)
	if !it.Exists() {
		return resp.Error(call.ErrNoSuchKey)
	}
	line := "Value at:0x0 refcount:1 encoding:" + it.Encoding()
	if dumped, err := rdb.Dump(it, c.Server.Config.NoRDBCompression); err == nil {
		const envelope = 11 // the type, the version and the checksum
		line += " serializedlength:" + num.Format(len(dumped)-envelope)
	}
	const lruClockRange = 1 << 24
	idle := c.DB.Idle(it)
	return resp.Simple(line + " lru:" + num.Format((c.Now()/1000-idle)%lruClockRange) + " lru_seconds_idle:" + num.Format(idle))
}

// reload passes each value through its disk format. Streams and arrays would come back as they are.
func reload(c *call.Call) resp.Reply {
	if len(c.Args) > 2 {
		return call.Unavailable("DEBUG RELOAD with options")
	}
	s := c.Server
	notify := s.Config.Notify
	s.Config.Notify = 0
	defer func() { s.Config.Notify = notify }()
	for i := range s.DBs {
		db := &s.DBs[i]
		for position := db.Len() - 1; position >= 0; position-- { // a key that expires is replaced by one already done
			if it := db.Find(db.At(position).Key()); it.Exists() {
				if err := rebuild(c, db, it); err != nil {
					return resp.Error(err)
				}
			}
		}
	}
	return resp.OK
}

func rebuild(c *call.Call, db *keyspace.DB, it keyspace.Item) error {
	dumped, uncovered := rdb.Dump(it, c.Server.Config.NoRDBCompression)
	if uncovered != nil {
		return nil
	}
	r, err := rdb.Open(dumped, func(int64) error { return nil }) // it takes the place of the same data
	if err != nil {
		return err
	}
	text, value, err := r.Value(c.Limits())
	if err != nil {
		return err
	}
	key := it.Key()
	at, volatile := db.ExpiresAt(key)
	if value == nil {
		db.PutString(key, text, keyspace.Replace)
	} else {
		db.Put(key, value)
	}
	if volatile {
		db.SetDeadline(key, at)
	}
	db.Changed(key, "", 0)
	return nil
}
