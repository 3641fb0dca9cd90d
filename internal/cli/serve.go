package cli

import (
	"context"
	"flag"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/kvplay/kvplay/internal/site"
	"github.com/kvplay/kvplay/web"
)

// Serve is "kvplay serve".
var Serve = Command{
	Name:    "serve",
	Summary: "Serve the playground and its shared sessions over HTTP",
	Setup: func(flags *flag.FlagSet) Action {
		addr := flags.String("addr", "127.0.0.1:8080", "`address` to listen on; use :8080 to accept other machines")
		flags.String("db", "kvplay.db", "SQLite `file` for shared sessions, made on first start")
		return func(ctx context.Context, _ []string, std Streams) error {
			if _, err := web.Manifest(); err != nil {
				return err
			}
			listener, err := listen(ctx, *addr)
			if err != nil {
				return err
			}
			log := slog.New(slog.NewTextHandler(std.Err, nil))
			return serveHTTP(ctx, listener, site.New(site.Config{Files: web.Files()}), log)
		}
	},
}

const shutdownGrace = 10 * time.Second

// serveHTTP serves until ctx ends, then lets the requests in progress finish.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler:           handler,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		// A phone on a poor link must still manage a 1 MiB save and the engine's download.
		ReadTimeout:  time.Minute,
		WriteTimeout: 3 * time.Minute,
		IdleTimeout:  2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	log.Info("serving", "url", "http://"+listener.Addr().String())
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	log.Info("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		log.Warn("closing connections that did not finish", "waited", shutdownGrace)
		return server.Close()
	}
	return nil
}
