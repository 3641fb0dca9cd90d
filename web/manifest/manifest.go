// Package manifest describes the output of the asset build to the code that
// links to it.
package manifest

// HashedDir holds every file whose name carries a hash of its content. Such a
// file never changes, so it is cached for good.
const HashedDir = "assets/"

// A Manifest maps plain names, such as "sandbox.js" and "core.wasm", to built files.
type Manifest map[string]File

// A File is one built entry point. Paths are relative to the root of the site.
type File struct {
	Path    string
	Imports []string `json:",omitempty"` // the chunks that must load before it runs
}
