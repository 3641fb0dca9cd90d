package export

// A snapshot is previewed as the commands that would make its keys, and as every other string that it holds.

import (
	"slices"

	"github.com/kvplay/kvplay/engine"
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/num"
	"github.com/kvplay/kvplay/engine/internal/valuetype"
	"github.com/kvplay/kvplay/engine/transcript"
)

// describe visits a line for every string in a snapshot, and counts its keys.
func describe(snapshot []byte, inspect Inspect, visit func(section, line string)) (keys int, err error) {
	group, connections, err := inspect(snapshot)
	if err != nil {
		return 0, err
	}
	for port, e := range group.All {
		if port != 0 {
			visit("keys", "# 127.0.0.1:"+num.Format(int64(port)))
		}
		keys += describeServer(e, visit)
	}
	for name, text := range group.Files {
		visit("files", "# "+name+"\n"+text)
	}
	listed := map[string]bool{}
	group.Texts(func(texts []string) {
		if line := asLine(texts); !listed[line] {
			listed[line] = true
			visit("servers", line)
		}
	})
	for _, name := range connections {
		visit("clients", name)
	}
	return keys, nil
}

func describeServer(e *engine.Engine, visit func(section, line string)) (keys int) {
	server, visitKey := e.Server(), func(line string) { visit("keys", line) }
	w := &keyWriter{}
	w.Rewriter = valuetype.Rewriter{Now: server.Now, Write: func(args ...string) {
		visitKey(transcript.Join(args))
		for i := 0; w.shown != nil && i < len(args); i++ {
			w.shown[args[i]] = true
		}
	}}
	for i := range server.DBs {
		db := &server.DBs[i]
		if keys += db.Len(); i > 0 && db.Len() > 0 {
			visitKey("SELECT " + num.Format(i))
		}
		for position := range db.Len() { // unlike Each, this has the keys that have expired and are not yet removed
			w.describe(db, db.At(position))
		}
	}
	listed, setting := map[[2]string]bool{}, ""
	e.Texts(func(section string, texts []string) {
		switch line := asLine(texts); {
		case section == "time": // its one string is the state of the random generator
		case section == "config" && setting == "": // a name, and then its value
			setting = line
		case section == "config":
			visit(section, setting+" "+transcript.Join(texts))
			setting = ""
		case !listed[[2]string{section, line}]:
			listed[[2]string{section, line}] = true
			visit(section, line)
		}
	})
	return keys
}

// asLine leaves a lone string, such as a script, as it is.
func asLine(texts []string) string {
	if len(texts) == 1 {
		return texts[0]
	}
	return transcript.Join(texts)
}

type keyWriter struct {
	valuetype.Rewriter
	shown map[string]bool // what has been written of a collection
}

// describe writes the commands that would make a key, and then what its value saves
// beyond them, such as a hash's expired fields or the producers of a stream.
func (w *keyWriter) describe(db *keyspace.DB, item keyspace.Item) {
	isCollection := item.Type() != ds.String
	if w.shown = nil; isCollection {
		w.shown = map[string]bool{}
	}
	valuetype.Of(item.Type()).Rewrite(&w.Rewriter, item)
	if at, ok := db.ExpiresAt(item.Key()); ok {
		w.Write("PEXPIRE", item.Key(), num.Format(at-w.Now))
	}
	if isCollection {
		item.Value().Save(&codec.Writer{Tap: func(texts []string) {
			if slices.ContainsFunc(texts, func(text string) bool { return text != "" && !w.shown[text] }) {
				w.Write(append([]string{"#", item.Key()}, texts...)...)
			}
		}})
	}
}
