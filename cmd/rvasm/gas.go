package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
)

var gasCommand = &command{
	name:    "gas",
	summary: "assemble GNU syntax to an ELF object",
	usage:   "[GNU as's flags] [FILE.s...]",
	help: `Gas assembles RV64 source in the syntax of GNU as to a relocatable ELF object.
With no file, or the file -, it reads standard input.

Flags:
  -o FILE            the object (default a.out)
  -march=ISA         the extensions, or a profile such as rva23u64 (default rv64gc)
  -mabi=ABI          lp64, lp64f, lp64d or lp64q (default: as the ISA allows)
  -fpic, -fno-pic    whether la goes through the global offset table
  -I DIR             search DIR for .include and .incbin
  --MD FILE          write a rule for make that lists the files which were read
  --defsym NAME=N    define a symbol
  -g, --gdwarf-N     write a line table for the source, in DWARF version N
  -L                 keep .L symbols
  --noexecstack, --execstack
  -W, --fatal-warnings
It accepts the other flags that gcc and clang pass, such as -mno-relax.`,
	example: "rvasm gas -march=rv64gcv -o dot.o dot.s",
	run:     runGas,
}

// gasFlags holds a command line in the style of GNU as, which package flag cannot parse.
type gasFlags struct {
	gnu.Options
	march, output, isaSpec string
	rule                   string // the file of --MD
	files                  []string
	inputs                 inputFiles
	quiet, fatalWarning    bool
}

func runGas(c *command, args []string) error {
	if slices.ContainsFunc(args, func(arg string) bool { return arg == "-h" || arg == "-help" || arg == "--help" }) {
		return c.printHelp(c.flags())
	}
	if slices.Contains(args, "--version") {
		return runVersion(c, nil)
	}
	flags := gasFlags{march: "rv64gc", output: "a.out"}
	flags.WorkDir, _ = os.Getwd() // without it, a debugger still finds names relative to its own
	if err := flags.parse(args); err != nil {
		return err
	}
	collectLate()
	files, err := flags.read()
	if err != nil {
		return err
	}
	warned := false
	flags.Warn = func(d obj.Diagnostic) {
		warned = true
		if !flags.quiet {
			fmt.Fprintln(os.Stderr, d)
		}
	}
	flags.Included = flags.inputs.add
	object, err := gnu.Assemble(flags.Options, files...)
	if err != nil {
		return err
	}
	if warned && flags.fatalWarning {
		return exitStatus(1)
	}
	return flags.write(object)
}

func (f *gasFlags) write(object *elf.File) error {
	if err := f.inputs.protect(f.output, f.rule); err != nil {
		return err
	}
	if f.rule == "" {
		return outfile.Write(f.output, object.Write)
	}
	if sameOutput(f.output, f.rule) {
		return usagef("-o and --MD both name %s", f.output)
	}
	rule, err := f.inputs.makeRule(f.output)
	if err != nil {
		return err
	}
	// Nested, so that a fault in either name leaves both files as they were.
	return outfile.Write(f.output, func(w io.Writer) error {
		if err := object.Write(w); err != nil {
			return err
		}
		return outfile.Write(f.rule, writeBytes(rule))
	})
}

func (f *gasFlags) read() ([]gnu.File, error) {
	if len(f.files) == 0 {
		f.files = []string{"-"}
	}
	files := make([]gnu.File, len(f.files))
	for i, path := range f.files {
		var err error
		if path == "-" {
			files[i], err = gnu.Read("{standard input}", os.Stdin)
			f.inputs.stdin = true
		} else {
			f.inputs.add(path)
			files[i], err = readGNU(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, f.inputs.protect(f.output, f.rule)
}

// readGNU maps a large file into memory, which spares both a copy and the pages for one.
func readGNU(path string) (gnu.File, error) {
	info, err := os.Stat(path)
	if err == nil && largeSource < info.Size() && info.Size() <= gnu.MaxFileSize {
		if text, ok := mapFile(path, int(info.Size())); ok {
			return gnu.File{Name: path, Text: text}, nil
		}
	}
	return gnu.ReadFile(path)
}

func (f *gasFlags) parse(args []string) (err error) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if arg == "-" || arg == "--" || !strings.HasPrefix(arg, "-") {
			if arg == "--" {
				arg = "-" // as in GNU as
			}
			f.files = append(f.files, arg)
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if len(arg) > 2 && (arg[1] == 'o' || arg[1] == 'I') {
			name, value, hasValue = arg[1:2], arg[2:], true
		}
		if !hasValue && takesValue(name) {
			if len(args) == 0 {
				return usagef("%s needs a value", arg)
			}
			value, args = args[0], args[1:]
		}
		if !f.set(name, value) {
			return usagef("unsupported flag %s", arg)
		}
	}
	if f.output == "" {
		return usagef("-o needs a file name")
	}
	if f.ISA, err = riscv.ParseISA(f.march); err != nil {
		return usagef("-march: %v", err)
	}
	if f.isaSpec == "2.2" { // in which these are parts of I
		f.ISA = f.ISA.With(riscv.ExtZicsr, riscv.ExtZifencei)
	}
	abis := map[string]riscv.Ext{
		"": riscv.ExtI, "lp64": riscv.ExtI, "lp64f": riscv.ExtF, "lp64d": riscv.ExtD, "lp64q": riscv.ExtQ,
	}
	needs, ok := abis[f.ABI]
	if !ok {
		return usagef("-mabi=%s is not lp64, lp64f, lp64d or lp64q", f.ABI)
	}
	if !f.ISA.Has(needs) {
		return usagef("-mabi=%s needs the extension %v in -march", f.ABI, needs)
	}
	return nil
}

func takesValue(flag string) bool {
	switch flag {
	case "o", "I", "MD", "march", "mabi", "defsym", "misa-spec", "mpriv-spec", "debug-prefix-map":
		return true
	}
	return false
}

// set reports whether it knows the flag.
func (f *gasFlags) set(name, value string) bool {
	switch name {
	case "o":
		f.output = value
	case "I":
		f.IncludeDirs = append(f.IncludeDirs, value)
	case "MD":
		f.rule = value
	case "march":
		f.march = value
	case "mabi":
		f.ABI = value
	case "misa-spec":
		f.isaSpec = value
	case "debug-prefix-map":
		from, to, _ := strings.Cut(value, "=")
		if rest, ok := strings.CutPrefix(f.WorkDir, from); ok {
			f.WorkDir = to + rest
		}
	case "defsym":
		f.Defines = append(f.Defines, value)
	case "fpic", "fPIC", "fno-pic":
		f.PIC = name != "fno-pic"
	case "g", "gen-debug":
		f.DebugLines = true
	case "gdwarf2", "gdwarf-2", "gdwarf-3", "gdwarf-4", "gdwarf-5":
		f.DebugLines = true
		f.DWARFVersion, _ = strconv.Atoi(name[len(name)-1:])
	case "L", "keep-locals":
		f.KeepLocals = true
	case "noexecstack":
		f.Stack = gnu.StackNoExec
	case "execstack":
		f.Stack = gnu.StackExec
	case "W", "no-warn", "warn":
		f.quiet = name != "warn"
	case "fatal-warnings":
		f.fatalWarning = true
	case "v", "traditional-format", "mrelax", "mno-relax", "mpriv-spec", "mlittle-endian",
		"march-attr", "mno-arch-attr", "mcsr-check", "mno-csr-check",
		"compress-debug-sections", "nocompress-debug-sections",
		"no-pad-sections", "size-check", "generate-missing-build-notes", "reduce-memory-overheads", "hash-size":
		// None of these changes what the object does.
	default:
		return false
	}
	return true
}
