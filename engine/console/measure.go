package console

// Two walks over a whole reply come before any of it is shown, so each element must cost little.

import (
	"github.com/kvplay/kvplay/engine/internal/word"
	"github.com/kvplay/kvplay/engine/resp"
)

// ValueSize is what Size counts for each value, beside its text.
const ValueSize = 8

// TextSize estimates the bytes that a string takes when printed.
func TextSize(text string) int {
	const worthCounting = 1 << 10
	if len(text) <= worthCounting {
		return len(text)
	}
	return escapedSize(text)
}

func escapedSize(text string) int {
	size := len(text)
	if size > MaxReply || word.IsPlain(text) {
		return size
	}
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			size += len(`\x00`) - 1
		}
	}
	return size
}

// Size estimates the bytes that replies take when printed. It stops counting past MaxReply.
func Size(replies ...resp.Reply) (size int) {
	for i := 0; i < len(replies) && size <= MaxReply; i++ {
		_, text := replies[i].Content()
		size += ValueSize + TextSize(text)
		if elems := replies[i].Elems(); len(elems) > 0 {
			size += Size(elems...)
		}
	}
	return size
}

// digest is FNV-1a over the shape and content of replies, from a sum of 1, but takes most of
// a long text a word at a time. It is never 0. Saved sessions hold it.
func digest(sum uint32, replies ...resp.Reply) uint32 {
	const prime, odd, short = 16777619, 0x9e3779b97f4a7c55, 64
	for i := range replies {
		resp.Prefetch(replies, i)
		n, text := replies[i].Content()
		elems := replies[i].Elems()
		sum = (sum ^ uint32(replies[i].Kind())) * prime
		sum = (sum ^ uint32(n)) * prime
		sum = (sum ^ uint32(n>>32)) * prime
		sum = (sum ^ uint32(len(elems))) * prime
		for text = text[:min(len(text), MaxReply)]; len(text) > short; text = text[8:] {
			mixed := (word.First(text) ^ uint64(sum)) * odd
			sum = uint32((mixed ^ mixed>>32) * odd >> 32)
		}
		for j := range len(text) {
			sum = (sum ^ uint32(text[j])) * prime
		}
		if len(elems) > 0 {
			sum = digest(sum, elems...)
		}
		sum = max(sum, 1)
	}
	return sum
}
