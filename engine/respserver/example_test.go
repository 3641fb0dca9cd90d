package respserver_test

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/kvplay/kvplay/engine/respserver"
)

// A test gets a Redis of its own, with a clock that moves only when it says so.
func Example() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	server := respserver.New(respserver.Options{StoppedAt: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)})
	go server.Serve(ctx, listener) //nolint:errcheck // it ends with ctx

	db := redis.NewClient(&redis.Options{Addr: listener.Addr().String()})
	defer db.Close()
	db.Set(ctx, "session", "ann", time.Hour)

	server.Advance(59 * time.Minute)
	fmt.Println(db.TTL(ctx, "session").Val())
	server.Advance(2 * time.Minute)
	fmt.Println(db.Get(ctx, "session").Err())
	fmt.Println(db.Time(ctx).Val().UTC())
	// Output:
	// 1m0s
	// redis: nil
	// 2030-01-01 01:01:00 +0000 UTC
}
