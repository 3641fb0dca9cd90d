//go:build !core

package commands

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/commands/acl"
	"github.com/kvplay/kvplay/engine/internal/commands/arrays"
	"github.com/kvplay/kvplay/engine/internal/commands/bitfield"
	"github.com/kvplay/kvplay/engine/internal/commands/bitmaps"
	"github.com/kvplay/kvplay/engine/internal/commands/clients"
	"github.com/kvplay/kvplay/engine/internal/commands/cluster"
	"github.com/kvplay/kvplay/engine/internal/commands/command"
	"github.com/kvplay/kvplay/engine/internal/commands/config"
	"github.com/kvplay/kvplay/engine/internal/commands/dump"
	"github.com/kvplay/kvplay/engine/internal/commands/fieldttl"
	"github.com/kvplay/kvplay/engine/internal/commands/floats"
	"github.com/kvplay/kvplay/engine/internal/commands/geo"
	"github.com/kvplay/kvplay/engine/internal/commands/hashes"
	"github.com/kvplay/kvplay/engine/internal/commands/hyperloglog"
	"github.com/kvplay/kvplay/engine/internal/commands/info"
	"github.com/kvplay/kvplay/engine/internal/commands/internals"
	"github.com/kvplay/kvplay/engine/internal/commands/keys"
	"github.com/kvplay/kvplay/engine/internal/commands/lcs"
	"github.com/kvplay/kvplay/engine/internal/commands/lists"
	"github.com/kvplay/kvplay/engine/internal/commands/memory"
	"github.com/kvplay/kvplay/engine/internal/commands/monitor"
	"github.com/kvplay/kvplay/engine/internal/commands/profile"
	"github.com/kvplay/kvplay/engine/internal/commands/scripting"
	"github.com/kvplay/kvplay/engine/internal/commands/sets"
	"github.com/kvplay/kvplay/engine/internal/commands/sorting"
	"github.com/kvplay/kvplay/engine/internal/commands/standalone"
	"github.com/kvplay/kvplay/engine/internal/commands/streams"
	"github.com/kvplay/kvplay/engine/internal/commands/strs"
	"github.com/kvplay/kvplay/engine/internal/commands/zsets"
)

// Full says whether this build has every command.
const Full = true

// later are large or seldom used. The browser loads them when a command first needs one.
var later = []*call.Family{
	&acl.Family,
	&arrays.Family,
	&bitfield.Family,
	&clients.Family,
	&cluster.Family,
	&command.Family,
	&config.Family,
	&dump.Family,
	&fieldttl.Family,
	&floats.Family,
	&geo.Family,
	&hyperloglog.Family,
	&info.Family,
	&internals.Family,
	&lcs.Family,
	&memory.Family,
	&monitor.Family,
	&profile.Family,
	&scripting.Family,
	&sorting.Family,
	&standalone.Family,
	&streams.Family,

	&bitmaps.Rare,
	&hashes.Rare,
	&keys.Rare,
	&lists.Rare,
	&sets.Rare,
	&strs.Rare,
	&zsets.Rare,
}
