package vet

import (
	"math/bits"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A value is what an integer register may hold: some numbers, or some addresses
// that lead to code. The zero value is unknown.
type value struct {
	items     [maxChoices]int32 // numbers, or indices of graph.referents
	count     uint8
	isAddress bool
	complete  bool // it holds nothing else on any path
	fromVLEN  bool // it is computed from vlenb, and holds on the least machine of the target
}

// maxChoices bounds how often a register's value at one place can change. It is
// enough for a codec that passes one of its transforms to a common body.
const maxChoices = 8

func number(n int64) value {
	if n != int64(int32(n)) {
		return value{}
	}
	return value{items: [maxChoices]int32{int32(n)}, count: 1, complete: true}
}

func (v *value) choices() []int32 { return v.items[:v.count] }

func (v *value) isOneNumber() bool { return v.count == 1 && v.complete && !v.isAddress }

// constant returns the number that v is on every path and every machine.
func (v value) constant() (int32, bool) { return v.items[0], v.isOneNumber() && !v.fromVLEN }

func (v value) join(w value) value {
	if v.isAddress != w.isAddress {
		if w.isAddress {
			v = w
		}
		v.complete = false
		return v
	}
	v.complete = v.complete && w.complete
	v.fromVLEN = v.fromVLEN || w.fromVLEN
	for _, item := range w.choices() {
		switch {
		case slices.Contains(v.choices(), item):
		case v.count == maxChoices:
			v.complete = false
		default:
			v.items[v.count] = item
			v.count++
		}
	}
	return v
}

// A valueTable numbers the values, so that the registers of each block take little room.
type valueTable struct {
	list []value
	ids  map[value]valueID
}

// A valueID is an index of a valueTable. Zero is the unknown value.
type valueID uint32

func newValueTable() *valueTable {
	return &valueTable{list: []value{{}}, ids: map[value]valueID{}}
}

func (t *valueTable) id(v value) valueID {
	if v.count == 0 {
		return 0
	}
	id, ok := t.ids[v]
	if !ok {
		id = valueID(len(t.list))
		t.ids[v] = id
		t.list = append(t.list, v)
	}
	return id
}

// registers is what is known of the integer registers. It is nil for code in which that decides nothing.
type registers struct {
	table *valueTable
	x     [32]valueID
}

func (r *registers) get(reg obj.Reg) value {
	switch {
	case reg == riscv.REG_ZERO:
		return number(0)
	case r == nil || riscv.RegClass(reg) != riscv.ClassX:
		return value{}
	}
	return r.table.list[r.x[riscv.RegNum(reg)]]
}

// operand returns the value of an immediate or a register.
func (r *registers) operand(a obj.Addr) value {
	switch {
	case a.Type == obj.TYPE_CONST && a.Sym == nil:
		return number(a.Offset)
	case a.Type == obj.TYPE_REG:
		return r.get(a.Reg)
	}
	return value{}
}

// constant returns the number that an operand is on every path.
func (r *registers) constant(a obj.Addr) (int32, bool) {
	if r == nil && a.Type == obj.TYPE_REG {
		return 0, a.Reg == riscv.REG_ZERO
	}
	return r.operand(a).constant()
}

func (r *registers) clone() *registers {
	if r == nil {
		return nil
	}
	copied := *r
	return &copied
}

// join adds the paths of other to those of r, and reports whether r changed.
func (r *registers) join(other *registers) bool {
	if r == nil {
		return false
	}
	old := r.x
	for i, id := range other.x {
		if id != old[i] {
			r.x[i] = r.table.id(r.table.list[old[i]].join(r.table.list[id]))
		}
	}
	return r.x != old
}

// clobber forgets the registers that other code may have changed: all, or all but s0 to s11.
func (r *registers) clobber(keepSaved bool) {
	if r == nil {
		return
	}
	for i := range r.x {
		reg := riscv.ClassX.Reg(i)
		saved := reg == riscv.REG_S0 || reg == riscv.REG_S1 || riscv.REG_S2 <= reg && reg <= riscv.REG_S11
		if !saved || !keepSaved {
			r.x[i] = 0
		}
	}
}

// step moves r past p.
func (r *registers) step(p *obj.Prog, g *graph) {
	if isData(p) || isSystemCall(p) {
		r.clobber(isSystemCall(p))
		return
	}
	for ref := range riscv.Regs(p, 0) {
		if ref.Role&riscv.Def != 0 && riscv.RegClass(*ref.Reg) == riscv.ClassX {
			r.x[riscv.RegNum(*ref.Reg)] = r.table.id(r.result(*p, g))
		}
	}
}

// result returns what p writes to its integer register. An address stays the
// same value through the sums and loads that lead from a table to its entries.
func (r *registers) result(p obj.Prog, g *graph) value {
	if takesAddress(&p) {
		return g.addressOf(p.From.Sym)
	}
	riscv.Unalias(&p)
	a, b := r.get(p.Reg), r.operand(p.From)
	switch p.As {
	case riscv.AMOV, riscv.AMOVW, riscv.AMOVWU, riscv.ALD, riscv.ALW, riscv.ALWU, riscv.ALH, riscv.ALHU:
		if p.From.Type == obj.TYPE_MEM {
			return firstAddress(r.get(p.From.Reg), value{})
		}
		if p.As == riscv.AMOV {
			return b
		}
	case riscv.ACSRRS:
		if riscv.CSR(p.Aux) == riscv.CSR_VLENB {
			vlenb := number(int64(LeastVLEN(g.isa) / 8))
			vlenb.fromVLEN = true
			return vlenb
		}
	case riscv.ACLZ:
		a = b // its only operand
	case riscv.ACLI, riscv.ACMV:
		return b
	case riscv.AADD, riscv.AADDI, riscv.AADDUW, riscv.ASH1ADD, riscv.ASH2ADD, riscv.ASH3ADD,
		riscv.ASH2ADDUW, riscv.ASH3ADDUW:
		if a.isAddress || b.isAddress {
			return firstAddress(a, b)
		}
		if p.As == riscv.AADDI && b == number(0) {
			return a
		}
	}
	if !a.isOneNumber() || !b.isOneNumber() {
		return value{}
	}
	result := compute(p.As, int64(a.items[0]), int64(b.items[0]))
	result.fromVLEN = a.fromVLEN || b.fromVLEN
	return result
}

// decides reports whether the branch p is taken, if that is the same on every path.
func (r *registers) decides(p obj.Prog) (taken, ok bool) {
	riscv.Unalias(&p)
	x, xKnown := r.get(p.From.Reg).constant()
	y, yKnown := r.get(p.Reg).constant()
	if !xKnown || !yKnown {
		return false, false
	}
	switch p.As {
	case riscv.ABEQ:
		return x == y, true
	case riscv.ABNE:
		return x != y, true
	case riscv.ABLT:
		return x < y, true
	case riscv.ABGE:
		return x >= y, true
	case riscv.ABLTU:
		return uint32(x) < uint32(y), true
	case riscv.ABGEU:
		return uint32(x) >= uint32(y), true
	}
	return false, false
}

func firstAddress(a, b value) value {
	switch {
	case a.isAddress:
		return a
	case b.isAddress:
		return b
	}
	return value{}
}

// compute knows the instructions with which code puts a vtype or a length together.
func compute(as obj.As, x, y int64) value {
	switch as {
	case riscv.AADD, riscv.AADDI, riscv.AADDW, riscv.AADDIW:
		return number(x + y)
	case riscv.ASUB, riscv.ASUBW:
		return number(x - y)
	case riscv.AAND, riscv.AANDI:
		return number(x & y)
	case riscv.AOR, riscv.AORI:
		return number(x | y)
	case riscv.AXOR, riscv.AXORI:
		return number(x ^ y)
	case riscv.AMIN:
		return number(min(x, y))
	case riscv.AMAX:
		return number(max(x, y))
	case riscv.ACLZ:
		return number(int64(bits.LeadingZeros64(uint64(x))))
	case riscv.ASLLI:
		return number(x << min(y&63, 32)) // 32 is enough to leave the range of a number
	case riscv.ASRLI:
		return number(int64(uint64(x) >> (y & 63)))
	}
	return value{}
}
