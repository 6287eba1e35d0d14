package port

import (
	"go/build"
	"io"
	"path/filepath"
	"strings"
)

func (u *unit) assemblyName() string { return u.stem() + "_riscv64.s" }

// stubsName returns the name of the file for the builds that lack the assembly.
func (u *unit) stubsName() string { return u.stem() + "_port.go" }

// declarationsName returns the name of the file that declares the functions. If
// the assembly's name limits it to one system, this one does too.
func (u *unit) declarationsName() string {
	system := u.system()
	if system == "" {
		return u.stem() + "_port_riscv64.go"
	}
	return strings.TrimSuffix(u.stem(), system) + "port_" + system + "_riscv64.go"
}

// system returns the GOOS to which the go command limits the assembly by its name, or "".
func (u *unit) system() string {
	noSystem := build.Context{
		GOARCH:   "riscv64",
		OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("")), nil },
	}
	if ok, _ := noSystem.MatchFile("", u.assemblyName()); ok {
		return ""
	}
	stem := u.stem()
	return stem[strings.LastIndexByte(stem, '_')+1:]
}

// stem returns the start of the output's file names: one that the go command does not ignore.
func (u *unit) stem() string {
	name := filepath.Base(u.file.Name)
	name = strings.TrimSuffix(name, filepath.Ext(name))
	name = strings.TrimSuffix(name, "_riscv64")
	name = strings.TrimLeft(identifier(name), "_")
	if name == "" {
		return "asm"
	}
	if strings.HasPrefix(name, machineStem) {
		return "asm_" + name
	}
	return name
}

// identifier replaces all but ASCII letters and digits by underscores.
func identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
}
