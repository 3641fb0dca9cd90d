package acl

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/resp"
)

// The sandbox's memory limit does not count users, so they have limits of their own.
const (
	maxUsers     = 1024
	maxUserBytes = 128 << 10
)

type user struct {
	name         string
	on, noPass   bool
	skipSanitize bool
	hashes       []string   // of its passwords
	selectors    []selector // the first holds the rules outside parentheses
}

func newSelector(s *call.Server) selector { return selector{allChannels: s.Config.ACLAllChannels} }

func newUser(s *call.Server, name string) *user {
	return &user{name: name, selectors: []selector{newSelector(s)}}
}

func hash(password string) string {
	sum := sha256.Sum256([]byte(password))
	return hex.EncodeToString(sum[:])
}

// with returns a copy of the user that has taken the rules.
func (u user) with(s *call.Server, rules []string) (*user, error) {
	u.hashes, u.selectors = slices.Clone(u.hashes), slices.Clone(u.selectors)
	u.selectors[0] = u.selectors[0].clone()
	for _, rule := range rules {
		if err := u.apply(s, rule); err != nil {
			return nil, resp.Fault("ERR Error in ACL SETUSER modifier '" + chars.CString(rule) + "': " + err.Error())
		}
	}
	return &u, nil
}

func (u *user) apply(s *call.Server, rule string) error {
	switch word := call.Upper(rule); {
	case rule == "":
	case word == "ON" || word == "OFF":
		u.on = word == "ON"
	case word == "NOPASS" || word == "RESETPASS":
		u.noPass, u.hashes = word == "NOPASS", nil
	case word == "SANITIZE-PAYLOAD" || word == "SKIP-SANITIZE-PAYLOAD":
		u.skipSanitize = word != "SANITIZE-PAYLOAD"
	case word == "CLEARSELECTORS":
		u.selectors = u.selectors[:1]
	case word == "RESET":
		*u = *newUser(s, u.name)
	case rule[0] == '>' || rule[0] == '<':
		return u.changePassword(hash(rule[1:]), rule[0] == '>')
	case rule[0] == '#' || rule[0] == '!':
		return u.changePassword(rule[1:], rule[0] == '#')
	case rule[0] == '(' && strings.HasSuffix(rule, ")"):
		return u.addSelector(s, rule[1:len(rule)-1])
	default:
		return u.selectors[0].apply(&s.Table, rule)
	}
	return nil
}

func (u *user) changePassword(digest string, add bool) error {
	switch i := slices.Index(u.hashes, digest); {
	case len(digest) != 2*sha256.Size || !chars.Only(digest, chars.LowerHex):
		return resp.Fault("The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters")
	case !add && i < 0:
		return resp.Fault("The password you are trying to remove from the user does not exist")
	case !add:
		u.hashes = slices.Delete(u.hashes, i, i+1)
	case i < 0:
		u.noPass, u.hashes = false, append(u.hashes, digest)
	}
	return nil
}

func (u *user) addSelector(s *call.Server, rules string) error {
	added := newSelector(s)
	for _, rule := range strings.FieldsFunc(rules, func(r rune) bool { return strings.ContainsRune(chars.Spaces, r) }) {
		if err := added.apply(&s.Table, rule); err != nil {
			return err
		}
	}
	u.selectors = append(u.selectors, added)
	return nil
}

// joinSelectors makes one rule of the arguments from an opening parenthesis to a closing one.
func joinSelectors(args []string) (rules []string, err error) {
	for len(args) > 0 {
		last := 0
		if strings.HasPrefix(args[0], "(") {
			if last = slices.IndexFunc(args, func(arg string) bool { return strings.HasSuffix(arg, ")") }); last < 0 {
				return nil, resp.Fault("ERR Unmatched parenthesis in acl selector starting at '" + chars.CString(args[0]) + "'.")
			}
		}
		rules, args = append(rules, strings.Join(args[:last+1], " ")), args[last+1:]
	}
	return rules, nil
}

func (u *user) flags() []string {
	flags := []string{"off"}
	if u.on {
		flags[0] = "on"
	}
	if u.noPass {
		flags = append(flags, "nopass")
	}
	if u.skipSanitize {
		return append(flags, "skip-sanitize-payload")
	}
	return append(flags, "sanitize-payload")
}

// rules returns what would make a new user the same as this one.
func (u *user) rules(exact bool) []string {
	rules := u.flags()
	for _, digest := range u.hashes {
		rules = append(rules, "#"+digest)
	}
	rules = append(rules, u.selectors[0].rules(exact)...)
	for _, s := range u.selectors[1:] {
		rules = append(rules, "("+strings.Join(s.rules(exact), " ")+")")
	}
	return rules
}
