package call

import "github.com/kvplay/kvplay/engine/internal/num"

// KeyArg is an argument that names a key.
type KeyArg struct {
	Index int
	Use   KeyUse
}

// Find returns the keys among args, and whether the arguments made sense.
func (keys Keys) Find(args []string) (found []KeyArg, ok bool) {
	for _, spec := range keys {
		first := spec.first(args)
		if first == 0 {
			continue
		}
		step, last := max(spec.Step, 1), first+spec.Last
		switch {
		case spec.Counted:
			count := int64(num.Atoi(args[first]))
			if count < 1 || count > int64(len(args)) {
				return nil, false
			}
			first++
			last = first + (int(count)-1)*step
		case spec.Last < 0:
			last = first + (len(args)-first)/max(spec.Share, 1) + spec.Last
		}
		if last >= len(args) {
			return nil, false
		}
		for i := first; i <= last; i += step {
			found = append(found, KeyArg{i, spec.Use})
		}
	}
	return found, true
}

// first returns where the run starts, or 0 if these arguments have none.
func (spec KeySpec) first(args []string) int {
	if spec.Keyword == "" {
		if spec.At >= len(args) {
			return 0
		}
		return spec.At
	}
	start, step := spec.At, 1
	if start < 0 {
		start, step = len(args)+start, -1
	}
	for i := start; i > 0 && i < len(args)-1; i += step {
		if Is(args[i], spec.Keyword) {
			return i + 1
		}
	}
	return 0
}
