// Package homes holds the HTTP tests that run against both homes of the server,
// as real processes: bin/kvplay, and the Worker under local workerd. They need
// both to be built, so they stand behind the build tag "homes": run "make test-homes".
package homes
