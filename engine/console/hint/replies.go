package hint

// Replies that are no error, and yet may not mean what they seem to.

import (
	"strings"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/collection"
	"github.com/kvplay/kvplay/engine/internal/ds/zset"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/transcript"
)

// large is how many keys or elements are too many to take in one command.
const large = 1000

// expiring is a key with a TTL that the command may remove.
type expiring struct {
	key      string
	deadline int64
}

func (c *Case) noteKeys() {
	const mostExpiring = 8
	switch c.entry.Name {
	case "set", "getset", "mset":
		c.existed = c.db.Peek(c.args[1]).Exists()
		for i := 1; i < len(c.args) && len(c.expiring) < mostExpiring && (i == 1 || c.entry.Name == "mset"); i += 2 {
			if at, ok := c.db.ExpiresAt(c.args[i]); ok && c.db.Peek(c.args[i]).Exists() {
				c.expiring = append(c.expiring, expiring{c.args[i], at})
			}
		}
	case "zadd":
		c.declined = c.firstDeclined()
	}
}

func (c *Case) explainReply(reply resp.Reply, took int64) {
	if len(c.args) < 2 {
		return
	}
	elems := reply.Elems()
	isZero := reply.Kind() == resp.KindInt && reply.Int() == 0
	switch name := c.entry.Name; name {
	case "set":
		if c.existed && c.has("NX") && reply.Kind() != resp.KindSimple {
			c.say("exists", "", c.key())
		} else if !c.existed && c.has("XX") {
			c.say("missing", "", c.key())
		}
		c.lostTTL()
	case "getset", "mset":
		c.lostTTL()
	case "setnx", "msetnx", "renamenx":
		for i := 1 + strings.Count(name, "rename"); isZero && c.hints == nil && i < len(c.args); i += 2 {
			if c.db.Peek(c.args[i]).Exists() {
				c.say("exists", "", shown(c.args[i]))
			}
		}
	case "del", "unlink", "exists", "get":
		if isZero || reply.Kind() == resp.KindNil {
			c.pattern()
		}
	case "hsetnx":
		if isZero {
			c.say("exists", "", shown(c.args[2]))
		}
	case "ttl", "pttl", "expiretime", "pexpiretime":
		if reply.Int() == -1 {
			c.say("noTTL", "", c.key())
		} else if reply.Int() == -2 {
			c.say("noKey", "", c.key())
		}
	case "expire", "pexpire", "expireat", "pexpireat":
		c.expiry(c.key(), isZero)
	case "zadd":
		if m := c.declined; m != nil && c.score(m.name) == m.score {
			c.say(m.why, "", shown(m.name), m.score)
		}
	case "scan", "hscan", "sscan", "zscan":
		if at := len(name) - len("scan") + 1; len(elems) == 2 && len(elems[1].Elems()) == 0 && elems[0].Text() != "0" {
			c.say("emptyPage", transcript.Join(replacing(c.args, at, at+1, elems[0].Text())), elems[0].Text())
		}
	case "keys":
		c.slow("keys", "SCAN 0 MATCH $1 COUNT 1000", c.db.Len(), took)
	case "hgetall":
		c.slow("whole", "HSCAN $1 0 COUNT 100", len(elems)/2, took)
	case "hkeys", "hvals":
		c.slow("whole", "HSCAN $1 0 COUNT 100", len(elems), took)
	case "smembers":
		c.slow("whole", "SSCAN $1 0 COUNT 100", len(elems), took)
	case "lrange":
		start, _ := num.Int(c.args[2])
		if stop, _ := num.Int(c.args[3]); start < 0 && stop < 0 {
			start = stop + 1 - int64(len(elems)) // it may have been before the first element
		}
		c.slow("whole", "LRANGE $1 "+num.Format(start)+" "+num.Format(start+99), len(elems), took)
	}
}

func (c *Case) key() string { return shown(c.args[1]) }

// has reports whether SET or EXPIRE was given an option.
func (c *Case) has(option string) bool {
	for i := 3; i < len(c.args); i++ {
		if call.Is(c.args[i], option) {
			return true
		}
		if strings.HasPrefix(call.Upper(c.args[i]), "IF") {
			i++ // its value may look like an option
		}
	}
	return false
}

// lostTTL offers to set the TTL again. The same write with KEEPTTL would find none left to keep.
func (c *Case) lostTTL() {
	for _, was := range c.expiring {
		if _, kept := c.db.ExpiresAt(was.key); kept || !c.db.Peek(was.key).Exists() {
			continue
		}
		seconds := c.secondsTo(was.deadline)
		offer := []string{"EXPIRE", was.key, seconds}
		if ms := was.deadline - c.server.Now; ms < 1000 {
			offer = []string{"PEXPIRE", was.key, num.Format(max(ms, 1))}
		}
		c.say("lostTTL", transcript.Join(offer), shown(was.key), seconds)
	}
}

