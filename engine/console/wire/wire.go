// Package wire is what the browser's worker calls: consoles behind bytes.
//
// A request is a list of strings in the snapshot's encoding: its name, its number,
// the position that a job goes on from, and its fields. A batch's commands follow it.
// The response is some binary parts and then a status in JSON. A saved session or a
// journal is opened from files that come with the request. Package protocol defines
// the messages, and web/src/runtime/protocol.ts is the other end.
package wire

import (
	"errors"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/console"
	"github.com/kvplay/kvplay/engine/console/lesson/order"
	"github.com/kvplay/kvplay/engine/console/protocol"
	"github.com/kvplay/kvplay/engine/feature"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/commands"
	"github.com/kvplay/kvplay/engine/session"
)

// Version changes with the protocol. The worker refuses an engine of another one.
const Version = 3

// Host serves any number of sandboxes.
type Host struct {
	Clock func() int64 // monotonic microseconds
	Emit  func([]byte) // takes a part of the response, and must copy it

	// EmitPiece takes a piece of the journal or a loan, which is in memory or a whole file.
	EmitPiece func(kind PieceKind, bytes []byte, file console.File)
	NewFile   func() console.File
	// Input returns a file that came with the request, and its size.
	Input func(index int) (console.File, int)

	consoles map[int]*console.Console
	out      response
}

// PieceKind says what part of a journal a piece belongs to, if any.
type PieceKind int

// The kinds. A journal's are emitted in this order.
const (
	Log PieceKind = iota
	Snapshot
	Patch
	Loan // for a cell
)

type request struct {
	op           string
	id, position int
	args         protocol.Args
	batch        []byte
}

// pieces returns some of the request's files.
func (h *Host) pieces(first, count int) (pieces []console.Piece) {
	for i := range count {
		pieces = append(pieces, console.PieceIn(h.Input(first+i)))
	}
	return pieces
}

// Handle answers a request, and keeps its bytes. An empty one asks for the next
// step. It returns the milliseconds until the sandbox wants that, or -1 for never.
func (h *Host) Handle(sandbox int, bytes []byte) (idle int64) {
	var req request
	if r := codec.NewReader(bytes); r.More() {
		req.args = r.Borrow(nil)
		req.op, req.id, req.position, req.batch = req.args.Text(), int(req.args.Int()), int(req.args.Int()), r.Rest().Bytes()
	}
	h.out.begin(h)
	c := h.consoles[sandbox]
	switch {
	case req.op == protocol.RequestClose:
		h.close(sandbox)
		return -1
	case req.op == protocol.RequestOpen:
		h.close(sandbox)
		c = h.open(sandbox, &req)
	case c == nil: // it failed to open, and its requests will come again
		return -1
	case req.op == "":
		c.Step()
	case req.op == protocol.RequestText:
		input := protocol.ReadInput(&req.args)
		c.Submit(&console.Job{ID: req.id, Position: req.position, Conn: input.Connection, Text: input.Text, Typed: input.Typed, Files: filesIn(req.batch)})
		c.Step()
	case req.op == protocol.RequestBatch:
		c.Submit(&console.Job{ID: req.id, Position: req.position, Conn: protocol.ReadTarget(&req.args).Connection, Batch: req.batch, Values: h.out.spare})
		h.out.spare = nil
		c.Step()
	default:
		reply, err := h.call(c, &req)
		h.out.result(req.id, reply, err)
		if h.out.needs != 0 && req.op == protocol.RequestLook && reply != nil { // what this build can tell will do for now
			h.out.progress(&console.Job{ID: req.id, Done: true}, reply)
		}
	}
	h.out.finish(c)
	if c != nil {
		if ms, ok := c.Idle(); ok {
			return ms
		}
	}
	return -1
}

func (h *Host) close(sandbox int) {
	if c := h.consoles[sandbox]; c != nil {
		c.Close()
	}
	delete(h.consoles, sandbox)
}

