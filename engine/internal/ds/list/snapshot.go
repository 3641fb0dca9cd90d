package list

import (
	"github.com/kvplay/kvplay/engine/internal/codec"
	"github.com/kvplay/kvplay/engine/internal/ds"
)

// Clone returns an independent copy.
func (l *List) Clone() ds.Value {
	clone := *l
	clone.items.resize(len(l.items.slots))
	clone.nodes.resize(len(l.nodes.slots))
	return &clone
}

// Save writes the elements node by node.
func (l *List) Save(w *codec.Writer) {
	w.Bool(l.quick)
	w.Int(int64(l.fill))
	w.Count(l.nodes.size)
	first := 0
	for at := range l.nodes.size {
		n := l.nodes.at(at)
		w.Run(&n.saved, func() {
			w.Bool(n.plain)
			w.Count(n.count)
			previous := ""
			for i := range n.count {
				w.Delta(&previous, l.At(first+i))
			}
		})
		first += n.count
	}
}

// Load reads what Save wrote.
func Load(r *codec.Reader) ds.Value {
	l := &List{quick: r.Bool(), fill: fillOf(r.Int())}
	previous := ""
	for nodes := r.Count(); nodes > 0 && r.Err() == nil; nodes-- {
		n := node{plain: r.Bool(), count: r.Count()}
		valid := n.count == 1 || n.count > 1 && !n.plain
		r.Require(valid && (l.quick || l.Len() == 0 && !n.plain), "a list's nodes are not valid")
		for i := 0; i < n.count && r.Holds(l.Bytes()); i++ {
			n.bytes += l.add(l.Len(), r.Delta(&previous))
		}
		l.nodes.insert(l.nodes.size, n)
	}
	return l
}