// secondsTo rounds as TTL does, but not to nothing.
func (c *Case) secondsTo(deadline int64) string {
	if ms := deadline - c.server.Now; ms < 1000 {
		return resp.FormatDouble(float64(ms) / 1000)
	}
	return num.Format((deadline-c.server.Now-500)/1000 + 1)
}

func (c *Case) expiry(key string, declined bool) {
	at, volatile := c.db.ExpiresAt(c.args[1])
	switch exists := c.db.Peek(c.args[1]).Exists(); {
	case !declined && !exists:
		c.say("expiredAtOnce", "", key)
	case !declined:
	case !exists:
		c.say("expireMissing", "", key)
	case !volatile && c.has("XX"):
		c.say("expireXX", "", key)
	case !volatile:
		c.say("expireEndless", "", key)
	case c.has("NX"):
		c.say("expireNX", "", key, c.secondsTo(at))
	case c.has("GT"):
		c.say("expireGT", "", key, c.secondsTo(at))
	default:
		c.say("expireLT", "", key, c.secondsTo(at))
	}
}

// member is one of a sorted set. Its score is "" if it is not there.
type member struct{ name, score, why string }

func (c *Case) score(name string) string {
	z, _ := keyspace.As[*zset.ZSet](c.db.Peek(c.args[1]))
	if score, ok := z.Score(name); ok {
		return resp.FormatDouble(score)
	}
	return ""
}

func (c *Case) firstDeclined() *member {
	var o collection.ZAddOptions
	pairs := c.args[2:]
	for len(pairs) > 0 && o.Set(pairs[0]) {
		pairs = pairs[1:]
	}
	for ; len(pairs) > 1 && (o.NX || o.XX || o.GT || o.LT); pairs = pairs[2:] {
		m := &member{name: pairs[1], score: c.score(pairs[1])}
		old, exists := num.Float(m.score)
		score, _ := num.Float(pairs[0])
		if o.Incr {
			score += old
		}
		switch {
		case !exists && o.XX:
			m.why = "scoreXX"
		case exists && o.NX:
			m.why = "scoreNX"
		case exists && o.GT && score <= old:
			m.why = "scoreGT"
		case exists && o.LT && score >= old:
			m.why = "scoreLT"
		default:
			continue
		}
		return m
	}
	return nil
}

func (c *Case) slow(id, form string, count int, took int64) {
	const tenth = 100 // microseconds: what a browser's clock can tell apart
	if count < large {
		return
	}
	if took >= tenth {
		id += "Timed"
	}
	c.say(id, rewrite(form, c.args), c.entry.Title(), num.Format(count), resp.FormatDouble(float64(took/tenth)/10))
}

// newForms are today's ways to write the deprecated commands.
var newForms = [...]struct{ name, form string }{
	{"setnx", "SET@1 NX"},
	{"setex", "SET $1 $3 EX $2"},
	{"psetex", "SET $1 $3 PX $2"},
	{"getset", "SET@1 GET"},
	{"substr", "GETRANGE@1"},
	{"hmset", "HSET@1"},
	{"rpoplpush", "LMOVE@1 RIGHT LEFT"},
	{"brpoplpush", "BLMOVE $1 $2 RIGHT LEFT $3"},
	{"zrevrange", "ZRANGE $1 $2 $3 REV@4"},
	{"zrangebyscore", "ZRANGE $1 $2 $3 BYSCORE@4"},
	{"zrevrangebyscore", "ZRANGE $1 $2 $3 BYSCORE REV@4"},
	{"zrangebylex", "ZRANGE $1 $2 $3 BYLEX@4"},
	{"zrevrangebylex", "ZRANGE $1 $2 $3 BYLEX REV@4"},
	{"slaveof", "REPLICAOF@1"},
}

func (c *Case) oldForm() {
	if c.entry.ReplacedBy == "" {
		return
	}
	offer := ""
	for i := range newForms {
		if newForms[i].name == c.entry.Name {
			offer = rewrite(newForms[i].form, c.args)
		}
	}
	if strings.HasSuffix(c.entry.Name, "poplpush") { // to run it would move a second element
		c.say("oldForm", "", c.entry.Title(), offer)
		return
	}
	c.say("oldForm", offer, c.entry.Title(), c.entry.ReplacedBy)
}