func (h *Host) open(sandbox int, req *request) (c *console.Console) {
	m := protocol.ReadOpening(&req.args)
	options := console.Options{
		Seed: uint64(m.Seed), Now: m.Now, MemoryLimit: m.MemoryLimit,
		Paused: m.Paused, Record: m.Record, Durable: m.Durable, Lent: m.Lent, Clock: h.Clock, NewFile: h.NewFile,
	}
	var err error
	var title string
	switch m.Source {
	case "session":
		c, title, err = console.OpenFile(options, console.PieceIn(h.Input(0)))
	case "journal":
		c, err = console.Recover(options, h.pieces(0, m.LogFiles), h.pieces(m.LogFiles, m.StateFiles), console.Reason(m.Reason), m.Known)
	default:
		c = console.New(options)
	}
	if h.consoles == nil {
		h.consoles = map[int]*console.Console{}
	}
	h.consoles[sandbox] = c
	reply := &protocol.Opened{Title: session.Printable(title)}
	if large, ok := err.(*engine.TooLargeError); ok { //nolint:errorlint // nothing wraps it, and errors.As would add to the download
		reply.Refusal, reply.DataMB, reply.LimitMB = "tooLarge", large.DataMB, large.LimitMB
	} else if errors.Is(err, engine.ErrNewer) || errors.Is(err, session.ErrNewer) {
		reply.Refusal = "newer"
	}
	h.out.result(req.id, reply, err)
	return c
}

func (h *Host) call(c *console.Console, req *request) (protocol.Message, error) {
	switch args := &req.args; req.op {
	case protocol.RequestLook:
		question := protocol.ReadQuestion(args)
		return c.Look(question.Connection, question.Topic, question.Query)
	case protocol.RequestExport:
		return nil, h.export(c, protocol.ReadExport(args))
	case protocol.RequestPreview:
		titled, reply, err := preview(c, protocol.ReadDraft(args))
		h.out.emit(titled)
		return reply, err
	case protocol.RequestAttach:
		attachment := protocol.ReadAttachment(args)
		return nil, c.Attach(attachment.Name, attachment.Text)
	case protocol.RequestCheck:
		return check(args, req.batch)
	case protocol.RequestNamed:
		return named(c, args)
	case protocol.RequestSlides:
		return slides(c, args)
	case protocol.RequestSample:
		return sample(c, req)
	case protocol.RequestNeed, protocol.RequestLend, protocol.RequestRepeat:
		return h.serveCell(c, req)
	case protocol.RequestOrder:
		return partsBefore(protocol.ReadBlocks(args).Blocks), nil
	case protocol.RequestFlush: // every response does
	case protocol.RequestConnect:
		return nil, c.Connect(protocol.ReadTarget(args).Connection)
	case protocol.RequestDisconnect:
		c.Disconnect(protocol.ReadTarget(args).Connection)
	case protocol.RequestInterrupt:
		c.Interrupt(protocol.ReadTarget(args).Connection)
	case protocol.RequestPause:
		c.Pause(protocol.ReadClock(args).Paused)
	case protocol.RequestPresent:
		if c.Needs()&feature.Panels == 0 {
			c.Present()
			break
		}
		fallthrough // it must come again after a seek that waits
	case protocol.RequestSeek, protocol.RequestBranch, protocol.RequestUndo:
		return nil, travel(c, req)
	default:
		return nil, errors.New("the engine has no operation " + req.op)
	}
	return nil, nil
}

// travel moves along the timeline. In a build without one, later commands wait too, or an undo would take back one of those.
func travel(c *console.Console, req *request) error {
	if commands.Missing&feature.Panels != 0 {
		c.Await(feature.Panels)
		return feature.Panels
	}
	switch req.op {
	case protocol.RequestSeek:
		return c.Seek(protocol.ReadMoment(&req.args).Index)
	case protocol.RequestBranch:
		return c.Branch(protocol.ReadMoment(&req.args).Index)
	}
	return c.Undo()
}

func partsBefore(blocks []protocol.Block) *protocol.Parts {
	if len(blocks) == 0 {
		return &protocol.Parts{}
	}
	return &protocol.Parts{Parts: order.Before(blocks)[len(blocks)-1]}
}

func (h *Host) export(c *console.Console, m protocol.Export) (err error) {
	var bytes []byte
	if m.Form == "file" {
		bytes, err = c.Encode(m.Title, session.Local)
	} else if bytes, err = render(c, m); errors.Is(err, session.ErrTooLarge) {
		bytes, err = nil, nil
	}
	h.out.emit(bytes)
	return err
}
