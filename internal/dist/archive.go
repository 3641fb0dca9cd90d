package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A format is a kind of archive.
type format struct {
	suffix string
	write  func(io.Writer, fs.FS) error
}

var (
	tarGzip = format{".tar.gz", func(w io.Writer, files fs.FS) error {
		packer := gzip.NewWriter(w)
		archive := tar.NewWriter(packer)
		return errors.Join(archive.AddFS(files), archive.Close(), packer.Close())
	}}
	zipped = format{".zip", func(w io.Writer, files fs.FS) error {
		archive := zip.NewWriter(w)
		return errors.Join(archive.AddFS(files), archive.Close())
	}}
)

// pack archives a folder under its own name, so that unpacking scatters nothing.
func (f format) pack(dir string) error {
	name, parent := filepath.Base(dir), dir+".alone"
	if err := errors.Join(os.Mkdir(parent, 0o755), os.Rename(dir, filepath.Join(parent, name))); err != nil {
		return err
	}
	var archive bytes.Buffer
	if err := f.write(&archive, os.DirFS(parent)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(outDir, name+f.suffix), archive.Bytes(), 0o644)
}
