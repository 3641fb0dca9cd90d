package console

// A text is run task by task. Each task has two phases: its line is shown, and
// then it is carried out. A flush between the two is what leaves a stopped
// command in the transcript.

import (
	"errors"

	"github.com/kvplay/kvplay/engine/console/help"
	"github.com/kvplay/kvplay/engine/console/hint"
	"github.com/kvplay/kvplay/engine/feature"
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/commands"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/session"
	"github.com/kvplay/kvplay/engine/transcript"
)

const (
	phases      = 2
	linesInStep = 500
)

// task is one call of a step. Most steps have one.
type task struct {
	transcript.Call
	step        *transcript.Step
	first, last bool
}

// Reader returns the reader of pastes and lessons.
func (c *Console) Reader() transcript.Reader {
	table := c.table()
	return transcript.Reader{Variables: c.variables, Lookup: func(args []string) (known, fits bool) {
		return table.Find(args[0]) != nil, table.Accepts(args)
	}}
}

func (c *Console) read(job *Job) {
	reader := c.Reader()
	reader.Typed = job.Typed
	reading := reader.Read(job.Text)
	job.Steps, job.tasks, job.needs = reading.Steps, make([]task, 0, len(reading.Steps)), reading.Needs
	for i := range reading.Steps {
		step := &reading.Steps[i]
		calls := step.Calls()
		for j := range calls {
			job.tasks = append(job.tasks, task{calls[j], step, j == 0, j == len(calls)-1})
		}
	}
	if commands.Missing&feature.Classic == 0 {
		job.needs |= c.needsAhead(job.tasks)
	}
}

// task returns the task at Position, or nil at the end.
func (job *Job) task() *task {
	if i := job.Position / phases; i < len(job.tasks) {
		return &job.tasks[i]
	}
	return nil
}

// waitsFor names the connection that the job needs next.
func (c *Console) waitsFor(job *Job) string {
	switch t := job.task(); {
	case t == nil:
		return job.Conn
	case t.step.Conn != "" || t.step.Main:
		return t.step.Conn
	case t.Shell:
		return job.Conn
	default:
		return c.connAt(t.step.Server, job.Conn)
	}
}

func (t *task) sends() bool { return t.Kind == transcript.Command || t.Kind == transcript.Scan }

func (c *Console) canRunText(job *Job) bool {
	if job.last != nil { // a script, or a command held up by one, is not over yet
		return job.last.awaiting == 0 || !c.live.servers.Busy() || c.state(job.last).Blocked
	}
	t := job.task()
	if t == nil || !t.sends() || t.Shell {
		return t != nil
	}
	conn := c.live.find(c.waitsFor(job))
	return conn == nil || conn.awaiting == 0 || conn.job == job && c.timeout(conn) > 0
}

func (c *Console) runText(job *Job) {
	c.needs = job.needs
	for lines := 0; (lines < linesInStep || job.guest != "") && c.needs == 0 && c.canRunText(job); {
		switch t := job.task(); {
		case job.last != nil:
			c.finish(job)
		case job.Position%phases == 1:
			if job.Before != nil {
				job.Before()
			}
			if c.carryOut(job, t); job.loading != nil {
				return
			}
			lines++
		case c.show(job, t) && !c.isQuick(t) && job.guest == "":
			return
		}
	}
}

func (c *Console) table() *call.Table { return &c.live.servers.Default.Server().Table }

// isQuick reports whether a task will be over before anyone could stop it, so that its line can wait for the next flush.
func (c *Console) isQuick(t *task) bool {
	if t.Kind != transcript.Command || t.step.Err != nil {
		return t.Kind != transcript.Scan && t.Kind != transcript.Directive
	}
	entry := c.table().Find(t.Args[0])
	return entry == nil || entry.Has(call.Fast|call.Quick) || len(entry.Keys) > 0 && !entry.Has(call.Yields|call.Module) && c.isLight(t.Args)
}

// isLight reports whether a command on keys has little to work with, in a step that has only just begun.
func (c *Console) isLight(args []string) bool {
	const (
		shortLine = 200
		smallData = 4 << 20
	)
	size := 0
	for _, arg := range args {
		size += len(arg) + 1
	}
	return size <= shortLine && c.live.servers.Used() <= smallData && c.micros()-c.clock.counted < turn
}

// show puts a task's line in the transcript, and reports whether the task is now to be carried out.
func (c *Console) show(job *Job, t *task) bool {
	name, step := c.waitsFor(job), t.step
	if t.Kind == transcript.Comment || t.Kind == transcript.Unprompted {
		c.comment(job, name, step.Text)
		if job.Position += phases; t.Kind == transcript.Unprompted && (job.task() == nil || job.task().Kind != t.Kind) {
			c.tell(job, name, "unprompted")
		}
		return false
	}
	if c.needs = directiveNeeds(t); t.sends() && step.Err == nil {
		c.needs |= c.live.servers.Default.Needs(t.Args...) | help.Needs(c.table(), t.Args)
	}
	if c.needs != 0 {
		return false
	}
	if err := c.connectFor(step, name); err != nil {
		code := "bad-name"
		if errors.Is(err, errTooManyConnections) {
			code = "too-many-connections"
		}
		c.complain(job, job.Conn, code, err.Error())
		job.Position += phases
		return false
	}
	conn := c.live.find(name)
	if t.sends() && !t.Shell && conn.awaiting > 0 {
		c.waitOut(conn)
		return false
	}
	if t.first && step.Text != "" {
		c.choose(job, conn, step.DB)
		if step.Remark != "" {
			c.comment(job, name, step.Remark)
		}
		c.announce(job, conn, step.Text)
	}
	job.Position++
	return true
}

