// Package store keeps shared sessions, as opaque bytes, in SQLite or in
// Cloudflare's D1. D1 has no transactions, so every change is one statement,
// and the schema's triggers and unique keys do the rest.
package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"embed"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"strings"
)

// Migrations holds the schema, as files to apply in order of name. Package
// sqlite applies them natively, and wrangler does for D1.
//
//go:embed migrations/*.sql
var Migrations embed.FS

// Any other error from a Store means that the database is out of order.
var (
	ErrNotFound   = errors.New("no session has this ID; it may have been deleted")
	ErrWrongToken = errors.New("this is not the token that the session was saved with")
	ErrFull       = errors.New("this server's storage is full, so it takes no new sessions")
)

const (
	idLength    = 16  // base32 characters: 80 random bits
	rowOverhead = 400 // bytes for the other columns and the two indexes
)

// A Store reads and writes through a database with the schema of Migrations.
type Store struct {
	Reader, Writer *sql.DB // may be the same
	Capacity       int64   // bytes; a save that would pass it is refused
}

// A Link is the outcome of a save.
type Link struct {
	ID    string
	Token string // deletes it; empty if the store made the token for an earlier save
	New   bool   // false for a repeat of an earlier save
}

// Save stores body, and returns once that is durable. The same token and body
// give the same link again, even when the store is full. If token is empty, the
// store makes one.
func (s *Store) Save(ctx context.Context, body []byte, token string) (Link, error) {
	id := strings.ToLower(rand.Text()[:idLength])
	text := base64.StdEncoding.EncodeToString(body)
	key := hash(hash(token), text)
	link := Link{Token: token}
	if token == "" {
		token = rand.Text()
	}
	_, err := s.Writer.ExecContext(ctx, `
		INSERT INTO sessions (id, save_key, token_hash, size, body)
		SELECT ?1, ?2, ?3, ?4, ?5 FROM usage WHERE bytes + ?4 <= ?6
		ON CONFLICT (save_key) DO NOTHING`,
		id, key, hash(token), len(text)+rowOverhead, text, s.Capacity)
	if err != nil {
		return Link{}, err
	}
	if link.ID, err = s.lookUp(ctx, `SELECT id FROM sessions WHERE save_key = ?1`, key); errors.Is(err, ErrNotFound) {
		return Link{}, ErrFull
	}
	if link.ID == id {
		link.Token, link.New = token, true
	}
	return link, err
}

// Load returns the bytes that were saved.
func (s *Store) Load(ctx context.Context, id string) ([]byte, error) {
	text, err := s.lookUp(ctx, `SELECT body FROM sessions WHERE id = ?1`, id)
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(text)
}

// Withdraw deletes a session for the holder of its token.
func (s *Store) Withdraw(ctx context.Context, id, token string) error {
	want, err := s.lookUp(ctx, `SELECT token_hash FROM sessions WHERE id = ?1`, id)
	if err != nil {
		return err
	}
	if hash(token) != want { // timing tells only of the hash, which is no help to a guesser
		return ErrWrongToken
	}
	return s.Delete(ctx, id)
}

// Delete deletes a session for the operator.
func (s *Store) Delete(ctx context.Context, id string) error {
	result, err := s.Writer.ExecContext(ctx, `DELETE FROM sessions WHERE id = ?1`, id)
	if err != nil {
		return err
	}
	changed, err := result.RowsAffected()
	if err == nil && changed == 0 {
		return ErrNotFound
	}
	return err
}

// Check reports whether the database answers and has its schema.
func (s *Store) Check(ctx context.Context) error {
	var used int64
	return s.Reader.QueryRowContext(ctx, `SELECT bytes FROM usage`).Scan(&used)
}

func (s *Store) lookUp(ctx context.Context, query, arg string) (value string, err error) {
	err = s.Reader.QueryRowContext(ctx, query, arg).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return value, err
}

func hash(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		sum.Write([]byte(part))
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Close closes the database.
func (s *Store) Close() error {
	return errors.Join(s.Reader.Close(), s.Writer.Close())
}
