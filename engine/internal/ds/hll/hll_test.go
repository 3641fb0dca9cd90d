package hll

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestBothEncodingsHoldTheRegistersThatWereSet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var want Registers
	sketches := map[int64]*Sketch{0: new(New()), 1 << 20: new(New())} // by how long each may stay sparse
	for range 3000 {
		index, value := random.IntN(500)*random.IntN(33), uint8(1+random.IntN(3))
		for sparseMax, s := range sketches {
			if rose, err := s.raise(index, value, sparseMax); err != nil || rose != (value > want[index]) {
				t.Fatalf("raising register %d from %d to %d gave %v, %v", index, want[index], value, rose, err)
			}
		}
		want[index] = max(want[index], value)
	}
	for sparseMax, s := range sketches {
		var got Registers
		if err := s.MergeInto(&got); err != nil || got != want || s.IsDense() != (sparseMax == 0) {
			t.Errorf("with room for %d sparse bytes, the registers or the encoding are wrong (%v)", sparseMax, err)
		}
	}
}

func TestRunsThatDoNotAddUpAreRefused(t *testing.T) {
	whole := New()
	for i := range 30 {
		if _, err := whole.Add(strconv.Itoa(i), 3000); err != nil {
			t.Fatal(err)
		}
	}
	damaged := []Sketch{append(slices.Clone(whole), 0x7f, 0xff), append(slices.Clone(whole), 0x80)}
	for size := headerSize; size < len(whole); size++ {
		damaged = append(damaged, slices.Clone(whole[:size]))
	}
	for _, s := range damaged {
		_, _ = s.Add("new", 3000) // it may or may not reach the damage
		if _, err := s.Count(); err == nil {
			t.Errorf("%q was counted", s)
		}
	}
}
