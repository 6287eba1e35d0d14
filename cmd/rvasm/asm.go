package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv/goasm"
)

var asmCommand = &command{
	name:    "asm",
	summary: "assemble Go syntax into a Go object",
	usage:   "[flags] FILE.s...",
	help: `Asm replaces go tool asm for riscv64 and takes its flags. The object is for the
go command on PATH, and for the GOOS (linux unless set), GORISCV64 and GOEXPERIMENT
of the environment. An argument @FILE stands for the arguments in FILE.
To build whole programs with it, see 'rvasm help toolexec'.`,
	example: "rvasm asm -p example.com/dot -o dot.o dot_riscv64.s",
	run: func(c *command, args []string) error {
		return runAsm(c, args, goasm.FindToolchain)
	},
}

type asmFlags struct {
	goasm.Config
	inputs                               inputFiles
	output                               string
	symABIs, listing, allErrors, version bool
}

func (f *asmFlags) register(fs *flag.FlagSet) {
	fs.StringVar(&f.output, "o", "", "write to `file`; the default for dir/x.s is x.o")
	fs.StringVar(&f.Package, "p", "", "the package's import `path`; the linker needs it")
	fs.Var((*listFlag)(&f.IncludeDirs), "I", "look for #include files in `dir`; may be repeated")
	fs.Var((*listFlag)(&f.Defines), "D", "define the macro `name[=value]`; may be repeated")
	fs.StringVar(&f.TrimPath, "trimpath", "", "remove or rewrite these `prefixes` of recorded file names")
	fs.BoolVar(&f.symABIs, "gensymabis", false, "write the list of symbols and their ABIs, not an object")
	fs.BoolVar(&f.Shared, "shared", false, "make code for a shared library")
	fs.BoolVar(&f.Dynlink, "dynlink", false, "reach Go symbols through the global offset table")
	fs.BoolVar(&f.LinkShared, "linkshared", false, "make code to link against Go shared libraries")
	fs.BoolVar(&f.Std, "std", false, "the package is in the standard library")
	fs.BoolVar(&f.allErrors, "e", false, "report all errors, not the first ten")
	fs.Func("d", "debug `settings`: compressinstructions=0, maymorestack=FUNC", f.setDebug)
	fs.Func("spectre", "`mitigations`; as with go tool asm, riscv64 accepts index alone", func(s string) error {
		if s != "" && s != "index" {
			return fmt.Errorf("not supported on riscv64")
		}
		return nil
	})
	count := func(s string) error { f.listing = s != "false" && s != "0"; return nil }
	fs.BoolFunc("S", "print the instructions, bytes and relocations", count)
	fs.BoolFunc("debug", "the same as -S", count)
	fs.Bool("v", false, "has no effect")
	fs.BoolFunc("V", "print the Go version and the identity of this rvasm", func(string) error {
		f.version = true
		return nil
	})
}

func (f *asmFlags) setDebug(settings string) error {
	for setting := range strings.SplitSeq(settings, ",") {
		name, value, hasValue := strings.Cut(strings.Replace(setting, ":", "=", 1), "=")
		switch name {
		case "":
		case "compressinstructions":
			n, err := strconv.Atoi(value)
			if hasValue && err != nil {
				return fmt.Errorf("%s needs a number", name)
			}
			f.NoCompress = hasValue && n == 0
		case "maymorestack":
			f.MayMoreStack = value
		default:
			return fmt.Errorf("unknown setting %q", name)
		}
	}
	return nil
}

type toolchainFinder func() (*goasm.Toolchain, error)

// runAsm calls toolchain only once help and mistakes in the flags are out of the way.
func runAsm(c *command, args []string, toolchain toolchainFinder) error {
	var f asmFlags
	args, err := expandResponseFiles(args, toolchain, &f.inputs)
	if err != nil {
		return err
	}
	fs := c.flags()
	f.register(fs)
	if err := c.parse(fs, args); err != nil {
		return err
	}
	if !f.version && fs.NArg() == 0 {
		return usagef("no input file")
	}
	if f.output == "" && fs.NArg() > 1 {
		return usagef("several input files need -o")
	}
	if f.Toolchain, err = toolchain(); err != nil {
		return err
	}
	if f.version {
		return printToolID("asm version " + f.Toolchain.Target.Version())
	}
	if f.output == "" {
		f.output = strings.TrimSuffix(filepath.Base(fs.Arg(0)), ".s") + ".o"
	}
	return f.shorten(f.assemble(fs.Args()))
}

func (f *asmFlags) assemble(paths []string) error {
	for _, path := range paths {
		f.inputs.add(path)
	}
	if totalSize(paths) > largeSource {
		collectLate()
	}
	if err := f.inputs.protect(f.output); err != nil {
		return err
	}
	f.Included = f.inputs.add
	write, err := f.translate(paths)
	if err != nil {
		return err
	}
	if err := f.inputs.protect(f.output); err != nil {
		return err
	}
	return outfile.Write(f.output, write)
}

// translate returns a function that writes the output for the files at paths.
func (f *asmFlags) translate(paths []string) (func(io.Writer) error, error) {
	sources, err := goasm.Files(paths...)
	if err != nil {
		return nil, err
	}
	if f.symABIs {
		list, err := goasm.SymABIs(&f.Config, sources...)
		return writeBytes(list), err
	}
	if f.listing {
		f.Listing = os.Stdout
	}
	object, err := goasm.Assemble(&f.Config, sources...)
	return object.Write, err
}

func writeBytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// shorten keeps the first ten of a list of errors, unless -e asks for all.
func (f *asmFlags) shorten(err error) error {
	const shown = 10
	if list, ok := err.(obj.Diagnostics); ok && len(list) > shown && !f.allErrors {
		return fmt.Errorf("%w\n%s: %d more errors; -e shows them", list[:shown], list[shown].File, len(list)-shown)
	}
	return err
}
