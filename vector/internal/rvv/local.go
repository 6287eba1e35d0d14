package rvv

import (
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// localAddress emits the address of a table, or of a buffer, which takes its place in the frame here.
func (l *selector) localAddress(p *ir.Param) vreg {
	if p.Form == ir.Table {
		return l.x(riscv.AMOV, arg{kind: argTable, imm: int64(slices.Index(l.f.Locals, p))}).reg
	}
	place := arg{kind: argBuffer, imm: l.spills}
	l.spills += (p.Value.Bits*p.Elem.Size() + wordSize - 1) / wordSize
	return l.x(riscv.AMOV, place).reg
}

// table defines a local as a constant that only the function's own file sees.
func (e *emitter) table(number int64) *obj.LSym {
	p := e.f.Locals[number]
	sym := e.ctxt.LookupStatic(fmt.Sprintf("%s_table%d", e.cursym.Name, number))
	if sym.P == nil {
		sym.Type, sym.P, sym.Size, sym.Align = obj.SRODATA, p.Data, int64(len(p.Data)), int32(p.Alignment())
		sym.Pos = e.pos
		e.ctxt.Data = append(e.ctxt.Data, sym)
	}
	return sym
}
