package site

import (
	"sync"
	"time"
)

// A Limiter counts one save by a client. It returns zero to let the save go
// ahead, and otherwise how long the client should wait.
type Limiter func(client string) (wait time.Duration, err error)

// NewLimiter counts in memory. It forgets everything once a minute, which
// keeps it small.
func NewLimiter(perMinute uint) Limiter {
	var (
		mu     sync.Mutex
		saves  map[string]uint
		forget time.Time
	)
	return func(client string) (time.Duration, error) {
		mu.Lock()
		defer mu.Unlock()
		now := time.Now()
		if !now.Before(forget) {
			saves, forget = map[string]uint{}, now.Add(time.Minute)
		}
		if saves[client] >= perMinute {
			return forget.Sub(now), nil
		}
		saves[client]++
		return 0, nil
	}
}
