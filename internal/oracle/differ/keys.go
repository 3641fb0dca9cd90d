package differ

import "strings"

// keysOf names the keys that hold each group's type.
var keysOf = map[string]string{
	"string": "str num str2", "bitmap": "str str2 num", "list": "list list2", "set": "set ints set2", "hash": "hash hash2",
	"sorted-set": "zset zset2 lex zset set", "stream": "stream stream stream2", "geo": "geo geo geo2", "hyperloglog": "hll hll2", "array": "arr arr2",
}

// fillings is the commands that give each key its first value.
var fillings = map[string]string{
	"str": "SET str hello", "str2": "SET str2 mynewtext EX 77775", "num": "SET num 10",
	"list": "RPUSH list a b c a 1 b", "list2": "RPUSH list2 3 1 2 10",
	"set": "SADD set c a b 1", "set2": "SADD set2 b d 2 c", "ints": "SADD ints 3 1 2 10",
	"hash": "HSET hash b 1 a hello c 1.5", "hash2": "HSET hash2 a 1 b 2 d 3;HEXPIRE hash2 77775 FIELDS 1 a",
	"zset": "ZADD zset 1 a 2 b 2 c 3.5 d", "zset2": "ZADD zset2 -1 b 0.1 d 10 e inf 1", "lex": "ZADD lex 0 a 0 b 0 c 0 d 0 ab",
	"flat": "ZADD flat 0 a 0 b 0 c 0 d 0 ab",
	"stream": "XADD stream 1-1 a 1;XADD stream 2-0 b 2;XADD stream 2-1 a 3 b 4;XADD stream 3-0 c 5;XADD stream 5-5 a 6;" +
		"XGROUP CREATE stream g 0;XREADGROUP GROUP g c1 COUNT 3 STREAMS stream >",
	"stream2": "XADD stream2 1-1 a 1;XADD stream2 2-0 a 2;XGROUP CREATE stream2 g $;XDEL stream2 1-1",
	"geo":     "GEOADD geo 13.361389 38.115556 a 15.087269 37.502669 b 12.758489 38.788135 c 17.24151 38.788135 d",
	"geo2":    "GEOADD geo2 -122.27 37.8 a 179.9 0 b 0.001 0.001 c",
	"hll":     "PFADD hll a b c", "hll2": "PFADD hll2 c d e 1 2",
	"arr": "ARSET arr 0 a b 1 2", "arr2": "ARMSET arr2 1 10 5 ab 100 1.5;ARINSERT arr2 c",
	"w_*": "MSET w_a 3 w_b 1 w_c 2 w_1 9 w_2 8 w_3 7", "h_*->f": "HSET h_a f 2;HSET h_b f 1;HSET h_1 f 5",
}

// growths make a key cross its encoding's threshold. # is repeated with a counter.
var growths = map[string]struct {
	command, each string
	threshold     int
}{
	"list": {"RPUSH list", "element-that-fills-a-node-#", 270}, "set": {"SADD set", "m#", 128}, "ints": {"SADD ints", "1#", 512},
	"hash": {"HSET hash", "f# #", 512}, "zset": {"ZADD zset", "# m#", 128}, "flat": {"ZADD flat", "0 c#", 128}, "hll": {"PFADD hll", "m#", 1700},
}

const everyKey = "str str2 num list list2 set set2 ints hash hash2 zset zset2 lex stream stream2 geo hll arr"

// key mostly draws a key of the group's type, and sometimes a missing one or one of the wrong type.
func (g *generator) key(group string) string {
	pool, typed := keysOf[group]
	switch {
	case g.chance(12):
		return g.word("new new2")
	case g.chance(7):
		pool = everyKey
	case !typed:
		pool = g.favourites
	}
	return g.word(pool)
}

// fill returns the moves that give a key its first value.
func (g *generator) fill(key string) []move {
	var moves []move
	for line := range strings.SplitSeq(fillings[key], ";") {
		moves = append(moves, on(admin, line))
	}
	if growth, ok := growths[key]; ok && g.large && g.chance(50) {
		line := []string{growth.command}
		for i := range growth.threshold - 6 + g.IntN(8) {
			line = append(line, strings.ReplaceAll(growth.each, "#", itoa(i)))
		}
		moves = append(moves, on(admin, strings.Join(line, " ")))
	}
	if g.chance(15) {
		moves = append(moves, on(admin, "EXPIRE "+key+" 5555"))
	}
	return moves
}
