package rvv

import (
	"slices"
	"strconv"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A slot is a word of the arguments or results, which Go's ABI0 passes on the stack.
type slot struct {
	name   string // as go vet wants it
	offset int64
	param  *ir.Param
	value  *ir.Value // nil for a pointer or a result
}

const wordSize = 8

func (c *Code) layOutSlots() {
	add := func(p *ir.Param, name string, size int64, v *ir.Value) {
		c.args = (c.args + size - 1) / size * size
		c.slots = append(c.slots, slot{name, c.args, p, v})
		c.args += size
	}
	for _, p := range c.f.Params {
		switch p.Form {
		case ir.ByValue:
			add(p, p.Name, p.Elem.Size(), p.Value)
		case ir.Pointer:
			add(p, p.Name, wordSize, nil)
		case ir.Slice:
			add(p, p.Name+"_base", wordSize, nil)
			add(p, p.Name+"_len", wordSize, p.Value)
			c.args += wordSize
		}
	}
	for i, r := range c.f.Results {
		name := r.Name
		if i == 0 {
			c.args = (c.args + wordSize - 1) &^ (wordSize - 1)
		}
		if name == "" {
			if name = "ret"; i > 0 {
				name += strconv.Itoa(i)
			}
		}
		add(r, name, r.Elem.Size(), nil)
	}
}

// moveOf returns the pseudo-instruction that loads or stores an elem.
func moveOf(elem ir.Elem, load bool) obj.As {
	switch {
	case elem == ir.Float32:
		return riscv.AMOVF
	case elem == ir.Float64:
		return riscv.AMOVD
	case load && !elem.IsSigned():
		return [...]obj.As{riscv.AMOVBU, riscv.AMOVHU, riscv.AMOVWU, riscv.AMOV}[log2(elem.Bits())-3]
	}
	return [...]obj.As{riscv.AMOVB, riscv.AMOVH, riscv.AMOVW, riscv.AMOV}[log2(elem.Bits())-3]
}

func (l *selector) slotOf(match func(slot) bool) arg {
	return arg{kind: argSlot, imm: int64(slices.IndexFunc(l.slots, match))}
}

func (l *selector) loadArg(v *ir.Value) vreg {
	return l.once(invariant{elem: ir.Int, bits: int64(v.ID)}, func() vreg {
		from := l.slotOf(func(s slot) bool { return s.value == v })
		return l.emit(moveOf(v.Elem, true), reg(l.newScalar(v.Elem)), from).dst.reg
	})
}

func (l *selector) basePointer(p *ir.Param) vreg {
	return l.once(invariant{param: p}, func() vreg {
		return l.x(riscv.AMOV, l.slotOf(func(s slot) bool { return s.param == p })).reg
	})
}

func (l *selector) leave(results []*ir.Value) {
	for i, v := range results {
		to := l.slotOf(func(s slot) bool { return s.param == l.f.Results[i] })
		l.emit(moveOf(v.Elem, false), arg{}, to, l.value(v))
	}
	l.jump(obj.ARET, nil)
}
