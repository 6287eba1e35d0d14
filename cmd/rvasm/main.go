// Rvasm assembles, checks and generates RISC-V code for Go programs.
// Run "rvasm help" for its commands.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
)

// A command is one verb of rvasm.
type command struct {
	name    string
	summary string // one line for the list of commands
	usage   string // what follows "rvasm NAME"
	help    string // a paragraph or two, and the flags if the flag package does not parse them
	example string
	run     func(c *command, args []string) error
}

// commands lists the verbs in the order of "rvasm help".
func commands() []*command {
	return []*command{
		modelCommand,
		runCommand,
		kernelCommand,
		costCommand,
		asmCommand,
		toolexecCommand,
		forkCommand,
		gasCommand,
		disCommand,
		vetCommand,
		portCommand,
		versionCommand,
	}
}

// A usageError is a mistake on the command line, as against one in the input.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// An exitStatus ends the run with that status and no further message.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() { os.Exit(run(forkArgs())) }

func run(args []string) int {
	if len(args) == 0 {
		printCommands(os.Stderr)
		return 2
	}
	name, args := args[0], args[1:]
	switch name {
	case "-version", "--version":
		name = "version"
	case "help", "-h", "-help", "--help":
		if len(args) == 0 {
			printCommands(os.Stdout)
			return 0
		}
		name, args = args[0], append(args[1:], "-help")
	}
	for _, c := range commands() {
		if c.name == name {
			return c.report(c.run(c, args))
		}
	}
	fmt.Fprintf(os.Stderr, "rvasm: unknown command %q; run 'rvasm help'\n", name)
	return 2
}

// report prints the outcome of a command and returns its exit status.
func (c *command) report(err error) int {
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(os.Stderr, "rvasm %s: %v\n", c.name, err)
		fmt.Fprintf(os.Stderr, "usage: rvasm %s %s\nRun 'rvasm help %[1]s' for more.\n", c.name, c.usage)
		return 2
	}
	fmt.Fprintln(os.Stderr, err)
	return 1
}
