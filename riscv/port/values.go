package port

import (
	"maps"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// maxVLENB is the vector length in bytes for which a frame that scales with it is sized.
const maxVLENB = 4096 / 8

// A value is what is known of an integer register: n + scaled × VLEN/64.
type value struct {
	n, scaled int32
	origins   originSet
	kind      valueKind
	aligned   bool // it has been rounded down, and is at least that
}

// exact reports whether the value is n on every machine.
func (v value) exact() bool { return v.scaled == 0 && !v.aligned }

// register returns the register whose value in C a cOnly value is.
func (v value) register() obj.Reg { return riscv.ClassX.Reg(int(v.n)) }

// least returns the least that the value can be.
func (v value) least() int64 { return int64(v.n) + min(int64(v.scaled)*maxVLENB/8, 0) }

type valueKind uint8

const (
	unknown       valueKind = iota
	number                  // just that
	stackAddress            // sp at the function's entry, plus that
	returnAddress           // of the call that is n deep
	tableAddress            // somewhere in one of the origins
	tableOffset             // a relative entry of one of them
	codeAddress             // where one of them leads
	cOnly                   // what C keeps in the register numbered n, gp or tp, on some path
)

// registers is what is known of all integer registers.
type registers struct {
	x [32]value
	// saved has the tracked values that lie on the stack, by address. It is copied before a change.
	saved map[value]value
}

func (r *registers) get(reg obj.Reg) value {
	switch {
	case reg == riscv.REG_ZERO:
		return value{kind: number}
	case riscv.RegClass(reg) != riscv.ClassX:
		return value{}
	}
	return r.x[riscv.RegNum(reg)]
}

func (r *registers) sp() value { return r.get(riscv.REG_SP) }

// join keeps what is true of both r and other, and reports whether r changed.
func (r *registers) join(other *registers) (changed bool) {
	for i, v := range r.x {
		r.x[i] = v.join(other.x[i])
		changed = changed || r.x[i] != v
	}
	for _, saved := range []map[value]value{r.saved, other.saved} {
		for place := range saved {
			joined := r.saved[place].join(other.saved[place])
			if joined != r.saved[place] {
				r.save(place, joined)
				changed = true
			}
		}
	}
	return changed
}

func (v value) join(w value) value {
	switch {
	case v.kind == cOnly:
		return v
	case w.kind == cOnly:
		return w
	}
	v.origins |= w.origins
	w.origins = v.origins
	if v != w {
		return value{}
	}
	return v
}

// tracked reports whether v is followed through the stack.
func (v value) tracked() bool { return v.origins != 0 || v.kind == cOnly }

func (r *registers) save(place, v value) {
	if !v.tracked() && !r.saved[place].tracked() {
		return
	}
	saved := map[value]value{}
	maps.Copy(saved, r.saved)
	saved[place] = v
	if !v.tracked() {
		delete(saved, place)
	}
	r.saved = saved
}

// step applies p, which has that result, to the registers.
func (r *registers) step(p *obj.Prog, result value) {
	if p.As == riscv.ASD || p.As == riscv.ASW {
		place := r.get(p.To.Reg).plus(value{kind: number, n: int32(p.To.Offset)})
		if place.kind == stackAddress {
			r.save(place, r.get(p.From.Reg))
		}
	}
	for ref := range riscv.Regs(p, 0) {
		switch {
		case riscv.RegClass(*ref.Reg) != riscv.ClassX || ref.Role&riscv.Def == 0:
		case ref.Role&riscv.Use != 0 && incrementsBase(p):
			r.x[riscv.RegNum(*ref.Reg)] = r.incrementedBase(p)
		default:
			r.x[riscv.RegNum(*ref.Reg)] = result
		}
	}
}

// evaluate knows the instructions with which compilers and people size a frame.
func (r *registers) evaluate(p *obj.Prog) value {
	a, b := r.get(p.Reg), r.get(p.From.Reg)
	if p.From.Type == obj.TYPE_CONST {
		b = value{kind: number, n: int32(p.From.Offset)}
	}
	switch p.As {
	case riscv.ACSRRS:
		if riscv.CSR(p.Aux) == riscv.CSR_VLENB {
			return value{kind: number, scaled: 8}
		}
	case riscv.ALUI:
		return value{kind: number, n: b.n << 12}
	case riscv.AADD, riscv.AADDI, riscv.AADDIW:
		return a.plus(b)
	case riscv.ASUB:
		return a.plus(b.times(-1))
	case riscv.ASH1ADD:
		return a.times(2).plus(b)
	case riscv.ASH2ADD:
		return a.times(4).plus(b)
	case riscv.ASH3ADD:
		return a.times(8).plus(b)
	case riscv.ASLLI:
		return a.times(1 << min(b.n, 32))
	case riscv.ASRLI:
		if a.kind == number && a.n == 0 && a.scaled>>b.n<<b.n == a.scaled && a.scaled >= 0 {
			return value{kind: number, scaled: a.scaled >> b.n}
		}
	case riscv.AMUL:
		if a.exact() {
			a, b = b, a
		}
		if b.kind == number && b.exact() {
			return a.times(int64(b.n))
		}
	case riscv.AANDI:
		if a.kind == stackAddress && b.n < 0 {
			return a.plus(value{kind: number, n: b.n + 1, aligned: true})
		}
	}
	return value{}
}

func (v value) plus(w value) value {
	if v.kind > w.kind {
		v, w = w, v
	}
	switch {
	case v == (value{kind: number}):
		return w
	case v.kind != number || w.kind > stackAddress:
		return value{}
	}
	return newValue(w.kind, int64(v.n)+int64(w.n), int64(v.scaled)+int64(w.scaled), v.aligned || w.aligned)
}

func (v value) times(factor int64) value {
	if v.kind != number {
		return value{}
	}
	return newValue(number, int64(v.n)*factor, int64(v.scaled)*factor, false)
}

func newValue(kind valueKind, n, scaled int64, aligned bool) value {
	if n != int64(int32(n)) || scaled != int64(int32(scaled)) {
		return value{}
	}
	return value{n: int32(n), scaled: int32(scaled), kind: kind, aligned: aligned}
}
