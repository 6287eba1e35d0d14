package centry

import (
	"slices"

	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv" //lint:ignore ST1001 it is all instructions
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/steps"
)

const (
	word         = 8
	elementSize  = 4
	stackAlign   = 16
	argRegisters = 8
)

// A writer makes the functions. The steps keep Go's convention, under which they find
// their arguments on the stack and save no register; the entries adapt that to C's.
type writer struct {
	Kernel
	ctxt     *obj.Link
	written  map[obj.Reg]bool // the registers that steps use
	maxArgs  int
	messages *obj.LSym
}

func (w *writer) stepSym(name string) *obj.LSym { return w.ctxt.LookupStatic(w.Name + "_" + name) }

func (w *writer) step(f *vector.Func) error {
	sym := w.stepSym(f.Name())
	if err := f.Progs(w.ctxt, sym); err != nil {
		return err
	}
	sym.Set(obj.AttrNoSplit, true)
	w.maxArgs = max(w.maxArgs, int(sym.Func.Args)/word)
	for p := sym.Func.Text; p != nil; p = p.Link {
		for ref := range Regs(p, 0) {
			w.written[*ref.Reg] = true
		}
	}
	return nil
}

// preserved returns the return address and the registers of the steps that C expects to find unchanged.
func (w *writer) preserved() []obj.Reg {
	regs := []obj.Reg{REG_RA}
	for _, class := range []Class{ClassX, ClassF} {
		for _, n := range []int{8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27} {
			if w.written[class.Reg(n)] {
				regs = append(regs, class.Reg(n))
			}
		}
	}
	return regs
}

func moveOf(r obj.Reg) obj.As {
	if RegClass(r) == ClassF {
		return AMOVD
	}
	return AMOV
}

// argument returns where argument i lies, once SP has been lowered by frame.
func argument(i int, frame int64) obj.Arg {
	if i < argRegisters {
		return REG_A0 + obj.Reg(i)
	}
	return Mem(REG_SP, frame+int64(i-argRegisters)*word)
}

func (w *writer) newEntry(name string) *Func {
	return NewFunc(w.ctxt, name, obj.AttrNoSplit|obj.AttrNoFrame, 0, 0)
}

// jump ends f with a jump to a function that is local, as a shared library needs it.
func jump(f *Func, to *obj.LSym) {
	f.Add(AMOV, REG_T1, AddressOf(to))
	f.Add(AJALR, REG_ZERO, Mem(REG_T1, 0))
}

// body writes what both forms of an entry do with pointers. It returns null, for the sake of the form that checks.
func (w *writer) body(e entry) *obj.LSym {
	// The frame holds a word that Go's convention skips, the arguments of a step, the entry's own, and the preserved registers.
	slot := func(i int) obj.Addr { return Mem(REG_SP, int64(1+i)*word) }
	preserved, firstSaved := w.preserved(), w.maxArgs+len(e.buffers)
	frame := (slot(firstSaved+len(preserved)).Offset + stackAlign - 1) &^ (stackAlign - 1)
	f := w.newEntry(e.name + "_body")
	f.Sym.Set(obj.AttrStatic, true)
	f.Add(AADDI, REG_SP, REG_SP, Imm(-frame))
	for i, r := range preserved {
		f.Add(moveOf(r), slot(firstSaved+i), r)
	}
	for i := range e.buffers {
		f.Add(AMOV, REG_T0, argument(i, frame))
		f.Add(AMOV, slot(w.maxArgs+i), REG_T0)
	}
	call := func(c steps.Call) {
		for i, p := range c.Places {
			f.Add(AMOV, REG_T0, slot(w.maxArgs+slices.Index(e.buffers, p.Buffer)))
			if p.Offset != 0 {
				f.Add(AMOV, REG_T1, Imm(p.Offset*elementSize))
				f.Add(AADD, REG_T0, REG_T0, REG_T1)
			}
			f.Add(AMOV, slot(i), REG_T0)
		}
		for i, unit := range []int{c.Lo, c.Hi} {
			f.Add(AMOV, REG_T0, Imm(unit))
			f.Add(AMOV, slot(len(c.Places)+i), REG_T0)
		}
		f.Add(AMOV, REG_T1, AddressOf(w.stepSym(c.Func)))
		f.Add(AJALR, REG_RA, Mem(REG_T1, 0))
	}
	w.dispatch(f, e, call)
	for i, r := range preserved {
		f.Add(moveOf(r), r, slot(firstSaved+i))
	}
	f.Add(AADDI, REG_SP, REG_SP, Imm(frame))
	f.Add(AMOV, REG_A0, REG_ZERO)
	f.Add(obj.ARET)
	return f.Sym
}

// dispatch makes the calls of the program that suits the machine.
func (w *writer) dispatch(f *Func, e entry, call func(steps.Call)) {
	done := f.NewLabel()
	f.Add(ACSRRS, REG_T2, CSR_VLENB, REG_ZERO)
	for i, p := range w.Programs {
		next, last := f.NewLabel(), i == len(w.Programs)-1
		if !last {
			f.Add(AMOV, REG_T0, Imm(p.VLEN/8))
			f.Add(ABLTU, REG_T2, REG_T0, next)
		}
		calls := p.Run
		if e.packs {
			calls = p.Pack
		}
		for _, c := range calls {
			if slices.ContainsFunc(c.Places, func(p steps.Place) bool { return !slices.Contains(e.buffers, p.Buffer) }) {
				w.ctxt.Errorf(f.Sym.Pos, "%s needs a buffer that %s does not take", c.Func, e.name)
			}
			call(c)
		}
		if !last {
			f.Add(obj.AJMP, done)
			f.Place(next)
		}
	}
	f.Place(done)
}
