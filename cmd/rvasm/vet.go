package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/goasm"
	"github.com/rvasm/rvasm/riscv/source"
	"github.com/rvasm/rvasm/riscv/vet"
)

var vetCommand = &command{
	name:    "vet",
	summary: "find vector code that will trap, in either syntax",
	usage:   "[-march=ISA] [-I DIR] [-D NAME[=VALUE]] [-p PACKAGE] [-tags LIST] [-v] FILE.s|DIR|DIR/...",
	help: `Vet follows vtype through each function and reports the instructions that will
trap or that the specification reserves, with all that the assembler refuses.
A file with TEXT is in Go syntax, and any other in GNU syntax. A .S file goes
through the C preprocessor of $CC, or else of cc.

It takes any number of files and folders. Of a folder it checks the files that
Go's build constraints admit on riscv64, and DIR/... adds the folders below DIR.

A comment with vet:ignore silences the finding on its line, or on the next line
if it stands alone. The exit status is 1 if there is a finding.`,
	example: "rvasm vet -march=rv64gcv ./...",
	run:     runVet,
}

func runVet(c *command, args []string) error {
	fs := c.flags()
	opts := sourceFlags(fs, "every extension")
	tags := fs.String("tags", "", "a comma-separated `LIST` of build tags that are set when choosing a folder's files")
	verbose := fs.Bool("v", false, "say for each file how many instructions could not be judged")
	if err := c.parse(fs, args); err != nil {
		return err
	}
	if fs.NArg() == 0 {
		return usagef("no file to check")
	}
	paths, errs := findSources(fs.Args(), strings.Split(*tags, ","))
	var findings obj.Diagnostics
	var total vet.Coverage
	seen := map[obj.Diagnostic]bool{} // several files may include the same one
	for _, path := range paths {
		file, err := readSource(path, opts)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		opts.Coverage = new(vet.Coverage)
		for _, finding := range file.Vet(*opts) {
			if !seen[finding] {
				findings = append(findings, finding)
			}
			seen[finding] = true
		}
		total.Add(*opts.Coverage)
		if *verbose {
			printCoverage(path, *opts.Coverage)
		}
	}
	if *verbose && len(paths) > 1 {
		printCoverage("total", total)
	}
	if len(findings) > 0 {
		errs = append(errs, findings)
	}
	return errors.Join(errs...)
}

// findSources returns each file that the patterns name, once.
func findSources(patterns, tags []string) (paths []string, errs []error) {
	seen := map[string]bool{}
	for _, pattern := range patterns {
		found, err := source.Find(pattern, tags)
		if err != nil {
			errs = append(errs, err)
		} else if len(found) == 0 {
			fmt.Fprintf(os.Stderr, "rvasm vet: warning: %s has no assembly for riscv64\n", pattern)
		}
		for _, path := range found {
			if !seen[filepath.Clean(path)] {
				paths = append(paths, path)
			}
			seen[filepath.Clean(path)] = true
		}
	}
	return paths, errs
}

func printCoverage(name string, c vet.Coverage) {
	fmt.Printf("%s: %d of %d vector instructions not judged", name, c.Unjudged, c.Vector)
	if c.Partly > 0 {
		fmt.Printf(", %d more judged on some paths only", c.Partly)
	}
	if c.Undecoded > 0 {
		fmt.Printf(", and %d of the words in its code not decoded", c.Undecoded)
	}
	fmt.Println()
}

// sourceFlags defines the flags of the commands that read either syntax.
func sourceFlags(fs *flag.FlagSet, defaultISA string) *source.Options {
	opts := new(source.Options)
	marchHelp := "the target's `ISA`, such as rv64gcv_zvbb, rva23u64 or rv64gc_xtheadvector " +
		"(default " + defaultISA + ")"
	fs.Func("march", marchHelp, func(s string) (err error) {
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
