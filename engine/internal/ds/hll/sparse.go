package hll

// The sparse encoding has three codes, each for a run of equal registers:
//
//	00llllll            up to 64 zeros
//	01llllll llllllll   up to 16,384 zeros
//	1vvvvvll            up to 4 registers of a value from 1 to 32
//
// Lengths and values are stored less one. The same registers have many
// spellings, so edits split and join runs just where Redis's do.

import "slices"

const (
	wideBit     = 0x40
	valueBit    = 0x80
	maxNarrow   = 64
	maxValue    = 32
	maxValueRun = 4
	joinReach   = 5 // runs looked at after an edit, from the one before it
)

// Run is one code of a sparse sketch.
type Run struct {
	Value uint8
	Len   int
	Wide  bool // as read: it took two bytes
}

// Runs lists the codes of a sparse sketch, whether or not they add up.
func (s Sketch) Runs() (runs []Run) {
	for at := headerSize; at < len(s); {
		var run Run
		run, at = s.runAt(at)
		runs = append(runs, run)
	}
	return runs
}

// runAt reads one code and returns where the next begins. A code that is cut short ends in a zero byte.
func (s Sketch) runAt(at int) (run Run, next int) {
	switch code := s[at]; {
	case code&valueBit != 0:
		return Run{Value: code&^valueBit>>2 + 1, Len: int(code&3) + 1}, at + 1
	case code&wideBit == 0:
		return Run{Len: int(code) + 1}, at + 1
	case at+1 == len(s):
		return Run{Len: int(code&^wideBit)<<8 + 1, Wide: true}, at + 1
	default:
		return Run{Len: int(code&^wideBit)<<8 + int(s[at+1]) + 1, Wide: true}, at + 2
	}
}

func (r Run) appendTo(codes []byte) []byte {
	switch n := r.Len - 1; {
	case r.Len == 0:
		return codes
	case r.Value > 0:
		return append(codes, valueBit|(r.Value-1)<<2|byte(n))
	case r.Len <= maxNarrow:
		return append(codes, byte(n))
	default:
		return append(codes, wideBit|byte(n>>8), byte(n))
	}
}

func (s Sketch) mergeSparse(registers *Registers) error {
	index := 0
	for at := headerSize; at < len(s); {
		var run Run
		if run, at = s.runAt(at); index+run.Len > registerCount {
			return ErrCorrupt
		}
		for i := index; run.Value > 0 && i < index+run.Len; i++ {
			registers[i] = max(registers[i], run.Value)
		}
		index += run.Len
	}
	if index != registerCount {
		return ErrCorrupt
	}
	return nil
}

// raiseSparse splits the run that holds a register, unless the result doesn't fit the encoding.
func (s *Sketch) raiseSparse(index int, value uint8, sparseMax int64) (rose, fits bool, err error) {
	if value > maxValue {
		return false, false, nil
	}
	previous, at, index := s.locate(index)
	if at == len(*s) {
		return false, false, ErrCorrupt
	}
	run, next := s.runAt(at)
	if run.Value >= value {
		return false, true, nil
	}
	codes := Run{Value: run.Value, Len: index}.appendTo(make([]byte, 0, 5))
	codes = Run{Value: value, Len: 1}.appendTo(codes)
	codes = Run{Value: run.Value, Len: run.Len - index - 1}.appendTo(codes)
	if growth := len(codes) - (next - at); growth > 0 && int64(len(*s)+growth) > sparseMax {
		return false, false, nil
	}
	*s = slices.Replace(*s, at, next, codes...)
	s.join(previous)
	s.markStale()
	return true, true, nil
}

// lengths gives each code's run without a branch. A wide one adds its second byte.
var lengths = func() (lengths [256]uint16) {
	for code := range lengths {
		run, _ := Sketch{byte(code)}.runAt(0)
		lengths[code] = uint16(run.Len)
	}
	return lengths
}()

// locate returns where a register's run and the one before it start, and the register's place in its run.
func (s Sketch) locate(index int) (previous, at, place int) {
	for previous, at = headerSize, headerSize; at < len(s); {
		length, next := int(lengths[s[at]]), at+1
		if s[at]&(valueBit|wideBit) == wideBit && next < len(s) {
			length, next = length+int(s[next]), next+1
		}
		if index < length {
			break
		}
		previous, at, index = at, next, index-length
	}
	return previous, at, index
}

// join makes one run of neighbours that have the same value.
func (s *Sketch) join(at int) {
	for range joinReach {
		run, next := s.runAt(at)
		if next == len(*s) {
			return
		}
		following, end := s.runAt(next)
		if run.Len += following.Len; run.Value == 0 || run.Value != following.Value || run.Len > maxValueRun {
			at = next
			continue
		}
		*s = append(run.appendTo((*s)[:at]), (*s)[end:]...)
	}
}
