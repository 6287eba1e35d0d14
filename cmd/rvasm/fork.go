package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/rvasm/rvasm/riscv/goasm"
)

var forkCommand = &command{
	name:    "fork",
	summary: "copy the Go toolchain, with rvasm as its riscv64 assembler",
	usage:   "DIR",
	help: `Fork copies the GOROOT of the go command on PATH into DIR, which must be empty or
missing, and installs this rvasm there as asm. DIR/bin/go then builds with rvasm for
riscv64 and with the original assembler for other architectures, with no flags.`,
	example: "rvasm fork ~/go-rvasm\nGOARCH=riscv64 ~/go-rvasm/bin/go build ./...",
	run:     runFork,
}

// stockAsm is the name that a fork gives the original assembler.
const stockAsm = "asm-stock"

// forkArgs returns the arguments of this process. As the asm of a fork, rvasm
// runs the original through toolexec.
func forkArgs() []string {
	if toolName(os.Args[0]) != "asm" {
		return os.Args[1:]
	}
	self, err := os.Executable()
	if err != nil {
		self = os.Args[0]
	}
	return append([]string{"toolexec", filepath.Join(filepath.Dir(self), stockAsm+filepath.Ext(self))}, os.Args[1:]...)
}

func runFork(c *command, args []string) error {
	flags := c.flags()
	if err := c.parse(flags, args); err != nil {
		return err
	}
	if flags.NArg() != 1 || flags.Arg(0) == "" {
		return usagef("needs one folder")
	}
	dir := filepath.Clean(flags.Arg(0))
	toolchain, err := goasm.FindToolchain()
	if err != nil {
		return err
	}
	if err := checkForkDir(dir, toolchain.Root); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	// The go command comes last, so that an interrupted fork cannot be taken for a finished one.
	err = copyTree(dir, toolchain.Root, nil, "bin")
	if err == nil {
		err = installAsm(dir)
	}
	if err == nil {
		err = copyTree(filepath.Join(dir, "bin"), filepath.Join(toolchain.Root, "bin"), nil, "")
	}
	if err != nil {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, e.Name())))
		}
	}
	return err
}

func checkForkDir(dir, goroot string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(entries) > 0 {
		return fmt.Errorf("%s: the folder is not empty", dir)
	}
	root, err := os.Stat(goroot)
	if err != nil {
		return err
	}
	path, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			path = real
		}
		if info, err := os.Stat(path); err == nil && os.SameFile(info, root) {
			return fmt.Errorf("%s: the folder is inside the toolchain %s, which stays as it is", dir, goroot)
		}
	}
	return nil
}

// copyTree copies src but for its entry named skip. It follows links, since
// packaged toolchains link to files outside GOROOT. above lists the folders that hold src.
func copyTree(dst, src string, above []fs.FileInfo, skip string) error {
	info, err := os.Stat(src)
	if errors.Is(err, fs.ErrNotExist) && len(above) > 0 {
		return nil // a link to a part that is not installed
	}
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return copyFile(dst, src, info.Mode().Perm()|0o200)
	}
	if slices.ContainsFunc(above, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }) {
		return fmt.Errorf("%s: links to a folder that holds it", src)
	}
	entries, err := os.ReadDir(src)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dst, 0o777); err != nil {
		return err
	}
	for _, e := range entries {
		if e.Name() == skip {
			continue
		}
		to, from := filepath.Join(dst, e.Name()), filepath.Join(src, e.Name())
		if err := copyTree(to, from, append(above, info), ""); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(dst, src string, perm fs.FileMode) error {
	in, err := os.Open(src)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(dst, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, perm)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

func installAsm(root string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	tools, ext := filepath.Join(root, "pkg", "tool", runtime.GOOS+"_"+runtime.GOARCH), ""
	if runtime.GOOS == "windows" {
		ext = ".exe"
	}
	asm, stock := filepath.Join(tools, "asm"+ext), filepath.Join(tools, stockAsm+ext)
	if _, err := os.Stat(stock); err != nil { // else this is a fork of a fork
		if err := os.Rename(asm, stock); err != nil {
			return err
		}
	}
	if err := copyFile(asm, self, 0o777); err != nil {
		return err
	}
	// A go.mod that asks for a newer Go would otherwise switch to a stock toolchain. The first setting counts.
	path := filepath.Join(root, "go.env")
	settings, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(path, append([]byte("GOTOOLCHAIN=local\n\n"), settings...), 0o666)
}
