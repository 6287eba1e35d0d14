package rvv

import (
	"slices"
	"strconv"
	"strings"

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

// Signature returns what follows the name in the Go declaration of f's assembly.
func Signature(f *ir.Func) string { return f.Signature(paramNames(f)) }

// paramNames numbers the parameters if a name could be taken for a register, a macro or
// another slot, or would hide the panic with which builds without assembly define the function.
func paramNames(f *ir.Func) func(*ir.Param) string {
	if slices.ContainsFunc(f.Params, func(p *ir.Param) bool {
		return p.Name == "g" || p.Name == "panic" || p.Name[0] < 'a' || strings.HasPrefix(p.Name, "ret") ||
			strings.ContainsFunc(p.Name, func(r rune) bool { return r == '_' || r > 'z' })
	}) {
		return func(p *ir.Param) string { return "p" + strconv.Itoa(slices.Index(f.Params, p)) }
	}
	return func(p *ir.Param) string { return p.Name }
}

func (c *Code) layOutSlots() {
	add := func(p *ir.Param, name string, size int64, v *ir.Value) {
		c.args = (c.args + size - 1) / size * size
		c.slots = append(c.slots, slot{name, c.args, p, v})
		c.args += size
	}
	nameOf := paramNames(c.f)
	for _, p := range c.f.Params {
		switch p.Form {
		case ir.ByValue:
			add(p, nameOf(p), p.Elem.Size(), p.Value)
		case ir.Pointer, ir.Array:
			add(p, nameOf(p), wordSize, nil)
		case ir.Slice:
			add(p, nameOf(p)+"_base", wordSize, nil)
			add(p, nameOf(p)+"_len", wordSize, p.Value)
			if !p.IsString {
				c.args += wordSize
			}
		}
	}
	for i, r := range c.f.Results {
		name := "ret" + strconv.Itoa(i)
		if i == 0 {
			name, c.args = "ret", (c.args+wordSize-1)&^(wordSize-1)
		}
		add(r, name, r.Elem.Size(), nil)
	}
}

// moveOf returns the pseudo-instruction that loads or stores an elem. It moves a float16 as an integer.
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
		if v.Elem == ir.Float16 {
			return l.reinterpretScalar(ir.Float16, ir.Uint16, l.x(riscv.AMOVHU, from)).reg
		}
		return l.emit(moveOf(v.Elem, true), reg(l.newScalar(v.Elem)), from).dst.reg
	})
}

func (l *selector) basePointer(p *ir.Param) vreg {
	p = p.Declared()
	return l.once(invariant{param: p}, func() vreg {
		if p.IsLocal() {
			return l.localAddress(p)
		}
		return l.x(riscv.AMOV, l.slotOf(func(s slot) bool { return s.param == p })).reg
	})
}

func (l *selector) leave(results []*ir.Value) {
	for i, v := range results {
		to := l.slotOf(func(s slot) bool { return s.param == l.f.Results[i] })
		result := l.value(v)
		if v.Elem == ir.Float16 {
			result = l.x(riscv.AFMVXH, result)
		}
		l.emit(moveOf(v.Elem, false), arg{}, to, result)
	}
	l.jump(obj.ARET, nil)
}
