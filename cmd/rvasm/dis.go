package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/dis"
)

var disCommand = &command{
	name:    "dis",
	summary: "disassemble an ELF file, a Go object or hex",
	usage:   "[-syntax go|gnu] [-march ISA] [-s REGEXP] FILE",
	help: `Dis prints source that assembles to the same bytes as FILE, which is an ELF
object, library or program, a Go object or package archive, or text with
instructions in hexadecimal. The file - is standard input.`,
	example: "rvasm dis -s '^main\\.main$' prog\necho 02008157 8082 | rvasm dis -",
	run:     runDis,
}

func runDis(c *command, args []string) error {
	fs := c.flags()
	syntax := fs.String("syntax", "", "`go` or gnu (default go for what Go built, and else gnu)")
	march := fs.String("march", "",
		"the `ISA`, which decides between encodings that collide (default what the file says)")
	symbols := fs.String("s", "", "print only the symbols whose names match `regexp`")
	if err := c.parse(fs, args); err != nil {
		return err
	}
	if fs.NArg() != 1 {
		return usagef("takes one file")
	}
	if *syntax != "" && *syntax != "go" && *syntax != "gnu" {
		return usagef("-syntax is %q, not go or gnu", *syntax)
	}
	isa, err := riscv.ParseISA(*march)
	if *march != "" && err != nil {
		return usagef("-march: %v", err)
	}
	filter, err := regexp.Compile(*symbols)
	if err != nil {
		return usagef("-s: %v", err)
	}
	file, err := readBinary(fs.Arg(0))
	if err != nil {
		return err
	}
	opts := dis.Options{Syntax: riscv.GNUSyntax}
	if *syntax == "go" || *syntax == "" && file.Syntax == riscv.GoSyntax {
		opts.Syntax = riscv.GoSyntax
	}
	if *march != "" {
		file.ISA = isa
	}
	if *symbols != "" {
		opts.Keep = filter.MatchString
	}
	if err := file.Print(os.Stdout, opts); err != nil {
		return fmt.Errorf("%s: %w", fs.Arg(0), err)
	}
	return nil
}

func readBinary(path string) (*dis.File, error) {
	in := os.Stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		in = f
	}
	const copies = 4 // reading and printing take up to so many times the file's size
	limit := min(heapRoom()/copies, dis.MaxSize)
	data, err := io.ReadAll(io.LimitReader(in, limit+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) == 0:
		return nil, fmt.Errorf("%s: the file is empty", path)
	case int64(len(data)) > limit && limit < dis.MaxSize:
		return nil, fmt.Errorf(`%s: more than %d MiB, which is all that fits under "ulimit -v"`, path, limit>>20)
	}
	file, err := dis.Read(data)
	if hex, ok := errors.AsType[*dis.SyntaxError](err); ok {
		path = fmt.Sprintf("%s:%d", path, hex.Line)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}
