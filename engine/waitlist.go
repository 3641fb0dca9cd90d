package engine

import (
	"slices"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
)

// waitList holds the blocked clients. It observes the keyspace while there are
// any, and notes the keys whose waiters may now have something to take.
type waitList struct {
	space   *keyspace.Space
	clients []*call.Client // in the order they blocked
	queues  map[waitKey]*waitQueue
	ready   []waitKey
}

type waitKey struct {
	db   int
	name string
}

type waitQueue struct {
	clients []*call.Client
	ready   bool
	value   ds.Value // the collection that the clients last saw under the key, if any
}

// add parks a client. One that was woken in vain keeps its place and its deadline.
func (l *waitList) add(client *call.Client, wait *call.Wait, args []string) {
	if client.Blocked != nil {
		client.Blocked.RetryAt = wait.RetryAt
		return
	}
	if wait.Retry != nil {
		args = wait.Retry
	}
	wait.Retry, wait.Keys = call.Clone(args), call.Clone(wait.Keys)
	client.Blocked = wait
	l.clients = append(l.clients, client)
	l.space.Observe(l, true)
	if l.queues == nil {
		l.queues = map[waitKey]*waitQueue{}
	}
	for _, name := range wait.Keys {
		key := waitKey{client.DB, name}
		queue := l.queues[key]
		if queue == nil {
			queue = &waitQueue{value: l.valueOf(key)}
			l.queues[key] = queue
		}
		if n := len(queue.clients); n == 0 || queue.clients[n-1] != client {
			queue.clients = append(queue.clients, client)
		}
	}
}

func (l *waitList) remove(client *call.Client) {
	if client.Blocked == nil {
		return
	}
	for _, name := range client.Blocked.Keys {
		key := waitKey{client.DB, name}
		if queue := l.queues[key]; queue != nil {
			if queue.clients = call.Without(queue.clients, client); len(queue.clients) == 0 {
				delete(l.queues, key)
			}
		}
	}
	client.Blocked = nil
	l.clients = call.Without(l.clients, client)
	l.space.Observe(l, len(l.clients) > 0)
}

// popReady returns the key that changed first, and the clients that wait on it.
func (l *waitList) popReady() (waitKey, []*call.Client) {
	key := l.ready[0]
	l.ready = l.ready[1:]
	queue := l.queues[key]
	if queue == nil {
		return key, nil
	}
	queue.ready, queue.value = false, l.valueOf(key)
	return key, slices.Clone(queue.clients)
}

func (l *waitList) nextTimeout() int64 {
	next := int64(keyspace.Never)
	for _, client := range l.clients {
		next = min(next, client.Blocked.Deadline)
		if at := client.Blocked.RetryAt; at != 0 {
			next = min(next, at)
		}
	}
	return next
}

// retryDue readies the keys of the clients that asked to run again by now.
func (l *waitList) retryDue(now int64) {
	for _, client := range l.clients {
		if wait := client.Blocked; wait.RetryAt != 0 && wait.RetryAt <= now {
			wait.RetryAt = 0
			for _, name := range wait.Keys {
				l.wake(waitKey{client.DB, name})
			}
		}
	}
}

// timedOut returns the first client whose deadline has come, or nil.
func (l *waitList) timedOut(now int64) *call.Client {
	for _, client := range l.clients {
		if client.Blocked.Deadline <= now {
			return client
		}
	}
	return nil
}

func (l *waitList) valueOf(key waitKey) ds.Value {
	if it := l.space.DBs[key.db].Peek(key.name); it.Exists() {
		return it.Value()
	}
	return nil
}

// KeyChanged wakes for a key that comes, goes or is replaced. An edit wakes only
// if its command says so: XADD does, and XDEL does not.
func (l *waitList) KeyChanged(db *keyspace.DB, name string) {
	key := waitKey{db.Index, name}
	if queue := l.queues[key]; queue != nil && queue.value != l.valueOf(key) {
		l.wake(key)
	}
}

func (l *waitList) wake(key waitKey) {
	if queue := l.queues[key]; queue != nil && !queue.ready {
		queue.ready = true
		l.ready = append(l.ready, key)
	}
}

func (l *waitList) Flushing(dbs []keyspace.DB) {
	for i := range dbs {
		l.replaced(&dbs[i])
	}
}

func (l *waitList) Swapped(a, b *keyspace.DB) {
	l.replaced(a)
	l.replaced(b)
}

func (l *waitList) replaced(db *keyspace.DB) {
	for _, client := range l.clients {
		if client.DB == db.Index {
			for _, name := range client.Blocked.Keys {
				l.wake(waitKey{db.Index, name})
			}
		}
	}
}
