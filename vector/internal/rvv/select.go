package rvv

import (
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// A selector turns operations into instructions on virtual registers.
type selector struct {
	*Code
	attempt
	values []arg  // by Value.ID
	op     *ir.Op // the operation in hand
	cur    *block
	region *region
	err    error

	entry      *block   // runs first, and makes what never changes
	cold       []*block // those that end in a Return, set aside so that loops run straight through
	invariants map[invariant]vreg
	inV0       arg                // the mask that v0 holds, within cur
	computed   map[*ir.Value]bool // variables that now hold the result of arithmetic
	multiples  map[multiple]vreg
	shared     map[vreg]bool     // registers that hold more than one value
	padded     map[*ir.Value]arg // by table, its lanes followed by zeros
	rounding   roundingState
	slab       []inst

	// For strips that overlap:
	full  *ir.Shape // that of the strip in hand, if it has all lanes
	ahead vreg      // the bytes to add to the address of a load
	done  []*ir.Op  // loads whose results are there already
}

// An invariant names something that the entry block makes: a pointer parameter,
// a floating-point constant, the shuffle for records, or with none of these a vector length.
type invariant struct {
	param  *ir.Param
	record *ir.Record
	elem   ir.Elem
	bits   int64
}

func selectInsts(f *ir.Func, core *target.Core, how attempt) (*Code, error) {
	l := &selector{
		Code:    &Code{f: f.Fork(), core: core, regs: make([]regInfo, firstVirtual, f.NumValues+16)},
		attempt: how, values: make([]arg, f.NumValues), op: &ir.Op{Site: f.Site}, region: &region{},
		entry: &block{}, invariants: map[invariant]vreg{}, computed: map[*ir.Value]bool{},
		multiples: map[multiple]vreg{}, shared: map[vreg]bool{}, padded: map[*ir.Value]arg{},
		rounding: roundingOf(f),
	}
	l.regs[zero] = regInfo{class: riscv.ClassX, size: 1, align: 1, phys: riscv.REG_ZERO}
	l.regs[v0] = regInfo{class: riscv.ClassV, size: 1, align: 1, phys: riscv.REG_V0}
	l.layOutSlots()
	l.start(&block{weight: 1})
	l.block(f.Body)
	n := len(f.Body.Ops)
	if len(f.Results) == 0 && (n == 0 || f.Body.Ops[n-1].Code != ir.Return) {
		l.jump(obj.ARET, nil)
	}
	l.blocks = append(l.blocks, l.cold...)
	l.blocks[0].insts = append(l.entry.insts, l.blocks[0].insts...)
	l.setRoundingAtEntry()
	for i, b := range l.blocks {
		b.index = i
		if b.branch != nil {
			b.insts, b.branch, b.jumps = append(b.insts, b.branch), nil, true
		}
	}
	return l.Code, l.err
}

func (l *selector) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *selector) block(b *ir.Block) {
	for _, op := range b.Ops {
		switch l.op = op; {
		case slices.Contains(l.done, op):
		case op.Code >= ir.Loop:
			l.control(op)
		case op.Code == ir.Declare || op.Code == ir.Set:
			l.assign(op)
		case op.Code == ir.Raw:
			l.raw(op)
		case op.Shape == nil:
			l.scalar(op)
		case op.Code.Loads() || op.Code.Stores():
			l.vectorAccess(op)
		default:
			l.vector(op)
		}
		l.padTables(op)
	}
}

func (l *selector) newInst(as obj.As, dst arg, src ...arg) *inst {
	if len(l.slab) == 0 {
		l.slab = make([]inst, 64)
	}
	in := &l.slab[0]
	l.slab = l.slab[1:]
	in.as, in.dst, in.site, in.effect = as, dst, l.op.Site, dst.reg == none
	copy(in.src[:], src)
	return in
}

func (l *selector) emit(as obj.As, dst arg, src ...arg) *inst {
	in := l.newInst(as, dst, src...)
	l.cur.insts = append(l.cur.insts, in)
	return in
}

// named returns the opcode with the given mnemonic, for families of instructions that differ in a suffix.
func (l *selector) named(mnemonic string) obj.As {
	as := riscv.LookupGNU(mnemonic)
	if as == obj.AXXX {
		l.fail(l.op.Site.Errorf("the operation needs %s, which does not exist", strings.Clone(mnemonic)))
	}
	return as
}

func (l *selector) newX() vreg { return l.newReg(riscv.ClassX, 1, l.op.Site) }

func (l *selector) newScalar(elem ir.Elem) vreg {
	if elem.IsFloat() {
		return l.newReg(riscv.ClassF, 1, l.op.Site)
	}
	return l.newX()
}

