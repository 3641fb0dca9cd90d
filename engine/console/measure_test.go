package console

import (
	"slices"
	"strings"
	"testing"

	"github.com/kvplay/kvplay/engine/resp"
)

func TestTheDigestSeesEveryPartOfALongReply(t *testing.T) {
	text := strings.Repeat("x", 200)
	lasts := []resp.Reply{resp.Bulk(text), resp.Simple(text), resp.Double(1), resp.Double(-1), resp.Int(1), resp.Array(), resp.Array(resp.Nil)}
	for i := range text {
		lasts = append(lasts, resp.Bulk(text[:i]+"\xf8"+text[i+1:]))
	}
	seen := map[uint32]bool{}
	for _, last := range lasts {
		seen[digest(1, resp.Array(append(slices.Repeat([]resp.Reply{resp.Bulk("key")}, 2*keptLines), last)...))] = true
	}
	if len(seen) != len(lasts) {
		t.Errorf("%d replies have %d digests", len(lasts), len(seen))
	}
}
