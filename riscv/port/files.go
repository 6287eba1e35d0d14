package port

import (
	"go/build"
	"go/format"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/outfile"
)

func packageFiles(name, dir string, units []*unit, generated []string) (files []outfile.File, err error) {
	for _, u := range units {
		header := "// " + outfile.Marker + "\n\n"
		constrained := header
		c := u.comments[u.filePos().File].constraint
		if c != nil {
			constrained += "//go:build " + c.String() + "\n\n"
		}
		var decls strings.Builder
		keepsPointers := !u.fromC || slices.ContainsFunc(u.ctxt.Data, func(s *obj.LSym) bool { return s.Type != obj.SRODATA })
		for _, f := range u.funcs {
			decls.WriteString(f.declaration(keepsPointers))
		}
		imports := ""
		if slices.ContainsFunc(u.funcs, func(f *Func) bool { return strings.Contains(f.signatureText(), "unsafe.") }) {
			imports = "import \"unsafe\"\n"
		}
		text, err := format.Source([]byte(constrained + "package " + name + "\n" + imports + decls.String()))
		if err != nil {
			return nil, err
		}
		files = append(files,
			outfile.File{Name: u.assemblyName(), Data: append([]byte(constrained+u.heading), u.assembly...)},
			outfile.File{Name: u.stubsName(), Data: []byte(header + "package " + name + "\n")},
			outfile.File{Name: u.declarationsName(), Data: text})
	}
	return files, nil
}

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