// x emits an instruction that writes a new integer register.
func (l *selector) x(as obj.As, src ...arg) arg { return l.emit(as, reg(l.newX()), src...).dst }

// once returns the register that the entry block makes for key, by calling build there.
func (l *selector) once(key invariant, build func() vreg) vreg {
	r := l.invariants[key]
	if r == none {
		cur := l.cur
		l.cur = l.entry
		r = build()
		l.cur, l.invariants[key] = cur, r
	}
	return r
}

// value returns the register that holds v.
func (l *selector) value(v *ir.Value) arg {
	switch {
	case v.Kind == ir.Const && v.Elem.IsFloat():
		return reg(l.floatConstant(v.Elem, v.Bits))
	case v.Kind == ir.Const:
		return reg(l.constant(v.Bits))
	case v.Kind == ir.Sum:
		return reg(l.sum(v.Sum))
	case v.Kind == ir.Index:
		return reg(l.index(v))
	case v.Kind == ir.Arg && l.values[v.ID].reg == none:
		l.values[v.ID] = reg(l.loadArg(v))
	}
	return l.values[v.ID]
}

// assign lowers Declare and Set.
func (l *selector) assign(op *ir.Op) {
	variable, source := op.Args[0], op.Args[len(op.Args)-1]
	if op.Code == ir.Declare {
		variable = op.Out()
		if op.Shape == nil {
			l.values[variable.ID] = reg(l.newScalar(variable.Elem))
		} else {
			l.values[variable.ID] = l.newVector(variable.Elem)
		}
	}
	dst := l.values[variable.ID]
	if op.Shape == nil {
		l.emit(copyAs, dst, l.value(source))
		return
	}
	partial := variable.Shape.Length != op.Shape.Length || variable.Shape.Lanes != op.Shape.Lanes
	l.computed[variable] = l.isComputed(source) && !partial && op.Mask == nil
	if dst == l.inV0 {
		l.inV0 = arg{}
	}
	src := l.vectorValue(source)
	var in *inst
	switch last := l.onlyDefinition(source, src); {
	case op.Mask != nil:
		in = l.emitVector(riscv.AVMERGEVVM, variable.Elem, dst, dst, src, l.mask(op.Mask))
	case last != nil && (!partial || l.canKeepTail(last, dst)) && !last.clashesWith(dst.reg):
		in, last.dst = last, dst
	case partial:
		in = l.emitVector(riscv.AVMVVV, variable.Elem, dst, src)
	default:
		l.copyVector(variable.Elem, dst, src)
	}
	if partial {
		in.keep, in.alt = dst, obj.AXXX
		in.config.keeps |= riscv.TA
	}
}

// onlyDefinition returns the last instruction, if that made r, which holds v, in the
// lanes of the operation and for its use alone. It can then write the variable itself.
func (l *selector) onlyDefinition(v *ir.Value, r arg) *inst {
	if len(l.cur.insts) == 0 || l.shared[r.reg] || v.IsVector() && !l.isJustComputed(v) {
		return nil
	}
	last := l.cur.insts[len(l.cur.insts)-1]
	writesAll := last.dst == r && int(l.regs[r.reg].size) == l.groupSize(v.Elem)
	if !writesAll || !last.config.needed() || last.keep.reg == r.reg {
		return nil
	}
	return last
}

// isJustComputed reports whether the vector v serves only the operation in hand, and has its lanes.
func (l *selector) isJustComputed(v *ir.Value) bool {
	if v.Kind != ir.Temp || v.Uses > 1 || v.Shape != l.op.Shape {
		return false
	}
	return v.Def.Code != ir.Raw && !slices.Contains(l.done, v.Def)
}

// canKeepTail reports whether in can leave the lanes of dst that the operation does not cover.
func (l *selector) canKeepTail(in *inst, dst arg) bool {
	own := l.config(ir.Bool)
	_, sameLanes := own.merge(in.config)
	return sameLanes && (in.keep.reg == none || in.keep == dst)
}

func (in *inst) clashesWith(r vreg) (clashes bool) {
	in.reads(func(source *vreg, clash bool) { clashes = clashes || clash && *source == r })
	return clashes
}

// isComputed reports whether arithmetic made v, so that a NaN in it is the canonical, positive one.
func (l *selector) isComputed(v *ir.Value) bool {
	if v.Def == nil {
		return l.computed[v]
	}
	switch v.Def.Code {
	case ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Min, ir.Max, ir.MulAdd, ir.MulSub, ir.Sqrt, ir.AtLeast,
		ir.Minimum, ir.Maximum, ir.MulWide, ir.AddWide, ir.SubWide, ir.MulAddWide:
		return true
	case ir.Convert:
		return v.Def.Args[0].Elem != v.Elem
	}
	return false
}