// choose moves a connection to the database that a prompt shows.
func (c *Console) choose(job *Job, conn *conn, db string) {
	if db == "" {
		return
	}
	if state := c.state(conn); db != num.Format(state.DB) && !state.InMulti && !state.Subscribed && c.askQuietly(job, conn, []string{"SELECT", db}) {
		c.tell(job, conn.name, "selected")
	}
}

func (c *Console) comment(job *Job, conn, text string) {
	c.add(job, Line{Entry: session.Entry{Kind: session.Comment, Conn: conn, Text: text}})
}

func (c *Console) announce(job *Job, conn *conn, line string) {
	c.add(job, Line{Entry: session.Entry{Kind: session.Command, Conn: conn.name, Prompt: c.prompt(conn), Text: line}})
}

func (c *Console) carryOut(job *Job, t *task) {
	name, step := c.waitsFor(job), t.step
	job.Position++
	if commands.Missing&feature.Classic == 0 && !c.fill(job, name, t) {
		return
	}
	if t.Kind == transcript.Directive {
		if c.load(job, name, t) || c.control(job, name, t) {
			return
		}
		if c.direct(job, name, t.Args); step.Kind != t.Kind { // a pause in a shell line
			job.last = c.open(name)
		}
		return
	}
	conn := c.open(name)
	switch {
	case errors.Is(step.Err, transcript.ErrQuotes):
		c.add(job, Line{Entry: session.Entry{Kind: session.Error, Conn: conn.name, Text: step.Err.Error(), Hints: hint.Unsplit(c.live.engineOf(conn), conn.id, step.Text)}})
	case errors.Is(step.Err, transcript.ErrRepeat):
		c.add(job, Line{Entry: session.Entry{Kind: session.Error, Conn: conn.name, Text: step.Err.Error()}})
	case errors.Is(step.Err, transcript.ErrTooMany):
		c.complain(job, conn.name, "too-many-repeats", step.Err.Error())
	case step.Err != nil:
		c.complain(job, conn.name, "unsupported-option", step.Err.Error())
	case t.Kind == transcript.NotCommand:
		c.tell(job, conn.name, "not-a-command")
	case t.Kind == transcript.Prose:
		c.tell(job, conn.name, job.proseNotice())
	case t.Kind == transcript.Exit:
		c.reconnect(conn.name)
		c.enter(job, t)
		c.tell(job, conn.name, "closed")
		job.last = conn
	case t.Kind == transcript.Idle:
		c.enter(job, t)
		job.last = conn
	case !t.sends():
		job.last = conn
	case help.IsAsked(t.Args):
		page := help.Answer(c.table(), t.Args[1:])
		page.Conn = conn.name
		c.add(job, Line{Entry: page})
	case t.Shell:
		c.sendFromShell(job, conn, t)
	default:
		c.send(job, conn, t, step.Text)
	}
}

// send sends a task's command. Hints are about a line, and there are none without one.
func (c *Console) send(job *Job, conn *conn, t *task, line string) {
	job.last, conn.job, conn.args, conn.inbox = conn, job, t.Args, nil
	switch {
	case t.Into != "" && commands.Missing&feature.Classic == 0:
		c.capture(job, conn, t)
	case t.Quiet:
		c.askQuietly(job, conn, t.Args)
	case t.Kind == transcript.Scan:
		keys := transcript.ScanAll(t.Args, func(args ...string) resp.Reply { return c.ask(conn, args...) })
		conn.inbox = append(conn.inbox, keys)
		c.showReply(conn, session.Reply, keys, resp.RESP2, 0)
	default:
		if t.last && line != "" {
			conn.study = hint.Before(c.live.engineOf(conn), conn.id, line, t.Args)
		}
		c.do(&session.Event{Action: session.Send, Conn: conn.name, Args: t.Args})
		conn.study = nil
	}
}

// askQuietly shows a command's reply only if it is an error, and reports whether it was none.
// A password that the server has no need of is not an error here, as it does not stop redis-cli.
func (c *Console) askQuietly(job *Job, conn *conn, args []string) bool {
	reply := c.ask(conn, args...)
	if reply.IsError() && (len(args) != 2 || args[0] != "AUTH" || reply.Text()[0] != 'E') {
		c.add(job, Line{Entry: session.Entry{Kind: session.Error, Conn: conn.name, Text: transcript.Style{}.Format(reply)}})
	}
	return !reply.IsError()
}

// finish ends the task before Position. If the transcript gives the output of a
// blocked command next, the clock jumps to its timeout.
func (c *Console) finish(job *Job) {
	conn, t := job.last, &job.tasks[job.Position/phases-1]
	if t.Kind == transcript.Listen || t.sends() && (!t.last || len(t.step.Expected()) > 0) {
		c.waitOut(conn)
	}
	if job.last = nil; c.follow(job, conn, t) {
		return
	}
	if t.Kind == transcript.Listen || t.sends() && !t.Quiet {
		job.replies, job.protocol, conn.inbox = append(job.replies, conn.inbox...), c.state(conn).Protocol, nil
	}
	if t.last {
		c.dropOneServer(t.step)
		for _, note := range t.step.Notes {
			c.tell(job, conn.name, string(note))
		}
		job.report(t.step)
	}
	if t.Shell {
		c.leaveShell(job, conn, t)
	}
}

// report tells Report what all the tasks of a step have received.
func (job *Job) report(step *transcript.Step) {
	if job.Report != nil {
		reply := resp.Sequence(job.replies...)
		if len(job.replies) == 1 {
			reply = job.replies[0]
		}
		job.Report(*step, reply, max(job.protocol, resp.RESP2))
	}
	job.replies = nil
}
