package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/rvasm/rvasm/riscv/goasm"
)

var toolexecCommand = &command{
	name:    "toolexec",
	summary: "stand in for go tool asm during go build",
	usage:   "TOOL [arguments]",
	help: `Toolexec is for the -toolexec flag of go build, go run and go test. It assembles
every riscv64 file of the build, the runtime's too, and runs all other tools, and
the assembler for other architectures, as they are. The build cache keeps its
results apart from those of plain builds.`,
	example: "GOARCH=riscv64 go build -toolexec='rvasm toolexec' ./...",
	run:     runToolexec,
}

func runToolexec(c *command, args []string) error {
	fs := c.flags()
	if err := c.parseLeading(fs, args); err != nil {
		return err
	}
	if fs.NArg() == 0 {
		return usagef("no tool named; the go command names it")
	}
	tool, args := fs.Arg(0), fs.Args()[1:]
	name := toolName(tool)
	if name != "asm" && name != stockAsm || cmp.Or(os.Getenv("GOARCH"), runtime.GOARCH) != "riscv64" {
		return runTool(tool, args, os.Stdout)
	}
	// A tool lives in GOROOT/pkg/tool/GOOS_GOARCH.
	toolchain := func() (*goasm.Toolchain, error) {
		return goasm.OpenToolchain(filepath.Join(tool, "..", "..", "..", ".."), os.Getenv)
	}
	if len(args) != 1 || args[0] != "-V=full" {
		status := asmCommand.report(runAsm(asmCommand, args, toolchain))
		if status != 0 {
			return exitStatus(status)
		}
		return nil
	}
	if _, err := toolchain(); err != nil {
		return err
	}
	var stock strings.Builder
	if err := runTool(tool, args, &stock); err != nil {
		return err
	}
	return printToolID(strings.TrimSpace(stock.String()))
}

func toolName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".exe") }

func runTool(path string, args []string, stdout io.Writer) error {
	cmd := exec.Command(path, args...)
	if toolName(path) == stockAsm {
		cmd.Args[0] = "asm" // the go command expects that name in the answer to -V=full
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, stdout, os.Stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exitStatus(exit.ExitCode())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", toolName(path), err)
	}
	return nil
}

// printToolID answers -V=full. The go command keys its cache with the whole
// line, so the hash keeps our objects from plain builds and from other builds of rvasm.
func printToolID(stock string) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	self, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(self)
	_, err = fmt.Printf("%s rvasm=%x\n", stock, sum[:16])
	return err
}
