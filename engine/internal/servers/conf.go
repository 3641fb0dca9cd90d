//go:build !core || servers

package servers

// A server's configuration is the lines of its redis.conf, and then one line for each flag.

import (
	"errors"
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/chars"
	"github.com/kvplay/kvplay/engine/internal/commands/config"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/resp"
	"github.com/kvplay/kvplay/engine/transcript"
)

const (
	// defaultSavePoints are those of a server that redis-server has started.
	defaultSavePoints = "3600 1 300 100 60 10000"
	sentinelPort      = "26379"
	maxIncludes       = 16
)

// severalWords are the settings whose value may be more than one word of a line.
var severalWords = strings.Fields(`bind client-output-buffer-limit cluster-slot-stats-enabled latency-tracking-info-percentiles
	oom-score-adj-values replicaof save shutdown-on-sigint shutdown-on-sigterm slaveof`)

var errDirective = errors.New("Bad directive or wrong number of arguments")

type configuration struct {
	port       uint16
	file       string
	sentinel   bool
	directives [][]string

	disk       *Disk
	server     *call.Server
	savePoints []string // of the lines so far
	includes   int
}

// configure applies a command line to a new engine. With none, that is the default server as it first is.
func (f *fleet) configure(e *engine.Engine, command []string) (*configuration, error) {
	c := &configuration{port: DefaultPort, disk: &f.disk, server: e.Server()}
	if len(command) == 0 {
		return c, nil
	}
	text, flags := "", command[1:]
	if len(flags) > 0 && !strings.HasPrefix(flags[0], "--") {
		file := f.disk.Find(clean(flags[0]))
		if file == nil {
			return nil, errors.New("Fatal error, can't open config file '" + flags[0] + "': " + errNoFile.Error())
		}
		c.file, text, flags = file.name, file.Text(), flags[1:]
	}
	err := config.Force(c.server, "save", defaultSavePoints)
	if c.sentinel = isSentinel(command); c.sentinel {
		err = errors.Join(config.Force(c.server, "save", ""), config.Force(c.server, "port", sentinelPort))
	}
	if err == nil {
		err = c.read(text + flagLines(flags))
	}
	if err == nil {
		err = c.finish()
	}
	if err != nil || !c.sentinel || c.file != "" {
		return c, err
	}
	own := num.Format(int(c.port)) + "/sentinel.conf" // it has to keep its state somewhere
	if _, err := f.disk.Open(own); err != nil {
		return nil, err
	}
	return f.configure(e, slices.Concat(command[:1], []string{own}, flags))
}

// Command returns the command line that last started the server, or none for the default one as it first is.
func (n *Node) Command() []string { return n.command }

// ConfigName returns the name of its redis.conf, or "".
func (n *Node) ConfigName() string { return n.conf }

// Flags returns the settings on its command line, each as the words of a line of redis.conf.
func (n *Node) Flags() (lines [][]string) {
	for _, word := range n.command {
		if name, isName := strings.CutPrefix(word, "--"); isName {
			lines = append(lines, []string{name})
		} else if last := len(lines) - 1; last >= 0 {
			lines[last] = append(lines[last], word)
		}
	}
	return lines
}

// Directive returns the value that its flags, or else its redis.conf, would give a setting at the next start.
func (n *Node) Directive(name string) (value string) {
	var lines [][]string
	if file := n.Disk.Find(n.conf); file != nil {
		for line := range strings.Lines(file.Text()) {
			words, _ := transcript.Split(line)
			lines = append(lines, words)
		}
	}
	for _, words := range append(lines, n.Flags()...) {
		if len(words) > 0 && config.Name(chars.Lower(words[0])) == name {
			value = strings.Join(words[1:], " ")
		}
	}
	return value
}

func isSentinel(command []string) bool { return slices.Contains(command, "--sentinel") }

// flagLines writes flags as Redis does before it reads them, which is how its errors show them.
func flagLines(flags []string) string {
	var lines strings.Builder
	for _, flag := range flags {
		if name, isName := strings.CutPrefix(flag, "--"); isName {
			lines.WriteString("\n" + name)
		} else {
			lines.WriteString(" " + quote(flag))
		}
	}
	return lines.String()
}

func quote(word string) string { return transcript.Style{}.Format(resp.Bulk(word)) }

func (c *configuration) read(text string) error {
	number := 0
	for line := range strings.SplitSeq(text, "\n") {
		number++
		if line = chars.Trim(line); line == "" || line[0] == '#' {
			continue
		}
		words, err := transcript.Split(line)
		if err != nil {
			err = errors.New("Unbalanced quotes in configuration line")
		} else if len(words) > 0 {
			err = c.apply(chars.Lower(words[0]), words[1:])
		}
		if err != nil {
			return errors.New("*** FATAL CONFIG FILE ERROR (Redis " + call.Version + ") ***\nReading the configuration file, at line " +
				num.Format(number) + "\n>>> '" + line + "'\n" + err.Error())
		}
	}
	return nil
}

func (c *configuration) apply(name string, args []string) error {
	value := strings.Join(args, " ")
	switch {
	case name == "sentinel" && len(args) == 0:
		return nil
	case name == "sentinel" && !c.sentinel:
		return errors.New("sentinel directive while not in sentinel mode")
	case name == "sentinel":
		c.directives = append(c.directives, append([]string{name}, args...))
		return nil
	case name == "include" && len(args) == 1:
		return c.include(clean(value))
	case name == "user" && len(args) > 0:
		return c.addUser(args)
	case name == "loadmodule" || name == "rename-command" || name == "aclfile" && value != "":
		return errUnavailable("this setting")
	case !config.Exists(name):
		return errDirective
	case len(args) != 1 && !slices.Contains(severalWords, name):
		return errors.New("wrong number of arguments")
	case name == "save" && value != "":
		c.savePoints = append(c.savePoints, value)
		value = strings.Join(c.savePoints, " ")
	case name == "save":
		c.savePoints = nil
	}
	return config.Force(c.server, name, value)
}

func errUnavailable(what string) error { return errors.New(what + " is not available in kvplay") }

func (c *configuration) include(name string) error {
	file := c.disk.Find(name)
	if c.includes++; file == nil {
		return errNoFile
	} else if c.includes > maxIncludes {
		return errors.New("kvplay includes at most 16 files")
	}
	return c.read(file.Text())
}

func (c *configuration) addUser(rules []string) error {
	if reply := call.Query(c.server, append([]string{"ACL", "SETUSER"}, rules...)...); reply.IsError() {
		return errors.New(strings.TrimPrefix(reply.Text(), "ERR "))
	}
	return nil
}

func (c *configuration) finish() error {
	port, _ := num.Int(config.Get(c.server, "port"))
	switch c.port = uint16(port); {
	case port == 0:
		return errors.New("Configured to not listen anywhere, exiting.")
	case c.sentinel && port == DefaultPort:
		return errUnavailable("a Sentinel on the default server's port")
	case config.Get(c.server, "databases") != "16" && config.Get(c.server, "cluster-enabled") == "no":
		return errUnavailable("a number of databases other than 16")
	}
	return config.Force(c.server, "dir", "/"+num.Format(port))
}
