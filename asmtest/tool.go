// Package asmtest helps to test RISC-V code on any machine: it runs programs
// under QEMU, compares encodings with other assemblers and disassemblers,
// checks golden files, and puts guard pages around buffers.
//
// A test that needs a missing tool is skipped with a message that names the
// Debian package. If the environment variable CI is set, it fails instead.
package asmtest

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// A Tool is a program that tests run.
type Tool struct {
	Names   []string // what it may be called on PATH, the preferred name first
	Package string   // the Debian package that has it
}

// The tools that this package and rvasm's own tests use.
var (
	QEMU        = Tool{[]string{"qemu-riscv64", "qemu-riscv64-static"}, "qemu-user"}
	LLVMMC      = Tool{[]string{"llvm-mc-22"}, "llvm-22"}
	LLVMMCA     = Tool{[]string{"llvm-mca-22"}, "llvm-22"}
	LLVMObjdump = Tool{[]string{"llvm-objdump-22"}, "llvm-22"}
	Clang       = Tool{[]string{"clang-22"}, "clang-22"}
	LLD         = Tool{[]string{"ld.lld-22", "ld.lld"}, "lld-22"}
	GCC         = Tool{[]string{"riscv64-linux-gnu-gcc"}, "gcc-riscv64-linux-gnu"}
	GXX         = Tool{[]string{"riscv64-linux-gnu-g++"}, "g++-riscv64-linux-gnu"}
	Go          = Tool{[]string{"go"}, "golang-go"}
)

// Binutil returns the program of GNU binutils with that name, such as "as" or "ld".
func Binutil(name string) Tool {
	return Tool{[]string{"riscv64-linux-gnu-" + name}, "binutils-riscv64-linux-gnu"}
}

// Path returns where the tool is. If it is missing, the test ends as by [Missing].
func (tool Tool) Path(t testing.TB) string {
	t.Helper()
	path := tool.find()
	if path == "" {
		Missing(t, tool.Names[0]+" (Debian package "+tool.Package+")")
	}
	return path
}

func (tool Tool) find() string {
	for _, name := range tool.Names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// Command returns the command that runs the tool, and is killed when the test ends.
func (tool Tool) Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	return exec.CommandContext(t.Context(), tool.Path(t), args...)
}

// Run runs the tool as by [Output].
func (tool Tool) Run(t testing.TB, args ...string) string {
	t.Helper()
	return Output(t, tool.Command(t, args...))
}

// Output runs cmd and returns its standard output. If it fails, so does the test, with all that it printed.
func Output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(cmd.Args, " "), err, out, &stderr)
	}
	return string(out)
}

// Missing skips the test for want of something, or fails it if CI is set.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing, and CI is set", what)
	}
	t.Skipf("skipped: %s is missing", what)
}

// Long reports whether RVASM_LONG is set, which asks for the slow sweeps too.
func Long() bool { return os.Getenv("RVASM_LONG") != "" }
