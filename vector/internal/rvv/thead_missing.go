package rvv

import (
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A signedness says how an integer is extended.
type signedness bool

const signed, unsigned signedness = true, false

// extensions has the instructions that extend integers by any factor.
var extensions = map[obj.As]signedness{
	riscv.AVSEXTVF2: signed, riscv.AVSEXTVF4: signed,
	riscv.AVZEXTVF2: unsigned, riscv.AVZEXTVF4: unsigned,
}

// replaceMissing does with other instructions what RVV 0.7.1 has none for.
func (l *legalizer) replaceMissing() {
	l.rewrite(func(in *inst) {
		state := in.config
		if sign, ok := extensions[in.as]; ok {
			l.resize(state, in.dst, state.sew, in.src[0], in.sourceSEW(), sign)
			return
		}
		switch in.as {
		case riscv.AVFREC7V: // the quotient is as good an estimate as any
			in.as, in.src[1], in.src[2] = riscv.AVFRDIVVF, l.one(state.sew), in.src[1]
		case riscv.AVFSLIDE1UPVF:
			in.as, in.src[1] = riscv.AVSLIDE1UPVX, l.x(riscv.AFMVXW, in.src[1])
		case riscv.AVFSLIDE1DOWNVF:
			in.as, in.src[1] = riscv.AVSLIDE1DOWNVX, l.x(riscv.AFMVXW, in.src[1])
		case riscv.AVMVXS: // it fills the upper bits with zeros
			lane := l.under(state, in.as, reg(l.newX()), in.src[0]).dst
			l.emit(copyAs, in.dst, l.extend(ir.Resized(ir.Int8, state.sew.Bits()), lane))
			return
		}
		switch {
		case !state.needed():
			l.replaceScalarHalf(in)
		case in.indexOperand() != nil:
			l.matchIndexWidth(in)
		case state.sew == riscv.E8 && in.row().Ext == riscv.ExtZve32f:
			l.convertBytes(in)
		default:
			l.retain(in)
		}
	})
}

// sourceSEW returns the width of the elements of in's first source.
func (in *inst) sourceSEW() riscv.SEW { return sewOf(in.row().Operands[1].EEW(in.config.sew)) }

// resize emits dst = x for integers of different widths, in the lanes of state, and returns dst.
func (l *legalizer) resize(state config, dst arg, to riscv.SEW, x arg, from riscv.SEW, sign signedness) arg {
	for from != to {
		next := from + 1
		if to < from {
			next = from - 1
		}
		result := dst
		if next != to {
			result = l.vectorFor(state.at(next))
		}
		switch {
		case next < from:
			l.under(state.at(next), riscv.AVNSRLWI, result, x.clashing(), imm(0))
		case sign == signed:
			l.under(state.at(from), riscv.AVWADDVX, result, x.clashing(), reg(zero))
		default:
			l.under(state.at(from), riscv.AVWADDUVX, result, x.clashing(), reg(zero))
		}
		x, from = result, next
	}
	return dst
}

// resized is like resize, into a new register.
func (l *legalizer) resized(state config, to riscv.SEW, x arg, from riscv.SEW) arg {
	return l.resize(state, l.vectorFor(state.at(to)), to, x, from, unsigned)
}

// one returns a register that holds 1.0 at that width.
func (l *legalizer) one(sew riscv.SEW) arg {
	elem := ir.Resized(ir.Float32, sew.Bits())
	return reg(l.once(invariant{elem: elem}, func() vreg {
		boxed := ir.FloatBits(elem, 1) | -1<<sew.Bits()
		return l.emit(riscv.AFMVDX, reg(l.newScalar(elem)), reg(l.loadConstant(boxed))).dst.reg
	}))
}

// convertBytes converts between bytes and float16 by way of 16-bit integers. No conversion runs at SEW 8.
func (l *legalizer) convertBytes(in *inst) {
	bytes, halves := in.config, in.config.at(riscv.E16)
	wide := l.vectorFor(halves)
	toFloat := func(as obj.As, sign signedness) {
		l.under(halves, as, in.dst, l.resize(bytes, wide, riscv.E16, in.src[0], riscv.E8, sign))
	}
	toInteger := func(as, clip obj.As) {
		l.under(halves, as, wide, in.src[0]).truncates = in.truncates
		l.under(bytes, clip, in.dst, wide.clashing(), imm(0))
	}
	switch in.as {
	case riscv.AVFWCVTFXV:
		toFloat(riscv.AVFCVTFXV, signed)
	case riscv.AVFWCVTFXUV:
		toFloat(riscv.AVFCVTFXUV, unsigned)
	case riscv.AVFNCVTXFW:
		toInteger(riscv.AVFCVTXFV, riscv.AVNCLIPWI)
	case riscv.AVFNCVTXUFW:
		toInteger(riscv.AVFCVTXUFV, riscv.AVNCLIPUWI)
	default:
		l.refuse(in, "it has no "+in.row().Name+" for bytes")
	}
}

// replaceScalarHalf does without the scalar instructions on float16. The
// boards have them, but the one emulator of RVV 0.7.1 does not, so they could not be tested.
func (l *legalizer) replaceScalarHalf(in *inst) {
	halfLane, singleLane := config{lanes: 1, sew: riscv.E16, ratio: 5}, config{lanes: 1, sew: riscv.E32, ratio: 5}
	switch in.as {
	case riscv.AFLH:
		load := l.emit(riscv.AMOVHU, reg(l.newX()), in.src[0])
		load.access = in.access
		l.box(in.dst, load.dst)
	case riscv.AFSH:
		l.emit(riscv.AMOVH, arg{}, in.src[1], l.x(riscv.AFMVXW, in.src[0])).access = in.access
	case riscv.AFMVHX:
		l.box(in.dst, in.src[0])
	case riscv.AFMVXH:
		l.emit(copyAs, in.dst, l.extend(ir.Int16, l.x(riscv.AFMVXW, in.src[0])))
	case riscv.AFCVTSH, riscv.AFCVTDH:
		half := l.under(halfLane, riscv.AVFMVVF, l.newGroup(1), in.src[0]).dst
		single := l.under(halfLane, riscv.AVFWCVTFFV, l.newGroup(1), half.clashing()).dst
		move := l.under(singleLane, riscv.AVFMVFS, in.dst, single)
		if in.as == riscv.AFCVTDH {
			move.dst = reg(l.newScalar(ir.Float32))
			l.emit(riscv.AFCVTDS, in.dst, move.dst)
		}
	case riscv.AFCVTHS:
		single := l.under(singleLane, riscv.AVFMVVF, l.newGroup(1), in.src[0]).dst
		half := l.under(halfLane, riscv.AVFNCVTFFW, l.newGroup(1), single.clashing()).dst
		l.under(halfLane, riscv.AVFMVFS, in.dst, half)
	default:
		l.retain(in)
	}
}

// box emits dst = the float16 in the low bits of x. A register holds it below ones.
func (l *legalizer) box(dst, x arg) {
	ones := l.once(invariant{elem: ir.Int}, func() vreg { return l.loadConstant(-1 << 16) })
	l.emit(riscv.AFMVDX, dst, l.x(riscv.AOR, x, reg(ones)))
}

// widenInLoads lets a load extend its elements where that is all that is done with them, which saves changes of state.
func (l *legalizer) widenInLoads() {
	if !l.widens {
		return
	}
	defs, uses := l.definitions(), make([][]*inst, len(l.regs))
	for in := range l.all() {
		in.reads(func(r *vreg, _ bool) { uses[*r] = append(uses[*r], in) })
	}
	for r, readers := range uses {
		if len(readers) == 0 {
			continue
		}
		extension := readers[0]
		sign, extends := extensions[extension.as]
		differs := func(in *inst) bool { return in.as != extension.as || in.config.sew != extension.config.sew }
		unfit := func(load *inst) bool { return !load.isPlainLoadFor(extension) }
		if !extends || slices.ContainsFunc(readers, differs) || slices.ContainsFunc(defs[r], unfit) {
			continue
		}
		wide, size := extension.config.sew, uint8(extension.config.registers())
		for _, load := range defs[r] {
			load.as = theadAccess(load.row(), sizeLetter(load.config.sew, sign))
			load.config, load.group = load.config.at(wide), size
		}
		for _, in := range readers {
			in.as, in.config, in.src[0].clash = copyAs, config{}, false
		}
		l.regs[r].size, l.regs[r].align = size, size
		l.widened = true
	}
}

// isPlainLoadFor reports whether in loads the elements that extension reads, in all lanes and by no index.
func (in *inst) isPlainLoadFor(extension *inst) bool {
	row := in.row()
	if !row.Is(riscv.Loads) || ir.Fields(&row.Operands[0]) != 1 || in.indexOperand() != nil {
		return false
	}
	return in.keep.reg == none && in.config.ratio == extension.config.ratio && in.config.sew == extension.sourceSEW()
}

// indexOperand returns the description of the offsets of an indexed load or store, and otherwise nil.
func (in *inst) indexOperand() *riscv.Operand {
	row := in.row()
	if row.Is(riscv.Loads|riscv.Stores) && len(row.Operands) > 2 && row.Operands[2].Class == riscv.ClassV {
		return &row.Operands[2]
	}
	return nil
}

// matchIndexWidth gives the offsets of an indexed access and its data one width, which is SEW in
// RVV 0.7.1. That takes offsets as signed, but the builder makes none that would differ for it.
func (l *legalizer) matchIndexWidth(in *inst) {
	state, loads := in.config, in.row().Is(riscv.Loads)
	data, index := state.sew, sewOf(in.indexOperand().EEW(state.sew))
	if index <= data {
		offsets := &in.src[2]
		if loads {
			offsets = &in.src[1]
		}
		if index < data {
			*offsets = l.resized(state, data, *offsets, index).clashing()
		}
		l.retain(in)
		return
	}
	in.config = state.at(index)
	in.group = uint8(in.config.registers())
	if !loads {
		in.as, in.src[0] = theadAccess(in.row(), sizeLetter(data, signed)), l.resized(state, index, in.src[0], data)
		l.retain(in)
		return
	}
	if in.keep.reg != none {
		in.keep = l.resized(state, index, in.keep, data)
	}
	dst := in.dst
	in.as, in.dst = theadAccess(in.row(), sizeLetter(data, unsigned)), l.vectorFor(in.config)
	l.retain(in)
	l.resize(state, dst, data, in.dst, index, unsigned)
}
