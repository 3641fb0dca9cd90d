package console

// A batch is the hot path: its commands are read in place, and logged by copying their bytes.

import (
	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/session"
	"github.com/kvplay/kvplay/engine/transcript"
)

// runBatch sends every command at once, as a pipeline does. Its Position counts bytes.
func (c *Console) runBatch(job *Job) {
	if err := c.Connect(job.Conn); err != nil {
		c.end(job, err)
		return
	}
	conn := c.live.find(job.Conn)
	conn.job, conn.args = job, nil
	event := session.Event{Action: session.Send, Conn: job.Conn}
	var empty codec.Writer
	event.Write(&empty)
	head := empty.Bytes()[:len(empty.Bytes())-2] // all but its counts of arguments and readings
	for r := codec.NewReader(job.Batch[job.Position:]); r.More() && !job.Done; {
		if event.Args = r.Borrow(event.Args[:0]); r.Err() != nil || len(event.Args) == 0 {
			c.end(job, resp.Fault("a command needs a name"))
			return
		}
		if c.stalled = c.live.engine.NeedsFull(event.Args...); c.stalled {
			return
		}
		encoded := job.Batch[job.Position : len(job.Batch)-len(r.Rest())]
		job.Position += len(encoded)
		if c.options.Record {
			c.announce(job, conn, transcript.Join(event.Args))
			c.do(&event)
		} else {
			c.sendQuickly(conn, &event, head, encoded)
		}
	}
}

// sendQuickly is do, with short cuts for a command that is not timed and for a lone answer.
func (c *Console) sendQuickly(conn *conn, event *session.Event, head, args []byte) {
	m, log := c.live, &c.journal.events
	m.readings = m.readings[:0]
	conn.awaiting++
	outputs := m.engine.Exec(conn.id, event.Args...)
	if len(m.readings) > 0 {
		event.Readings = m.readings
		c.log(event)
	} else {
		c.count++
		log.Raw(head)
		log.Raw(args)
		log.Count(0)
	}
	if len(outputs) == 1 && outputs[0].Conn == conn.id && outputs[0].Kind == engine.Answer {
		conn.awaiting--
		conn.job.Values = append(conn.job.Values, Value{outputs[0].Reply, outputs[0].Protocol})
	} else {
		c.deliver(outputs)
	}
}
