package port

import (
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/riscv/source"
	"github.com/rvasm/rvasm/riscv/vet"
)

// fromGNU makes one unit of the functions, which any of the files may define.
func fromGNU(files []source.File, opts source.Options, funcs []*Func) *unit {
	u := newUnit(opts.Package, files...)
	u.fromC, u.funcs = true, funcs
	programs := u.assemble(files, opts)
	if u.ctxt.Errors == 0 {
		link(u.ctxt, programs)
	}
	if u.ctxt.Errors > 0 {
		return u
	}
	d := newData(u.ctxt, readCode(programs))
	for i, f := range funcs {
		symbol, entry, err := d.findFunction(f.symbol)
		if err != nil {
			u.ctxt.Errorf(u.filePos(), "%v", err)
			continue
		}
		if i == 0 {
			u.nameAfter(files, programs, symbol.Sect)
		}
		fn := function{unit: u, Func: f, data: d, entry: entry, pos: symbol.Pos}
		if err := fn.port(); err != nil {
			u.ctxt.Errorf(fn.pos, "cannot port %s: %v", f.symbol, err)
		}
		if u.ported > maxPorted {
			break
		}
	}
	if u.ctxt.Errors == 0 {
		u.vetPorted(files)
	}
	return u
}

// defaultISA returns rv64gc with the version of RVV that the file seems to be written for.
func defaultISA(file source.File) riscv.ISA {
	isa := riscv.ISA{}.With(riscv.ExtI, riscv.ExtM, riscv.ExtA, riscv.ExtD, riscv.ExtC, riscv.ExtZifencei)
	if file.NamesTHead() {
		return isa.With(riscv.ExtXTheadVector)
	}
	return isa.With(riscv.ExtV)
}

// assemble returns a program for each file, unless there is an error.
func (u *unit) assemble(files []source.File, opts source.Options) (programs []*gnu.Program) {
	var instructions, dataBytes int
	for _, file := range files {
		fileOpts := opts
		if opts.ISA == (riscv.ISA{}) {
			fileOpts.ISA = defaultISA(file)
		}
		program := file.ParseGNU(u.ctxt, fileOpts)
		if _, err := program.Assemble(); err != nil {
			return nil
		}
		for _, s := range program.Sections {
			instructions += countInstructions(s)
			dataBytes += len(s.P)
		}
		pos := obj.Pos{File: u.ctxt.File(file.Name)}
		if instructions > maxInstructions {
			u.ctxt.Errorf(pos, "more than the limit of %d instructions", maxInstructions)
			return nil
		}
		if dataBytes > gnu.MaxData {
			u.ctxt.Errorf(pos, "more than the limit of %d MiB of data in the source", gnu.MaxData>>20)
			return nil
		}
		u.isa = u.isa.Union(program.ISA)
		programs = append(programs, program)
	}
	return programs
}

func countInstructions(s *gnu.Section) (n int) {
	if !s.IsCode() || s.Func == nil {
		return 0
	}
	for p := s.Func.Text; p != nil; p = p.Link {
		if p.As == obj.ABYTES {
			n += int(p.To.Offset+3) / 4
		} else if p.As != obj.ANOP {
			n++
		}
	}
	return n
}

// nameAfter names the unit after the file that has the section, so that the order of the files does not matter.
func (u *unit) nameAfter(files []source.File, programs []*gnu.Program, section *obj.LSym) {
	for i, program := range programs {
		if slices.ContainsFunc(program.Sections, func(s *gnu.Section) bool { return s.LSym == section }) {
			u.file = files[i]
		}
	}
}

// vetPorted checks the ported functions. So it sees each with all that it calls, and nothing that it does not reach.
func (u *unit) vetPorted(files []source.File) {
	opts := vet.Options{
		Syntax: riscv.GNUSyntax,
		ISA:    u.isa,
		Ignore: source.Ignored(u.ctxt, files...),
		Needs:  u.noteNeed,
	}
	for _, s := range u.ctxt.Text {
		vet.Check(u.ctxt, s.Func.Text, opts)
	}
}
