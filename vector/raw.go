package vector

import (
	"go/token"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/cpu"
	"github.com/rvasm/rvasm/riscv/vet"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// An Operand of a raw instruction is a [Value], or a [Slice] for an address.
type Operand interface{ isOperand() }

func (constant) isOperand() {}
func (Scalar) isOperand()   {}
func (Var) isOperand()      {}
func (Vec) isOperand()      {}
func (VecVar) isOperand()   {}
func (Slice) isOperand()    {}

// None is the result type of a raw instruction that writes no register.
const None = ir.Invalid

// Fallback names a Go function of the generated package, with f's signature,
// that runs wherever the vector code cannot. A function with raw instructions needs one.
func (f *Func) Fallback(name string) {
	if !token.IsIdentifier(name) || name == f.Name() {
		f.failf("%q cannot name the fallback of %s", name, f.Name())
	}
	f.fallback = name
}

// Assume promises that each machine with V that will run f has these extensions too.
// Otherwise, those that its raw instructions need are looked for at run time.
func (f *Func) Assume(extensions ...riscv.Ext) { f.assumed = append(f.assumed, extensions...) }

// Raw adds any vector instruction that leaves vl and vtype alone, and returns its
// destination as lanes of the type result. The builder allocates the registers, and takes SEW
// from the types.
//
// The operands follow the specification's order, without the destination and
// v0.t. An instruction that reads its destination, or leaves some of it as it
// was, takes that value first. An immediate is a [Const]; an address is a pointer, or a
// slice that is [Slice.Unchecked]. Under [Strip.Where] the other lanes are zero,
// or keep the first operand if that is the destination. An operand of one element
// or element group, such as the key of vaesem.vs, may have any fixed lanes.
//
// Fixed-point instructions round halves up, until a raw instruction sets vxrm.
// With vector crypto, strips keep whole element groups, and a call panics unless
// the number of elements is a multiple of the group.
//
//	high := s.Raw(riscv.AVMULHUVV, vector.Uint8, x, y)
func (s Strip) Raw(as obj.As, result Elem, operands ...Operand) Vec {
	s.requireFullLength(as)
	return Vec{s.f, s.f.raw(&s, as, riscv.ClassV, 1, result, operands)[0]}
}

func (s *Strip) requireFullLength(as obj.As) {
	f, inst := s.fn(), riscv.Info(as)
	if inst.Is(riscv.TrimsVL) {
		f.failf("%s may load fewer lanes; use RawFaultFirst, which tells how many", inst.GoName)
	}
}

// RawScalar is like Raw for a vector instruction that writes a scalar register.
func (s Strip) RawScalar(as obj.As, result Elem, operands ...Operand) Scalar {
	return Scalar{s.fn(), s.f.raw(&s, as, riscv.ClassX, 1, result, operands)[0]}
}

// RawFields is like Raw for a load of segments. A store of segments takes an operand for each field.
func (s Strip) RawFields(as obj.As, result Elem, operands ...Operand) []Vec {
	s.requireFullLength(as)
	return s.rawFields(as, result, operands)
}

// RawFaultFirst is like RawFields for a fault-only-first load, which stops short of
// memory that it cannot read, unless that is its first element. It also returns how
// many lanes it loaded. The others hold anything, and s keeps its length.
//
//	fields, n := s.RawFaultFirst(riscv.AVLE8FFV, vector.Uint8, p.From(i))
func (s Strip) RawFaultFirst(as obj.As, result Elem, operands ...Operand) (fields []Vec, n Scalar) {
	f := s.fn()
	if !riscv.Info(as).Is(riscv.TrimsVL) {
		f.failf("%s is not a fault-only-first load", riscv.Info(as).GoName)
	}
	fields = s.rawFields(as, result, operands)
	if f.err != nil {
		return fields, Scalar{f, f.invalid()}
	}
	op, count := fields[0].v.Def, f.ir.NewValue(ir.Temp, Int, f.block)
	count.Def, count.Site, op.Outs = op, op.Site, append(op.Outs, count)
	return fields, Scalar{f, count}
}

func (s Strip) rawFields(as obj.As, result Elem, operands []Operand) []Vec {
	f, n := s.fn(), 1
	all := riscv.Info(as).Operands
	if len(all) > 0 {
		n = ir.Fields(&all[0])
	}
	fields := make([]Vec, n)
	for i, v := range f.raw(&s, as, riscv.ClassV, n, result, operands) {
		fields[i] = Vec{f, v}
	}
	return fields
}

// Raw adds any scalar instruction but a jump or a branch; see [Strip.Raw]. Raw
// instructions keep their order if one of them has side effects, such as setting vxrm.
func (f *Func) Raw(as obj.As, result Elem, operands ...Operand) Scalar {
	return Scalar{f, f.raw(nil, as, riscv.ClassX, 1, result, operands)[0]}
}

// A rawInst is a raw instruction while its operands are matched with its row of the table.
type rawInst struct {
	*Func
	*riscv.Inst
	op   *ir.Op
	rest []Operand
	sews uint8 // the set of those that suit the types so far
}

// raw adds an instruction whose caller expects n results: vectors for ClassV, and else scalars.
func (f *Func) raw(s *Strip, as obj.As, class riscv.Class, n int, result Elem, operands []Operand) []*ir.Value {
	r := &rawInst{f, riscv.Info(as), &ir.Op{Code: ir.Raw, Raw: &ir.RawInst{As: as}}, operands, 1<<(riscv.E64+1) - 1}
	if s != nil {
		r.op.Shape, r.op.Mask = s.shape, s.active()
	}
	r.checkKind()
	sources := r.destination(class, n, result)
	for i := range sources {
		r.source(&sources[i])
	}
	if len(r.rest) > 0 {
		r.refuse("has %d operands too many", len(r.rest))
	}
	r.chooseSEW()
	if f.err != nil || result == None {
		f.emit(r.op)
		return slices.Repeat([]*ir.Value{f.invalid()}, n)
	}
	if class == riscv.ClassV {
		return f.emit(r.op, slices.Repeat([]Elem{result}, n)...).Outs
	}
	return []*ir.Value{f.emitScalar(r.op, result)}
}

func (r *rawInst) refuse(format string, args ...any) {
	r.failf("%s "+format, append([]any{r.GoName}, args...)...)
}

// takesPairs reports whether inst is one of the vendors' instructions with more operands than a raw one can have.
func takesPairs(inst *riscv.Inst) bool {
	isBase := func(o riscv.Operand) bool { return o.Parenthesized }
	return inst.Ext == riscv.ExtXSMTVDot || slices.ContainsFunc(inst.Operands, isBase)
}

func (r *rawInst) checkKind() {
	isVector := slices.ContainsFunc(r.Operands, func(o riscv.Operand) bool { return o.Class == riscv.ClassV })
	switch {
	case r.Size != 4 || r.Inst.Name == "" || r.Is(riscv.Pseudo) || r.Ext == riscv.ExtXTheadVector:
		r.failf("opcode %d %s is not a 32-bit machine instruction of RV64 with RVV 1.0", r.op.Raw.As, r.GoName)
	case r.Is(riscv.Branches | riscv.Jumps | riscv.Stops):
		r.refuse("changes the flow of control; use If, Loop, Break or Return")
	case r.Is(riscv.SetsVType):
		r.refuse("changes vl, which the builder keeps; use Strip or Lanes")
	case takesPairs(r.Inst):
		r.refuse("works on a pair of registers or updates its base, which the builder cannot express")
	case isVector && r.op.Shape == nil:
		r.refuse("is a vector instruction; use Strip.Raw")
	case !isVector && r.op.Shape != nil:
		r.refuse("is a scalar instruction; use Func.Raw")
	case r.op.Mask != nil && r.Operand(riscv.ClassMask) == nil:
		r.refuse("cannot be masked")
	}
	group := vet.ElementGroup(r.Inst)
	if group > 1 && r.op.Shape != nil {
		r.keepGroups(group)
	}
	r.ir.Ordered = r.ir.Ordered || r.Is(riscv.SideEffects)
	r.need(r.Ext, r.OrExt)
	r.need(r.AndExt, 0)
	if r.rawSite == nil {
		r.rawSite = r.pkg.here()
	}
}

// keepGroups sees to it that vl is a multiple of the instruction's element group.
func (r *rawInst) keepGroups(group int) {
	shape := r.op.Shape
	if shape.Lanes%group != 0 {
		r.refuse("works on groups of %d elements, and there are %d lanes", group, shape.Lanes)
	}
	shape.Family.KeepGroups(group)
	loop := shape.Loop()
	if loop != nil {
		loop.Group = max(loop.Group, group/shape.Family.Parts())
	}
}

// need notes that the machine must have ext, or else other.
func (r *rawInst) need(ext, other riscv.Ext) {
	switch pair := [2]riscv.Ext{ext, other}; {
	case cpu.Implied(ext):
	case other == 0 && !slices.Contains(r.needed, ext):
		r.needed = append(r.needed, ext)
	case other != 0 && !slices.Contains(r.alternatives, pair):
		r.alternatives = append(r.alternatives, pair)
	}
}

// destination matches the result, and returns the other operands.
func (r *rawInst) destination(class riscv.Class, n int, result Elem) []riscv.Operand {
	if len(r.Operands) == 0 || r.Operands[0].Role&riscv.Def == 0 {
		if result != None {
			r.refuse("has no result; pass None as its type")
		}
		return r.Operands
	}
	o := &r.Operands[0]
	switch {
	case result == None && o.Class == riscv.ClassX: // X0
	case !result.IsNumber() && result != Bool:
		r.refuse("needs a type for its result")
	case (o.Class == riscv.ClassV) != (class == riscv.ClassV) || ir.Fields(o) != n:
		r.refuse("has another kind of result: Raw gives a vector, RawScalar a scalar and RawFields segments")
	default:
		r.match(o, result)
	}
	if ir.ReadsDestination(r.Inst) && r.err == nil {
		r.op.Args = append(r.op.Args, r.operand(r.op.Shape, r.nextValue(), result))
	}
	return r.Operands[1:]
}

// match checks that o can hold the type elem.
func (r *rawInst) match(o *riscv.Operand, elem Elem) {
	isMask := o.Shape == riscv.ShapeMaskBits || o.Class == riscv.ClassCarry
	switch {
	case o.Class == riscv.ClassX || o.Class == riscv.ClassF:
		if elem.IsFloat() != (o.Class == riscv.ClassF) {
			r.refuse("cannot keep a %v in that class of register", elem)
		}
	case isMask != (elem == Bool):
		r.refuse("has a mask where a vector is given, or the reverse")
	case !isMask && o.Shape != riscv.ShapeWhole:
		for sew := riscv.E8; sew <= riscv.E64; sew++ {
			if o.EEW(sew) != elem.Bits() {
				r.sews &^= 1 << sew
			}
		}
	}
	if o.Class == riscv.ClassV {
		widen(r.op.Shape, elem)
	}
}

func (r *rawInst) next() Operand {
	if len(r.rest) == 0 {
		r.refuse("needs more operands")
		return nil
	}
	x := r.rest[0]
	r.rest = r.rest[1:]
	return x
}

func (r *rawInst) nextValue() Value {
	x, ok := r.next().(Value)
	if !ok {
		r.refuse("needs a value for that operand")
	}
	return x
}

func (r *rawInst) source(o *riscv.Operand) {
	switch {
	case r.err != nil || o.Class == riscv.ClassMask || o.Optional && len(r.rest) == 0:
	case o.Class == riscv.ClassMem:
		x, _ := r.next().(Slice)
		if x.base == nil || x.isChecked() {
			r.refuse("needs a pointer or an Unchecked slice for its address, since its reach is not known")
		}
		if r.Is(riscv.Stores) {
			r.requireWritable(x)
		}
		address := r.access(ir.Raw, x)
		r.op.Base, r.op.Index = address.Base, address.Index
	case o.Class >= riscv.ClassImm:
		c, ok := r.next().(constant)
		if !ok {
			r.refuse("needs a Const for its immediate")
		}
		r.op.Args = append(r.op.Args, r.constant(c, Int64))
	case o.Class == riscv.ClassX || o.Class == riscv.ClassF:
		x := r.nextValue()
		if c, ok := x.(constant); ok && o.Class == riscv.ClassX {
			x = r.Typed(Int64, c)
		}
		r.register(o, nil, x)
	default:
		for range ir.Fields(o) {
			x, shape := r.nextValue(), r.op.Shape
			if o.Shape == riscv.ShapeElement && hasFixedLanes(x) { // such as a round key
				shape = r.firstGroup(x)
			}
			r.register(o, shape, x)
		}
	}
}

// firstGroup returns the lanes of x that an operand of one element or element group takes.
func (r *rawInst) firstGroup(x Value) *ir.Shape {
	_, v := x.value()
	return &ir.Shape{Family: v.Shape.Family, Lanes: max(vet.ElementGroup(r.Inst), 1)}
}

func (r *rawInst) register(o *riscv.Operand, shape *ir.Shape, x Value) {
	args, elem := r.operands(shape, x)
	r.match(o, elem)
	r.op.Args = append(r.op.Args, args[0])
}

// float16ExtensionOf returns what a vector instruction needs to work on float16.
func float16ExtensionOf(as obj.As) riscv.Ext {
	if as == riscv.AVFWCVTFFV || as == riscv.AVFNCVTFFW {
		return riscv.ExtZvfhmin
	}
	return riscv.ExtZvfh
}

func (r *rawInst) chooseSEW() {
	if r.op.Shape == nil {
		return
	}
	for sew := riscv.E8; sew <= riscv.E64; sew++ {
		if r.sews>>sew&1 != 0 {
			r.op.Raw.SEW, r.op.Raw.AnySEW = sew, r.sews != 1<<sew
			isHalf := func(o riscv.Operand) bool { return o.Float && o.EEW(sew) == 16 }
			if slices.ContainsFunc(r.Operands, isHalf) && cpu.Implied(r.Ext) {
				r.need(float16ExtensionOf(r.op.Raw.As), 0)
			}
			if r.Ext == riscv.ExtZvknha && sew == riscv.E64 {
				r.need(riscv.ExtZvknhb, 0)
			}
			return
		}
	}
	r.refuse("has no SEW that suits the widths of these types")
}
