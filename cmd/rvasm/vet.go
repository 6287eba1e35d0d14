package main

import (
	"errors"
	"flag"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/goasm"
	"github.com/rvasm/rvasm/riscv/source"
)

var vetCommand = &command{
	name:    "vet",
	summary: "find vector code that will trap, in either syntax",
	usage:   "[-march=ISA] [-I DIR] [-D NAME[=VALUE]] [-p PACKAGE] FILE.s...",
	help: `Vet follows vtype through each function and reports the instructions that will
trap or that the specification reserves, with all that the assembler refuses.
A file with TEXT is in Go syntax, and any other in GNU syntax. The exit status
is 1 if there is a finding.`,
	example: "rvasm vet -march=rv64gcv dot_riscv64.s",
	run:     runVet,
}

func runVet(c *command, args []string) error {
	fs := c.flags()
	opts := sourceFlags(fs, "every extension")
	if err := c.parse(fs, args); err != nil {
		return err
	}
	if fs.NArg() == 0 {
		return usagef("no file to check")
	}
	var findings []error
	for _, path := range fs.Args() {
		file, err := readSource(path, opts)
		if err != nil {
			findings = append(findings, err)
		} else if found := file.Vet(*opts); len(found) > 0 {
			findings = append(findings, found)
		}
	}
	return errors.Join(findings...)
}

// sourceFlags defines the flags of the commands that read either syntax.
func sourceFlags(fs *flag.FlagSet, defaultISA string) *source.Options {
	opts := new(source.Options)
	fs.Func("march", "the target's `ISA`, such as rv64gcv_zvbb or rva23u64 (default "+defaultISA+")", func(s string) (err error) {
		opts.ISA, err = riscv.ParseISA(s)
		return err
	})
	fs.Var((*listFlag)(&opts.IncludeDirs), "I", "search `DIR` for included files; may be repeated")
	fs.Var((*listFlag)(&opts.Defines), "D", "define `NAME[=VALUE]`; may be repeated")
	fs.StringVar(&opts.Package, "p", "", "the import path of the `PACKAGE` that a file in Go syntax belongs to")
	return opts
}

// readSource reads a file, and for Go syntax adds the toolchain to opts.
func readSource(path string, opts *source.Options) (source.File, error) {
	heapRoom()
	file, err := source.Read(path)
	if err == nil && opts.Toolchain == nil && file.IsGo() {
		// Only its headers are needed, and an #include that fails says so itself.
		opts.Toolchain, _ = goasm.FindToolchain()
	}
	return file, err
}
