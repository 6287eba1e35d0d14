package riscv

import (
	"runtime"

	"github.com/rvasm/rvasm/obj"
)

// A Func is a Go function whose list of Progs is written by hand. Each Prog has
// the position of the Go line that added it, so errors point there.
type Func struct {
	Sym *obj.LSym

	ctxt  *obj.Link
	last  *obj.Prog
	lines map[uintptr]obj.Pos
}

// NewFunc starts the function TEXT name(SB), flags, $frame-args.
func NewFunc(ctxt *obj.Link, name string, flags obj.Attribute, frame int64, args int32) *Func {
	f := &Func{Sym: ctxt.Lookup(name), ctxt: ctxt, lines: map[uintptr]obj.Pos{}}
	pos := f.callerPos()
	if f.Sym.Has(obj.AttrOnList) {
		ctxt.Errorf(pos, "%s is already defined", name)
	}
	f.last = NewText(ctxt, f.Sym, flags, frame, args)
	f.last.Pos, f.Sym.Pos = pos, pos
	return f
}

// callerPos returns the position of the call of the method that calls it.
func (f *Func) callerPos() obj.Pos {
	var pcs [1]uintptr
	runtime.Callers(3, pcs[:])
	pos, ok := f.lines[pcs[0]]
	if !ok {
		frame, _ := runtime.CallersFrames([]uintptr{pcs[0]}).Next()
		pos = obj.Pos{File: f.ctxt.File(frame.File), Line: int32(frame.Line)}
		f.lines[pcs[0]] = pos
	}
	return pos
}

// Add appends an instruction, with operands as for [Fill], and returns it.
func (f *Func) Add(as obj.As, args ...obj.Arg) *obj.Prog {
	p := f.ctxt.Appendp(f.last)
	f.last, p.Pos = p, f.callerPos()
	if err := Fill(p, as, args...); err != nil {
		f.ctxt.Errorf(p.Pos, "%v", err)
		*p = obj.Prog{As: obj.ANOP, Pos: p.Pos}
	}
	return p
}

// NewLabel returns a label that branches can name before [Func.Place] gives it its place.
func (f *Func) NewLabel() *obj.Prog {
	label := f.ctxt.NewProg()
	label.As = obj.ANOP
	return label
}

// Place puts a label at the end of the function so far, and returns it.
func (f *Func) Place(label *obj.Prog) *obj.Prog {
	pos := f.callerPos()
	if label.Link != nil || label == f.last {
		f.ctxt.Errorf(pos, "the label already has its place, at line %d", label.Pos.Line)
		return label
	}
	label.Pos, f.last.Link, f.last = pos, label, label
	return label
}

// Assemble is [Assemble] for f. It returns all of the context's errors.
func (f *Func) Assemble(opts GoOptions) error {
	Assemble(f.ctxt, f.Sym, opts)
	return f.ctxt.Err()
}

// Param returns the operand name+offset(FP): an argument or a result.
func Param(name string, offset int64) obj.Addr {
	return obj.Addr{Type: obj.TYPE_MEM, Name: obj.NAME_PARAM, Sym: &obj.LSym{Name: name}, Offset: offset}
}

// Local returns the operand name+offset(SP), where offset is negative: a place in the frame.
func Local(name string, offset int64) obj.Addr {
	return obj.Addr{Type: obj.TYPE_MEM, Name: obj.NAME_AUTO, Sym: &obj.LSym{Name: name}, Offset: offset}
}

// AddressOf returns the operand $place, for MOV to load the address of a symbol or of memory.
func AddressOf(place obj.Arg) obj.Addr {
	a := place.Addr()
	a.Type = obj.TYPE_ADDR
	return a
}
