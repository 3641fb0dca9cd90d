// Package session is the saved form of a session: the transcript that a reader
// sees, the events that a timeline replays, and the snapshot to go on from.
package session
