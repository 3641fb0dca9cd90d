package console

// Jobs run in the order they came. One whose connection is waiting for an
// answer stands aside, so that the other connections are served.

import (
	"github.com/kvplay/kvplay/engine/feature"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/session"
	"github.com/kvplay/kvplay/engine/transcript"
)

// Job is a text or a batch of commands, for one connection.
type Job struct {
	ID   int
	Conn string

	// Text is a line or a whole transcript. It gives entries. It is read as its
	// author meant it, unless it is one line and Typed, which is sent as it stands.
	Text  string
	Typed bool
	// Steps are Text as Submit has read it.
	Steps []transcript.Step
	// Before, if set, is called before each thing that Text does, of which a shell line may have several.
	Before func()
	// Report, if set, is told what each command or bare prompt of Text has received.
	Report func(step transcript.Step, reply resp.Reply, protocol resp.Protocol)
	// Files, if set, take the place of the console's.
	Files func(name string) ([]byte, error)

	// Batch, unless nil, is commands, each encoded as a list of strings. It gives
	// Values, one for each command. The console keeps the bytes.
	Batch  []byte
	Values []Value // the caller takes them after each Flush

	// Position is how far the job has come. Submit goes on from there.
	Position int
	Done     bool
	Err      error // why a batch may be Done without all its values

	redirection redirection
	tasks       []task
	needs       feature.Set  // to be read at all
	guest       string       // the connection of the shell line that is running
	replies     []resp.Reply // to the step that is running, and their protocol
	protocol    resp.Protocol
	told        []string // the notices that it gives only once
	last        *conn    // of the task before, until that task is over
	loading     *loading // the task at Position, once it has begun
	reported    bool     // it is in Update.Jobs
}

// NextLine returns the line of Text where the first step that has not been shown starts, from 1, or 0 if there is none.
func (job *Job) NextLine() int {
	if job.needs != 0 {
		return 1
	}
	for i := (job.Position + phases - 1) / phases; i < len(job.tasks); i++ {
		if t := job.tasks[i]; t.first {
			return t.step.Line
		}
	}
	return 0
}

// ErrClosed ends a batch whose connection closes first.
const ErrClosed = resp.Fault("the connection was closed")

// Submit queues a job.
func (c *Console) Submit(job *Job) {
	c.Present()
	if job.Batch == nil {
		c.read(job)
	}
	if conn := c.live.find(job.Conn); conn != nil && conn.job == nil && job.Position > 0 {
		conn.job = job
	}
	c.clock.held = c.clock.held || job.Position > 0 && len(job.tasks) > 1
	c.jobs = append(c.jobs, job)
	c.touch(job)
}

// Run plays a typed line or a paste to its end, or until it waits for what only another could do, and returns its entries.
func (c *Console) Run(text string) []Line {
	c.Submit(&Job{Text: text, Typed: true})
	for c.Step(); c.Ready(); {
		c.Step()
	}
	return c.Flush().Entries
}

// Busy reports whether a script is running.
func (c *Console) Busy() bool { return c.live.servers.Busy() }

// Ready reports whether Step has work to do now.
func (c *Console) Ready() bool { return c.live.canResume() || c.next() != nil }

// Step lets time pass and does the next piece of work. It starts a command that
// may take long only as its first act, so that all before it has been flushed.
func (c *Console) Step() {
	if c.loan.isOut {
		return
	}
	started := c.micros()
	c.markSettled()
	c.tick()
	switch job := c.next(); {
	case job == nil:
		c.resume()
	case job.Batch != nil:
		c.touch(job)
		c.runBatch(job)
	default:
		c.touch(job)
		c.runText(job)
		c.clock.held = len(job.tasks) > 1 || job.loading != nil
	}
	c.clock.held = c.clock.held && c.Ready()
	c.reap()
	c.journal.work += c.micros() - started
}

// turn is so few microseconds that other connections don't notice them.
const turn = 10_000

// resume gives a paused script a turn.
func (c *Console) resume() {
	for until := c.micros() + turn; c.live.canResume(); {
		c.do(&session.Event{Action: session.Resume})
		if c.options.Clock == nil || c.micros() >= until {
			return
		}
	}
}

func (c *Console) next() *Job {
	if c.needs != 0 {
		return nil
	}
	for _, job := range c.jobs {
		if job.Batch == nil && c.canRunText(job) {
			return job
		}
		if job.Position < len(job.Batch) {
			if conn := c.live.find(job.Conn); conn == nil || conn.awaiting == 0 || conn.job == job {
				return job
			}
		}
	}
	return nil
}

// touch puts a job in the next Update.
func (c *Console) touch(job *Job) {
	if !job.reported {
		job.reported = true
		c.update.Jobs = append(c.update.Jobs, job)
	}
}

func (c *Console) end(job *Job, err error) {
	job.Done, job.Err = true, err
	c.touch(job)
	for _, conn := range c.live.conns {
		if conn.job == job {
			conn.job = nil
		}
	}
}

// reap forgets the jobs that have sent everything and await nothing.
func (c *Console) reap() {
	kept := c.jobs[:0]
	for _, job := range c.jobs {
		if !job.Done && job.Position >= len(job.Batch)+phases*len(job.tasks) && job.last == nil && !c.isAwaited(job) {
			c.end(job, nil)
		}
		if !job.Done {
			kept = append(kept, job)
		}
	}
	clear(c.jobs[len(kept):])
	c.jobs = kept
}

func (c *Console) isAwaited(job *Job) bool {
	for _, conn := range c.live.conns {
		if conn.job == job && conn.awaiting > 0 {
			return true
		}
	}
	return false
}

// cancel ends the jobs that wait for a connection.
func (c *Console) cancel(conn *conn) {
	for _, job := range c.jobs {
		if c.waitsFor(job) == conn.name || conn.job == job && conn.awaiting > 0 {
			job.last = nil
			c.end(job, ErrClosed)
		}
	}
	c.reap()
	c.needs = 0
}
