package engine

import (
	"strconv"

	"github.com/kvplay/kvplay/engine/internal/call"
	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/deadline"
	"github.com/kvplay/kvplay/engine/internal/keyspace"
	"github.com/kvplay/kvplay/engine/internal/order"
)

// waitList holds the blocked clients. It observes the keyspace while there are
// any, and notes the keys whose waiters may now have something to take.
type waitList struct {
	space             *keyspace.Space
	clients           map[string]*call.Client // by Wait.Ticket
	tickets           uint64
	timeouts, retries deadline.Queue // of tickets
	queues            map[waitKey]*waitQueue
	ready             []waitKey
}

type waitKey struct {
	db   int
	name string
}

type waitQueue struct {
	clients []*call.Client
	ready   bool
	anyType bool     // one of them wakes whatever the key holds, or once did
	value   ds.Value // the collection that the clients last saw under the key, if any
}

// add parks a client. One that was woken in vain keeps its place and its deadline.
func (l *waitList) add(client *call.Client, wait *call.Wait, args []string) {
	if client.Blocked != nil {
		l.retryAt(client.Blocked, wait.RetryAt)
		return
	}
	if wait.Retry != nil {
		args = wait.Retry
	}
	wait.Retry, wait.Keys = call.Clone(args), call.Clone(wait.Keys)
	if l.queues == nil {
		l.queues, l.clients = map[waitKey]*waitQueue{}, map[string]*call.Client{}
	}
	l.tickets++
	wait.Ticket = strconv.FormatUint(1<<63+l.tickets, 16)
	client.Blocked, l.clients[wait.Ticket] = wait, client
	l.timeouts.Set(wait.Ticket, wait.Deadline)
	l.retryAt(wait, wait.RetryAt)
	l.space.Observe(l, true)
	for _, name := range wait.Keys {
		key := waitKey{client.DB, name}
		queue := l.queues[key]
		if queue == nil {
			queue = &waitQueue{value: l.valueOf(key)}
			l.queues[key] = queue
		}
		if n := len(queue.clients); n == 0 || queue.clients[n-1] != client {
			queue.clients = append(queue.clients, client)
			queue.anyType = queue.anyType || wait.AnyType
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
	ticket := client.Blocked.Ticket
	client.Blocked = nil
	delete(l.clients, ticket)
	l.timeouts.Remove(ticket)
	l.retries.Remove(ticket)
	l.space.Observe(l, len(l.clients) > 0)
}

func (l *waitList) retryAt(wait *call.Wait, at int64) {
	if wait.RetryAt = at; at == 0 {
		l.retries.Remove(wait.Ticket)
	} else {
		l.retries.Set(wait.Ticket, at)
	}
}

// inOrder returns the clients in the order they blocked.
func (l *waitList) inOrder() []*call.Client {
	tickets, clients := make([]string, len(l.clients)), make([]*call.Client, len(l.clients))
	for i := range tickets {
		tickets[i], _ = l.timeouts.At(i)
	}
	order.Ascending(tickets)
	for i, ticket := range tickets {
		clients[i] = l.clients[ticket]
	}
	return clients
}

// serveReady takes the key that changed first, and retries each client for which it holds something.
func (l *waitList) serveReady(retry func(*call.Client)) {
	key := l.ready[0]
	l.ready = l.ready[1:]
	queue := l.queues[key]
	if queue == nil {
		return
	}
	queue.ready, queue.value = false, l.valueOf(key)
	for i := 0; i < len(queue.clients); {
		client, holds := queue.clients[i], l.space.DBs[key.db].Peek(key.name).Type()
		if holds == ds.None && !queue.anyType {
			return
		}
		if client.Blocked.AnyType || client.Blocked.Type == holds {
			retry(client)
		}
		if client.Blocked != nil { // or else it has left the queue
			i++
		}
	}
}

func (l *waitList) nextTimeout() int64 {
	next := int64(keyspace.Never)
	if _, at, ok := l.timeouts.First(); ok {
		next = at
	}
	if _, at, ok := l.retries.First(); ok {
		next = min(next, at)
	}
	return next
}

// retryDue readies the keys of the clients that asked to run again by now.
func (l *waitList) retryDue(now int64) {
	for client := l.due(&l.retries, now); client != nil; client = l.due(&l.retries, now) {
		l.retryAt(client.Blocked, 0)
		for _, name := range client.Blocked.Keys {
			l.wake(waitKey{client.DB, name})
		}
	}
}

// timedOut returns the first client whose deadline has come, or nil.
func (l *waitList) timedOut(now int64) *call.Client { return l.due(&l.timeouts, now) }

func (l *waitList) due(times *deadline.Queue, now int64) *call.Client {
	if ticket, at, ok := times.First(); ok && at <= now {
		return l.clients[ticket]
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
	for _, client := range l.inOrder() {
		if client.DB == db.Index {
			for _, name := range client.Blocked.Keys {
				l.wake(waitKey{db.Index, name})
			}
		}
	}
}
