// Package console stands between the engine and whoever types at it.
//
// Work arrives as jobs: a typed line, a paste, or a batch of commands. Each call
// of Step does a little of it, and Flush hands over what has come of that: new
// transcript entries, values, and a piece of the journal. Whoever keeps those
// pieces can throw a console away at any moment, even in the middle of a
// command, and Recover one that has lost nothing that had been flushed. Stop,
// crash recovery, autosave and the move to another build all work that way.
//
// A Console is not safe for concurrent use.
package console

import (
	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/feature"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/servers"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/session"
	"github.com/kvplay/kvplay/engine/transcript"
)

// Options set up a Console.
type Options struct {
	Seed        uint64
	Now         int64 // Unix milliseconds
	MemoryLimit int64

	// Clock returns monotonic microseconds. With nil, time passes only by
	// :wait and by the timeouts that a transcript waits for.
	Clock func() int64
	// Paused starts it with the clock stopped.
	Paused bool
	// Record keeps the transcript and the events, for the timeline and for sharing.
	Record bool
	// Durable saves the state itself at every Flush, so that Recover replays nothing.
	Durable bool
	// NewFile, if set, keeps the large pieces of the journal out of memory.
	NewFile func() File
	// Lent starts it as Lend leaves it.
	Lent bool
}

// loan is how things stand with a cell: see Lend.
type loan struct {
	isOut   bool     // a cell has the turn
	isQuiet bool     // what sockets receive makes no entries
	served  []string // the sockets that need no Stream
}

// Piece is a piece of a journal, in memory or in a File.
type Piece = codec.Span

// File lasts until the next Flush has been handed over, unless it is kept.
type File interface {
	codec.File
	// Keep makes it last as long as the console.
	Keep()
}

// PieceOf returns the Piece that some bytes are.
func PieceOf(bytes []byte) Piece { return codec.InMemory(bytes) }

// PieceIn returns the Piece that a file of that size is.
func PieceIn(file File, size int) Piece { return codec.InSource(file, size) }

// Console is one sandbox: its servers, their named connections and its history.
type Console struct {
	// Files are those that :load can name, unless a job has its own. See package load.
	Files func(name string) ([]byte, error)

	options Options
	live    *machine
	jobs    []*Job
	needs   feature.Set // what the next command needs and this build lacks
	clock   clock
	loan    loan

	entries []session.Entry // kept only with Record, as are events
	events  []session.Event
	count   int // of events, kept or not

	attachments []session.Attachment
	variables   transcript.Variables // of the shell. No journal has them, as events hold what they came to

	unprinted []unprinted
	update    Update
	journal   journal
	offloads  offloads
	timeline  timeline
}

// Update is all that has happened between two calls of Flush.
type Update struct {
	From    int     // the index of the first of Entries; any earlier ones from there on are gone
	Entries []Line  // without Record, From is always 0 and they replace nothing
	Wholes  []Whole // of shortened entries; with Record, they come one Update later
	Jobs    []*Job  // those that have moved on
	Pushes  []Push  // without Record, messages come here and not as entries
	Streams []Stream

	Attached []session.Attachment // those that are new or changed

	// The journal is every Log in order, the latest Snapshot, and the Patches since.
	// Without Record, a Snapshot also stands for every Log but the last.
	Log, Snapshot Piece // empty if there is none
	Patches       []Piece
}

// Line is a new entry.
type Line struct {
	session.Entry
	Job int // the ID of the job that made it, or 0
}

// Push is a message for a connection.
type Push struct {
	Conn string
	Value
}

// Stream is what a socket, which is the connection of a client library in a cell, has received.
type Stream struct {
	Conn   string
	Bytes  []byte
	Closed bool // the server hung up after that
}

// Value is a reply, and the protocol that its connection spoke at the time.
type Value struct {
	Reply    resp.Reply
	Protocol resp.Protocol
}

// New returns a console on an empty server, with its default connection open.
func New(options Options) *Console {
	c := newConsole(options)
	c.live = c.newMachine()
	c.live.attach(servers.New(c.live.options))
	c.begin()
	c.open("")
	return c
}

func newConsole(options Options) *Console {
	if options.MemoryLimit == 0 {
		options.MemoryLimit = engine.DefaultMemoryLimit
	}
	c := &Console{options: options, loan: loan{isOut: options.Lent}}
	c.clock = clock{counted: c.micros(), paused: options.Paused}
	return c
}

// begin makes the present state the start of history.
func (c *Console) begin() {
	c.log(&session.Event{Action: session.Start, Args: []string{string(c.live.snapshot())}})
}

// Close ends any paused script, which would keep the console's data alive.
func (c *Console) Close() {
	c.Present()
	c.live.servers.Abandon()
}

// Engine returns the default server, to look at. Whatever changes it goes through the console.
func (c *Console) Engine() *engine.Engine { return c.live.servers.Default }

// Servers returns the servers on view, to look at.
func (c *Console) Servers() *servers.Group { return &c.viewed().servers }

// EngineOf is Engine for the server that a connection leads to.
func (c *Console) EngineOf(name string) *engine.Engine {
	if conn := c.live.find(name); conn != nil {
		return c.live.engineOf(conn)
	}
	return c.Engine()
}

// Deadline returns when something next happens by itself on any server.
func (c *Console) Deadline() (at int64, ok bool) { return c.live.servers.Deadline() }

// Entries returns the transcript of a console that records.
func (c *Console) Entries() []session.Entry { return c.entries }

// Needs returns the features that the jobs wait for and this build lacks. Flush, Recover in
// a build that has them, and submit each job again from its Position.
func (c *Console) Needs() feature.Set { return c.needs | c.live.wants() }

// Await makes the jobs wait for a build that has these features.
func (c *Console) Await(features feature.Set) { c.needs |= features }

// Flush returns what has happened since the last call.
func (c *Console) Flush() Update {
	c.writeLog()
	c.saveState()
	c.printWholes()
	c.trimMarks()
	update := c.update
	for _, job := range update.Jobs {
		job.reported = false
	}
	c.update, c.journal.recovered = Update{From: len(c.entries)}, 0
	return update
}

// do feeds the engine an event, logs it, and passes on the outputs.
func (c *Console) do(event *session.Event) {
	c.saveBeforeScript(event)
	outputs := c.live.apply(event)
	c.log(event)
	if c.deliver(outputs); len(outputs) > 0 {
		c.markSettled() // they are in the transcript, so Stop must keep them
	}
}

func (c *Console) deliver(outputs []engine.Output) {
	for i := range outputs {
		if conn := c.live.route(&outputs[i]); conn != nil {
			c.receive(conn, &outputs[i])
		}
	}
	if len(outputs) > 1 || len(outputs) == 1 && outputs[0].Kind != engine.Answer {
		c.showMessages()
	}
}
