// Command dist writes a release to dist/: an archive with the binary for each
// system, the static site, the npm package and their checksums. "make dist" runs
// it from the root of the repository, after the asset build.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kvplay/kvplay/internal/notices"
)

const (
	outDir     = "dist"
	stagingDir = ".tools/dist"
	packageDir = ".tools/build/npm"
)

var (
	version = flag.String("version", "devel", "what git describe calls this release")
	ldflags = flag.String("ldflags", "", "for the binaries")
)

func main() {
	flag.Parse()
	if err := release(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func release(systems []string) error {
	if err := errors.Join(os.RemoveAll(outDir), os.RemoveAll(stagingDir), os.MkdirAll(outDir, 0o755)); err != nil {
		return err
	}
	for _, system := range systems {
		if err := packBinary(system); err != nil {
			return err
		}
	}
	if err := errors.Join(packSite(), packNPM()); err != nil {
		return err
	}
	return writeChecksums()
}

// staged returns the folder that becomes the archive of that kind.
func staged(kind string) string { return filepath.Join(stagingDir, "kvplay-"+*version+"-"+kind) }

func packBinary(system string) error {
	goos, goarch, ok := strings.Cut(system, "/")
	if !ok {
		return fmt.Errorf("%q is not a system such as linux/amd64", system)
	}
	dir, program, format := staged(goos+"-"+goarch), "kvplay", tarGzip
	if goos == "windows" {
		program, format = "kvplay.exe", zipped
	}
	fmt.Println("building for", system)
	compile := exec.Command("go", "build", "-trimpath", "-ldflags", *ldflags, "-o", filepath.Join(dir, program), ".")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	if err := run(compile); err != nil {
		return err
	}
	linked := notices.Notices{}
	embedded, err := os.ReadFile(filepath.Join("web/dist/files", notices.FileName))
	if err := errors.Join(err, linked.AddGo(".", goos, goarch)); err != nil {
		return err
	}
	text := fmt.Appendf(linked.Text(), "\n\nThe program also holds a web site, whose notices follow.\n\n%s", embedded)
	if err := os.WriteFile(filepath.Join(dir, notices.FileName), text, 0o644); err != nil {
		return err
	}
	return format.pack(dir)
}

func packSite() error {
	if err := run(exec.Command("bin/kvplay", "export", staged("site"))); err != nil {
		return err
	}
	return tarGzip.pack(staged("site"))
}

func packNPM() error {
	dir := staged("npm")
	out, err := filepath.Abs(outDir)
	if err := errors.Join(err, os.CopyFS(dir, os.DirFS(packageDir))); err != nil {
		return err
	}
	for _, args := range [][]string{{"pkg", "set", "version=" + npmVersion(*version)}, {"pack", "--silent", "--pack-destination", out}} {
		npm := exec.Command("npm", args...)
		npm.Dir = dir
		if err := run(npm); err != nil {
			return err
		}
	}
	return nil
}

// npmVersion makes a semantic version of a tag, or of a commit that follows none.
func npmVersion(described string) string {
	if regexp.MustCompile(`^v?\d+\.\d+\.\d+(-|$)`).MatchString(described) {
		return strings.TrimPrefix(described, "v")
	}
	return "0.0.0-g" + regexp.MustCompile(`[^0-9A-Za-z-]`).ReplaceAllString(described, "-")
}

func writeChecksums() error {
	files, err := os.ReadDir(outDir)
	if err != nil {
		return err
	}
	var sums []byte
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(outDir, file.Name()))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), file.Name())
		fmt.Printf("%s/%s (%.1f MB)\n", outDir, file.Name(), float64(len(data))/1e6)
	}
	return os.WriteFile(filepath.Join(outDir, "SHA256SUMS"), sums, 0o644)
}

func run(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}
