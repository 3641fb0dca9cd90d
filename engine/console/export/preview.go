// Package export takes a session out of the sandbox: what sharing it would make
// public, and its data as commands for a real Redis.
package export

// A preview is made from a session's encoding and from nothing else, so it shows what those bytes hold.

import (
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/console/load"
	"github.com/kvplay/kvplay/engine/internal/servers"
	"github.com/kvplay/kvplay/engine/session"
	"github.com/kvplay/kvplay/engine/transcript"
)

// maxPartBytes is as much as a link's transcript can take.
const maxPartBytes = 8 << 20

// Preview is all that a session's reader can learn from it.
type Preview struct {
	Parts     []*Part
	Passwords []string // the lines of any part, listed or not, that seem to carry one

	Commands, Shortened, Keys int

	warned map[string]bool
}

// Part is some lines under one heading.
type Part struct {
	// Name is "transcript", "hints", "history", "start", or the name of an attachment or of a snapshot's section.
	Name    string
	Text    []byte
	Omitted int // bytes past maxPartBytes
}

// Inspect reads a snapshot, as console.Console.Inspect does.
type Inspect func(snapshot []byte) (group *servers.Group, connections []string, err error)

// NewPreview describes an encoded session.
func NewPreview(encoded []byte, inspect Inspect) (*Preview, error) {
	s, err := session.Decode(encoded, session.Shared)
	if err != nil {
		return nil, err
	}
	p := &Preview{warned: map[string]bool{}}
	p.search(s.Title, true) // the page shows it, in the field that it came from
	p.entries(s.Entries)
	for _, attachment := range s.Attachments {
		p.add(attachment.Name, attachment.Text)
	}
	// Of the state that the timeline starts from, only what has changed since is news.
	var earlier []string
	gone := map[string]bool{}
	for _, snapshot := range p.events(s) {
		if _, err := describe(snapshot, inspect, func(_, line string) { earlier, gone[line] = append(earlier, line), true }); err != nil {
			p.add("start", string(snapshot))
		}
	}
	p.Keys, err = describe(s.Snapshot, inspect, func(section, line string) {
		p.add(section, line)
		delete(gone, line)
	})
	for _, line := range earlier {
		if gone[line] {
			p.add("start", line)
		}
	}
	return p, err
}

func (p *Preview) entries(entries []session.Entry) {
	for e := range (session.Transcript{Entries: slices.Values(entries)}).Column {
		p.list("transcript", e.Prompt+e.Text)
		// An error or a hint may speak of passwords. Any that it quotes is in a command too.
		p.search(e.Prompt, false)
		p.search(e.Text, e.Kind != session.Error && e.Kind != session.Notice)
		for _, hint := range e.Hints {
			p.list("hints", strings.TrimSpace(strings.Join(hint.Args, " ")+" "+hint.Offer))
			p.search(strings.Join(hint.Args, "\n")+"\n"+hint.Offer, false)
		}
		if e.Kind == session.Command && e.Text != "" {
			p.Commands++
		}
		if e.Lines > 0 {
			p.Shortened++
		}
	}
}

// events adds the commands and connections that the transcript does not show, and returns the snapshots among the events.
func (p *Preview) events(s *session.Session) (snapshots [][]byte) {
	commands, conns := map[string]bool{"": true}, map[string]bool{"": true}
	for _, e := range s.Entries {
		if e.Kind == session.Command {
			args, _ := transcript.Split(e.Text)
			commands[transcript.Join(args)] = true
		}
		if !conns[e.Conn] && !strings.HasPrefix(e.Prompt, e.Conn) {
			p.add("history", e.Conn+">")
		}
		conns[e.Conn] = true
	}
	for _, event := range s.Events {
		args := event.Args
		if event.Action == session.Start {
			snapshots, args = append(snapshots, []byte(args[0])), args[1:]
		}
		if event.Action == session.Load || event.Action == session.Pipeline {
			p.loaded(event)
			continue
		}
		if line := transcript.Join(args); !commands[line] || !conns[event.Conn] {
			commands[line], conns[event.Conn] = true, true
			p.list("history", event.Conn+"> "+line)
			p.search(event.Conn+"\n"+line, true)
		}
	}
	return snapshots
}

// loaded adds the commands of a :load or a pipeline, which the transcript does not list.
func (p *Preview) loaded(event session.Event) {
	for _, args := range load.Each([]byte(event.Args[0])) {
		p.add("history", event.Conn+"> "+transcript.Join(args))
	}
}

func (p *Preview) add(name, text string) {
	p.list(name, text)
	p.search(text, true)
}

func (p *Preview) list(name, text string) {
	if text == "" {
		return
	}
	i := slices.IndexFunc(p.Parts, func(part *Part) bool { return part.Name == name })
	if i < 0 {
		i, p.Parts = len(p.Parts), append(p.Parts, &Part{Name: name})
	}
	part := p.Parts[i]
	if room := maxPartBytes - len(part.Text); len(text) > room {
		part.Omitted += len(text) - max(room, 0)
		if text = text[:max(room, 0)]; text == "" {
			return
		}
	}
	part.Text = append(append(part.Text, session.Printable(text)...), '\n')
}

func (p *Preview) search(text string, byWords bool) {
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if excerpt, found := findPassword(line, byWords); found && !p.warned[excerpt] {
			p.warned[excerpt], p.Passwords = true, append(p.Passwords, excerpt)
		}
	}
}
