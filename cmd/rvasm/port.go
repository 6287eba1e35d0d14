package main

import (
	"go/token"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv/port"
	"github.com/rvasm/rvasm/riscv/source"
)

var portCommand = &command{
	name:    "port",
	summary: "turn assembly in either syntax into a package that stock Go builds",
	usage: "[-march=ISA] [-I DIR] [-D NAME[=VALUE]] [-p PACKAGE] -pkg NAME -o DIR " +
		"[-func 'sym=GoName(x *int32, n int) int32']... FILE.s...",
	help: `Port writes a package that needs only stock Go and builds on every architecture.
Its Supported, and GoNameSupported for each function, say whether the machine has
the extensions that the code needs. Port refuses code in which vet finds anything.

From Go syntax, the instructions that Go lacks or gets wrong become WORDs. A function
that neither -func nor a Go file in DIR declares gets the declaration from a Go
file beside the source, or else one that follows from its FP operands.

From GNU syntax, each function named by -func, which follows the C calling
convention, becomes a Go function, with the helpers and tables that it uses.
Those may be in any of the files.`,
	example: "rvasm port -pkg dsp -o dsp -func 'dot_i16=Dot(x, y *int16, n int) int32' dot.s",
	run:     runPort,
}

func runPort(c *command, args []string) error {
	fs := c.flags()
	opts := sourceFlags(fs, "rv64gcv, and what the file turns on")
	pkg := fs.String("pkg", "", "the package's `NAME`")
	dir := fs.String("o", "", "write the package into `DIR`")
	var funcs []*port.Func
	fs.Func("func", "port `'sym=GoName(parameters) results'`; may be repeated", func(s string) error {
		f, err := port.ParseFunc(s)
		funcs = append(funcs, f)
		return err
	})
	if err := c.parse(fs, args); err != nil {
		return err
	}
	switch {
	case fs.NArg() == 0:
		return usagef("no file to port")
	case *pkg == "" || *dir == "":
		return usagef("-pkg and -o are required")
	case !token.IsIdentifier(*pkg) || *pkg == "_":
		return usagef("-pkg: %q is not a package name", *pkg)
	}
	var sources []source.File
	for _, path := range fs.Args() {
		file, err := readSource(path, opts)
		if err != nil {
			return err
		}
		if len(funcs) == 0 && !file.IsGo() {
			return usagef("%s is in GNU syntax; name its functions with -func", file.Name)
		}
		sources = append(sources, file)
	}
	files, err := port.Package(*pkg, *dir, sources, *opts, funcs...)
	if err != nil {
		return err
	}
	return outfile.WriteDir(*dir, files)
}
