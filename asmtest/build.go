package asmtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// GoCommand returns a go command that works in dir and builds for linux/riscv64 without cgo.
func GoCommand(t testing.TB, dir string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := Go.Command(t, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOOS=linux", "GOARCH=riscv64", "CGO_ENABLED=0")
	return cmd
}

// Build builds the main package in dir for linux/riscv64 and returns the program's path.
// The flags are those of go build.
func Build(t testing.TB, dir string, flags ...string) string {
	t.Helper()
	return build(t, dir, []string{"build"}, flags)
}

// BuildTest is like [Build] for the tests of the package in dir.
func BuildTest(t testing.TB, dir string, flags ...string) string {
	t.Helper()
	return build(t, dir, []string{"test", "-c", "-vet=off"}, flags)
}

func build(t testing.TB, dir string, verb, flags []string) string {
	t.Helper()
	QEMU.Path(t) // before the slow part, as nothing else can run the result
	program := filepath.Join(t.TempDir(), "program")
	Output(t, GoCommand(t, dir, append(append(verb, "-o", program), flags...)...))
	return program
}

// WriteFiles writes files, which maps slash-separated names to contents, into
// a new temporary directory and returns that.
func WriteFiles(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
