// Package session is the saved form of a session: the transcript that a reader
// sees, the events that a timeline replays, and the snapshot to go on from.
package session

// Session is everything that a link or a file holds.
type Session struct {
	Title       string
	Entries     []Entry
	Events      []Event // empty if they were left out to make the session fit
	Attachments []Attachment
	Snapshot    []byte // opaque here: only a console can read it
}

// Attachment is text that a panel keeps with the session, under the panel's name.
type Attachment struct {
	Name, Text string
}

// MaxAttachments is how many a session can have.
const MaxAttachments = 16
