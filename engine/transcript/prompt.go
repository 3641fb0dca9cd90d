package transcript

// What stands before a command: redis-cli's prompt, a connection's name, or a shell's prompt.

import (
	"slices"
	"strings"

	"github.com/kvplay/kvplay/engine/internal/chars"
)

// mainNames are the titles of the default connection, in each language of the page.
var mainNames = []string{"main", "asosiy", "основное", "主连接"}

type prompt struct {
	conn   string
	server string // as serverAt gives it, or "" if the prompt has no address
	db     string // "0" if the prompt could have shown another, and "" if it says nothing
	shell  bool
}

// cutPrompt separates a line's prompt from its command. With no prompt, the command is the line.
func cutPrompt(line string) (p prompt, command string, ok bool) {
	if command, ok = cutShellPrompt(line); ok {
		return prompt{shell: true}, command, true
	}
	written, command, ok := strings.Cut(line, ">")
	if !ok {
		return prompt{}, line, false
	}
	name := strings.TrimSuffix(strings.TrimSuffix(written, "(subscribed mode)"), "(TX)")
	inMode := name != written
	if i := strings.LastIndexByte(name, '['); i > 0 && strings.HasSuffix(name, "]") && isDigits(name[i+1:len(name)-1]) {
		name, p.db = name[:i], name[i+1:len(name)-1]
	} else if name != "" {
		p.db = "0"
	}
	address := strings.TrimPrefix(name, "redis ")
	colon := strings.LastIndexByte(address, ':')
	switch {
	case name == "" || name == "redis" || name == "not connected":
	case !isName(address):
		return prompt{}, line, false
	case colon > 0 && isDigits(address[colon+1:]):
		p.server = serverAt(address[:colon], address[colon+1:])
	case address[0] == '/' && address != name:
	case address != name || command != "" && command[0] != ' ':
		return prompt{}, line, false
	default:
		p.conn = name
	}
	if inMode {
		p.db = ""
	}
	command = chars.TrimStart(strings.TrimPrefix(command, "\u00a0"))
	if rest, ok := strings.CutPrefix(command, "$ "); ok { // as the console prints a shell line
		return prompt{shell: true}, rest, true
	}
	return p, command, true
}

// serverAt names a server by its port, and by its host if that is surely not this machine.
func serverAt(host, port string) string {
	if !chars.Only(host, chars.Digits+".") || strings.HasPrefix(host, "127.") || host == "0.0.0.0" {
		host = ""
	}
	return host + ":" + port
}

// cutShellPrompt knows "$ ", "ann@box:~$ ", "[root@box ~]# ", "box:~ ann$ ", "ann@box ~ % ", "➜  ~ " and `C:\redis>`.
func cutShellPrompt(line string) (command string, ok bool) {
	const longest = 100
	start := line[:min(len(line), longest)]
	first, _, _ := strings.Cut(start, " ")
	end := -1
	switch {
	case first == "$" || first == "%" || first == "❯":
		end = len(first)
	case first == "➜":
		end = strings.Index(start, " "+program)
	case first == "PS" || strings.HasPrefix(first[min(1, len(first)):], `:\`):
		if i := strings.IndexByte(start, '>'); i > 0 {
			end = i + 1
		}
	case isWord(first) && !strings.HasPrefix(first, "bash-"), strings.ContainsAny(first, `"'>)`) && first[0] != '(':
	case strings.ContainsAny(first, "@~") || first == "/" || first == "(base)" || strings.HasPrefix(first, "bash-"):
		if i := strings.IndexAny(start, "$#%"); i > 0 && strings.Count(start[:i], " ") <= 2 && !strings.Contains(start[:i], ">") {
			if end = i + 1; end < len(line) && line[end] != ' ' && !callsCLI(line[end:]) {
				end = -1
			}
		}
	}
	if end < 0 {
		return line, false
	}
	return chars.TrimStart(line[end:]), true
}

const program = "redis-cli"

// wrappers start a shell line that has redis-cli further on.
var wrappers = []string{"sudo", "time", "nohup", "docker", "docker-compose", "podman", "kubectl", "echo", "printf", "cat", "cd", "sleep", "for", "while", "watch", "seq"}

// callsCLI reports whether a line with no prompt is a shell's, and runs redis-cli or redis-server.
func callsCLI(line string) bool {
	if !strings.Contains(line, "-") { // as every program's name does
		return false
	}
	first, rest, _ := strings.Cut(chars.TrimEnd(line), " ")
	if first == "echo" || first == "watch" { // Redis has them too
		return strings.Contains(rest, " "+program)
	}
	return isRedis(first) || (slices.Contains(wrappers, first) || strings.Contains(first, "=")) && slices.ContainsFunc(strings.Split(rest, " "), isRedis)
}

// isRedis reports whether a word runs one of Redis's programs, also as the start of $(…).
func isRedis(word string) bool {
	if i := strings.IndexByte(word, '='); i > 0 && strings.ContainsAny(word[i:], "(`") {
		word = strings.TrimLeft(word[i+1:], "\"$(`")
	}
	return isCLI(word) || (strings.HasSuffix("/"+word, "/redis-server") || strings.HasSuffix("/"+word, "/redis-sentinel")) && !strings.Contains(word, "//")
}

func isCLI(word string) bool {
	name := strings.TrimSuffix(word[strings.LastIndexAny(word, `/\`)+1:], ".exe")
	return (name == program || name == "valkey-cli") && !strings.Contains(word, "//")
}

func isDigits(s string) bool { return chars.Only(s, chars.Digits) }

func isName(s string) bool {
	for i := range len(s) {
		if b := s[i]; !chars.IsLetter(b) && !chars.IsDigit(b) && b < 0x80 && strings.IndexByte("_-.:/[]()@", b) < 0 {
			return false
		}
	}
	return s != "" && s[0] != '-' && !strings.HasSuffix(s, "-")
}
