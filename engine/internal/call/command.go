package call

import (
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/resp"
)

// Family is a package of commands, with whatever they keep.
type Family struct {
	Name     string // also names its section of a snapshot
	Group    string // of the rows that name none
	Commands []Command
	Loaders  keyspace.Loaders    // for the types of value that it brings
	NewState func(*Server) State // nil if it keeps nothing beside keys
}

// State is what a family keeps for one engine. A handler finds it in Call.State.
type State interface {
	// Save writes nothing while the state is as NewState made it, so that the
	// core build can open a snapshot that never used the family.
	Save(w *codec.Writer)
	// Load fills a new state, after the keys and clients are back.
	Load(r *codec.Reader)
}

// Releaser is a State that holds something for clients.
type Releaser interface {
	// Release forgets a client that has closed, or sent RESET.
	Release(client *Client)
}

// Reconfigurer is a State that acts when a setting changes.
type Reconfigurer interface {
	// Configured follows a CONFIG SET that changed the setting of that name.
	Configured(name string)
}

// StatsResetter is a State with counters that CONFIG RESETSTAT clears.
type StatsResetter interface {
	ResetStats()
}

// Declarer is a State whose commands run scripts, which can declare flags of their own.
type Declarer interface {
	// Declared returns the command's flags, as changed by the script that args would run.
	Declared(entry *Entry, args []string) Flags
}

// Gauger is a State with numbers for INFO and CLIENT LIST.
type Gauger interface {
	// Gauge returns the field of that name, for one client or, given nil, the server.
	Gauge(name string, client *Client) (n int64, ok bool)
}

// Command is the one row that drives dispatch, COMMAND, ACL, help, completion
// and the coverage page. Rows hold only constants, so they compile to data.
type Command struct {
	Name  string // lower case; a subcommand is "object|encoding", after a row for "object"
	Arity int    // counting the name; -n means at least n
	Flags Flags
	ACL   string // the categories that Flags don't imply, such as "keyspace dangerous"
	Keys  Keys
	Run   func(*Call) resp.Reply // nil for a command that only has subcommands
	// Defers picks the forms of a core command that only the full build runs; usually nil.
	Defers func(args []string) bool

	Group      string
	Since      string
	Tips       string // as COMMAND INFO lists them
	ReplacedBy string // what to use instead of a deprecated command
	// Syntax follows the name: WORDS are literal, [a] is optional, <a|b> is a
	// choice, and "..." repeats what it follows. A placeholder is a string
	// unless it is named key or typed, as in count:int, score:float, source:key,
	// match:pattern and at:time.
	Syntax     string
	Summary    string
	Complexity string
	Example    string
}

// Flags are the properties of a command.
type Flags uint32

// The flags that COMMAND INFO shows, in its order, and then those it hides.
const (
	Write Flags = 1 << iota
	ReadOnly
	DenyOOM
	Admin
	PubSub
	NoScript
	Blocking
	Loading
	Stale
	SkipMonitor
	SkipSlowlog
	Asking
	Fast
	NoAuth
	NoMandatoryKeys
	NoAsyncLoading
	NoMulti
	MovableKeys
	AllowBusy

	MayWrite        // not Write, yet CLIENT PAUSE WRITE holds it
	WhileSubscribed // a subscribed RESP2 client may send it
	NotQueued       // it runs at once inside MULTI
	Yields          // it runs a script, and may call Host.Yield
	Grows           // not DenyOOM, yet it can add to the data, so the sandbox's limit applies
	RunsQueue       // it runs what MULTI has queued
	KeepsCaching    // its subcommands don't use up the choice of CLIENT CACHING
	Quick           // not Fast, yet not worth a coarse stopwatch
)

// Keys says which arguments are keys.
type Keys []KeySpec

// KeySpec finds one run of keys, in the terms of COMMAND INFO.
type KeySpec struct {
	At      int    // the first key, or the count if Counted, or where the search for Keyword starts; 0 if unknown
	Keyword string // the keys follow this word
	Counted bool   // the keys follow their number
	Last    int    // the last key: after the first if positive, from the end if negative
	Step    int    // 0 means 1
	Share   int    // 2 if keys are only the first half of what remains
	Use     KeyUse
}

// KeyUse is what a command does with a key.
type KeyUse uint16

// The uses of a key, in the order of COMMAND INFO.
const (
	RO KeyUse = 1 << iota
	RW
	OW
	RM
	Access
	Update
	Insert
	Delete
	NotKey
	Incomplete
	VariableUse
)

// Entry is a row bound to one engine.
type Entry struct {
	*Command
	Family *Family
	State  State
	Parent *Entry
	Subs   []*Entry
	Stats  CommandStats
}

// GroupName is the group that COMMAND DOCS and HELP file the command under.
func (e *Entry) GroupName() string {
	if e.Group != "" {
		return e.Group
	}
	return e.Family.Group
}

// FlagsFor returns the flags of one call.
func (e *Entry) FlagsFor(args []string) Flags {
	if declarer, ok := e.State.(Declarer); ok {
		return declarer.Declared(e, args)
	}
	return e.Flags
}

// Accepts reports whether the command takes n arguments, counting its name.
func (c *Command) Accepts(n int) bool { return n == c.Arity || c.Arity < 0 && n >= -c.Arity }

// Has reports whether the command has any of the flags.
func (c *Command) Has(flags Flags) bool { return c.Flags&flags != 0 }

// Deferred names the family that stands in, in the core build, for the commands that only the full build runs.
const Deferred = "deferred"
