//go:build !core

package commands

import (
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/commands/bitfield"
	"github.com/kvplay/kvplay/engine/internal/commands/floats"
	"github.com/kvplay/kvplay/engine/internal/commands/lcs"
)

// Full says whether this build has every command.
const Full = true

// later are large or seldom used. The browser loads them when a command first needs one.
var later = []*call.Family{
	&bitfield.Family,
	&floats.Family,
	&lcs.Family,
}
