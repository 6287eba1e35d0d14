package asmtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// A CPU is a linux/riscv64 machine that qemu-user emulates.
type CPU struct {
	// VLEN is the bits in a vector register, from 128 to 1024, or 0 for no vector extension.
	VLEN int
}

// CPUs returns a machine without vectors and one for each VLEN.
func CPUs() []CPU { return []CPU{{0}, {128}, {256}, {512}, {1024}} }

// String returns a name that suits a subtest.
func (c CPU) String() string {
	if c.VLEN == 0 {
		return "novector"
	}
	return fmt.Sprint("vlen", c.VLEN)
}

// Model returns the value of QEMU's -cpu flag. Agnostic elements are filled
// with ones, so that code which leans on them fails.
func (c CPU) Model() string {
	const scalar = "rv64,Zfh=true,zk=true,zks=true"
	if c.VLEN == 0 {
		return scalar + ",v=false"
	}
	return fmt.Sprintf("%s,v=true,vlen=%d,elen=64,vext_spec=v1.0,rvv_ta_all_1s=true,rvv_ma_all_1s=true", scalar, c.VLEN)
}

// Command returns the command that runs a linux/riscv64 program on c. Its
// environment has the VLEN in ASMTEST_VLEN, so that a test can assert that
// vector code ran, and finds the C library of Debian's cross compiler.
func (c CPU) Command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := QEMU.Command(t, append([]string{program}, args...)...)
	cmd.Env = append(os.Environ(), "QEMU_CPU="+c.Model(), "QEMU_LD_PREFIX=/usr/riscv64-linux-gnu", fmt.Sprint("ASMTEST_VLEN=", c.VLEN))
	return cmd
}

// Run runs a linux/riscv64 program on c as by [Output].
func (c CPU) Run(t testing.TB, program string, args ...string) string {
	t.Helper()
	return Output(t, c.Command(t, program, args...))
}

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
