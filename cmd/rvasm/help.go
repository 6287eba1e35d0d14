package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
)

func printCommands(w io.Writer) {
	fmt.Fprint(w, "Rvasm assembles, checks and generates RISC-V code for Go programs.\n\n")
	fmt.Fprint(w, "usage: rvasm COMMAND [arguments]\n\n")
	for _, c := range commands() {
		fmt.Fprintf(w, "  %-9s %s\n", c.name, c.summary)
	}
	fmt.Fprint(w, "\nRun 'rvasm help COMMAND' for its flags and an example.\n")
}

// flags returns an empty flag set for [command.parse].
func (c *command) flags() *flag.FlagSet {
	fs := flag.NewFlagSet(c.name, flag.ContinueOnError)
	fs.SetOutput(io.Discard)
	return fs
}

// parse parses args, in which flags may follow files. Asked for help, it prints it and returns flag.ErrHelp.
func (c *command) parse(fs *flag.FlagSet, args []string) error {
	files := []string{"--"}
	for len(args) > 0 {
		if err := c.parseLeading(fs, args); err != nil {
			return err
		}
		rest, take := fs.Args(), min(1, fs.NArg())
		used := len(args) - len(rest)
		if used > 0 && args[used-1] == "--" {
			take = len(rest)
		}
		files, args = append(files, rest[:take]...), rest[take:]
	}
	return fs.Parse(files)
}

// parseLeading is like parse, but stops at the first argument that is no flag.
func (c *command) parseLeading(fs *flag.FlagSet, args []string) error {
	err := fs.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		return c.printHelp(fs)
	}
	if err != nil {
		return usageError(err.Error())
	}
	return nil
}

// printHelp prints the command's help with the flags of fs, and returns flag.ErrHelp.
func (c *command) printHelp(fs *flag.FlagSet) error {
	fmt.Printf("%s\n\n%s\n", strings.TrimSpace("usage: rvasm "+c.name+" "+c.usage), strings.TrimSpace(c.help))
	var flags strings.Builder
	fs.SetOutput(&flags)
	fs.PrintDefaults()
	if flags.Len() > 0 {
		fmt.Printf("\nFlags:\n%s", &flags)
	}
	fmt.Fprintf(os.Stdout, "\nExample:\n  %s\n", strings.ReplaceAll(strings.TrimSpace(c.example), "\n", "\n  "))
	return flag.ErrHelp
}

// A listFlag collects each value of a flag that may be repeated.
type listFlag []string

func (l *listFlag) String() string { return strings.Join(*l, " ") }

func (l *listFlag) Set(s string) error {
	*l = append(*l, s)
	return nil
}
