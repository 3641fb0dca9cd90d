package call

import "slices"

// FindKeys returns the keys among args, each with the use that these arguments
// make of it, and whether the arguments made sense. Shard channels are no keys.
// A few commands have options that their key specs can't describe.
func (c *Command) FindKeys(args []string) (found []KeyArg, ok bool) {
	switch c.Name {
	case "set":
		return []KeyArg{{1, setUse(args[3:])}}, true
	case "delex":
		if hasOption(args[2:], "IFEQ", "IFNE", "IFDEQ", "IFDNE") {
			return []KeyArg{{1, RW | Delete}}, true
		}
		return []KeyArg{{1, RM | Delete}}, true
	case "bitfield":
		return []KeyArg{{1, bitfieldUse(args[2:])}}, true
	case "sort":
		return sortKeys(args), true
	case "migrate":
		return migrateKeys(args)
	}
	found, ok = c.Keys.Find(args)
	return slices.DeleteFunc(found, func(key KeyArg) bool { return key.Use&NotKey != 0 }), ok
}

func hasOption(args []string, options ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(options, Upper(arg)) })
}

func setUse(options []string) KeyUse {
	switch {
	case hasOption(options, "GET"):
		return RW | Access | Update
	case hasOption(options, "IFEQ", "IFNE", "IFDEQ", "IFDNE"):
		return RW | Update
	}
	return OW | Update
}

func bitfieldUse(operations []string) KeyUse {
	for len(operations) > 0 {
		switch operation := Upper(operations[0]); {
		case operation == "GET" && len(operations) >= 3:
			operations = operations[3:]
		case operation == "OVERFLOW" && len(operations) >= 2:
			operations = operations[2:]
		default:
			return RW | Access | Update
		}
	}
	return RO | Access
}

func sortKeys(args []string) []KeyArg {
	keys := []KeyArg{{1, RO | Access}}
	for i := 2; i < len(args)-1; i++ {
		switch Upper(args[i]) {
		case "LIMIT":
			i += 2
		case "GET", "BY":
			i++
		case "STORE":
			i++
			keys = append(keys[:1], KeyArg{i, OW | Update})
		}
	}
	return keys
}

func migrateKeys(args []string) (keys []KeyArg, ok bool) {
	const use = RW | Access | Delete
	for i := 6; i < len(args); i++ {
		switch Upper(args[i]) {
		case "AUTH":
			i++
		case "AUTH2":
			i += 2
		case "KEYS":
			if args[3] != "" {
				return nil, false
			}
			for i++; i < len(args); i++ {
				keys = append(keys, KeyArg{i, use})
			}
			return keys, true
		}
	}
	return []KeyArg{{3, use}}, true
}
