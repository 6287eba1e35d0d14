package vector_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

func TestRawInstructions(t *testing.T) {
	p := vector.NewPackage("main")
	bytewise := func(name string, op func(s vector.Strip, x, y vector.Vec) vector.Vec) *vector.Func {
		f := p.Func(name + "(x, y []uint8)")
		f.Fallback(name + "Loop")
		x, y := f.Slice("x"), f.Slice("y")
		f.Strip(x.Len(), func(s vector.Strip) { s.Store(x, op(s, s.Load(x), s.Load(y))) })
		return f
	}
	bytewise("saturate", func(s vector.Strip, x, y vector.Vec) vector.Vec {
		return s.Where(s.Ne(x, vector.Const(3))).Raw(riscv.AVSADDUVV, vector.Uint8, x, y)
	})
	bytewise("blend", func(s vector.Strip, x, y vector.Vec) vector.Vec {
		const roundUp, roundDown = 0, 2
		round := func(mode int) {
			s.Func().Raw(riscv.ACSRRWI, vector.None, vector.Const(int(riscv.CSR_VXRM)), vector.Const(mode))
		}
		round(roundDown)
		mean := s.Raw(riscv.AVAADDUVV, vector.Uint8, x, y)
		round(roundUp)
		wide := s.Raw(riscv.AVWMACCUVV, vector.Uint16, s.Convert(vector.Uint16, x), mean, y)
		return s.Raw(riscv.AVNCLIPUWI, vector.Uint8, wide, vector.Const(7))
	})
	// The emulator has no Zvbb and does not claim it, so the fallback must run.
	bytewise("andNot", func(s vector.Strip, x, y vector.Vec) vector.Vec {
		return s.Raw(riscv.AVANDNVV, vector.Uint8, x, y)
	})

	f := p.Func("pairs(x *uint8) int")
	f.Fallback("pairsLoop")
	f.Assume(riscv.ExtZbb)
	s := f.Lanes(5)
	fields := s.RawFields(riscv.AVLSSEG2E8V, vector.Uint8, f.Slice("x").Skip(1), vector.Const(7))
	s.Raw(riscv.AVSSEG2E8V, vector.None, fields[1], fields[0], f.Slice("x"))
	f.Return(f.Raw(riscv.ACPOP, vector.Int, s.RawScalar(riscv.AVMVXS, vector.Uint8, fields[1])))

	f = p.Func("countEqual(a, b string, after int8) int")
	equal := f.Var(f.Scalar("after").Convert(vector.Int))
	f.Strip(f.Slice("a").Len(), func(s vector.Strip) {
		f.Set(equal, s.Count(s.Eq(s.Load(f.Slice("a")), s.Load(f.Slice("b")))).Add(equal))
	})
	f.Return(equal)

	f = p.Func("length(text *uint8) int")
	f.Fallback("lengthLoop")
	s, at := f.Vector(), f.Var(f.Typed(vector.Int, vector.Const(0)))
	f.Forever(func() {
		bytes, n := s.RawFaultFirst(riscv.AVLE8FFV, vector.Uint8, f.Slice("text").From(at))
		first := s.FirstSet(s.Eq(bytes[0], vector.Const(0)))
		f.If(first.Ge(vector.Const(0)).And(first.Lt(n)), func() { f.Return(first.Add(at)) })
		f.Set(at, n.Add(at))
	})

	runEverywhere(t, p, "raw")
}

// rawOperands returns arguments that suit the instruction under some SEW.
func rawOperands(s vector.Strip, inst *riscv.Inst, sew riscv.SEW) (result vector.Elem, operands []vector.Operand) {
	f := s.Func()
	for i := range inst.Operands {
		o := &inst.Operands[i]
		var x vector.Operand
		elem := vector.Int64
		switch {
		case o.Class == riscv.ClassMask || o.Optional && o.Class >= riscv.ClassImm:
			continue
		case o.Class == riscv.ClassMem:
			x = f.Slice("p")
		case o.Class == riscv.ClassImm:
			least, _, _ := o.Range()
			x = vector.Const(least)
		case o.Class > riscv.ClassImm:
			x = vector.Const(1)
		case o.Class == riscv.ClassX:
			x = f.Scalar("n")
		case o.Class == riscv.ClassF:
			x, elem = f.Scalar("a"), vector.Float64
		case o.Class == riscv.ClassCarry || o.Shape == riscv.ShapeMaskBits:
			x, elem = s.Splat(vector.Bool, f.True()), vector.Bool
		default:
			elem = ir.Resized(vector.Uint8, o.EEW(sew))
			x = s.Splat(elem, vector.Const(1))
		}
		if i == 0 && o.Role&riscv.Def != 0 {
			result = elem
			if !ir.ReadsDestination(inst) {
				continue
			}
		}
		operands = append(operands, slices.Repeat([]vector.Operand{x}, ir.Fields(o))...)
	}
	return result, operands
}

func buildRaw(as obj.As, inst *riscv.Inst, sew riscv.SEW, lanes int) error {
	f := vector.NewPackage("p").Func("F(p *uint64, n int64, a float64)")
	s := f.Lanes(lanes)
	result, operands := rawOperands(s, inst, sew)
	keep := func(v vector.Scalar) { f.Store(f.Slice("p"), v.Convert(vector.Uint64)) }
	switch {
	case inst.Operand(riscv.ClassV) == nil && result == vector.None:
		f.Raw(as, result, operands...)
	case inst.Operand(riscv.ClassV) == nil:
		keep(f.Raw(as, result, operands...))
	case result == vector.None:
		s.Raw(as, result, operands...)
	case inst.Operands[0].Class != riscv.ClassV:
		keep(s.RawScalar(as, result, operands...))
	case inst.Is(riscv.TrimsVL):
		_, n := s.RawFaultFirst(as, result, operands...)
		keep(n)
	case result == vector.Bool:
		keep(s.Count(s.Raw(as, result, operands...)))
	default:
		keep(s.ReduceXor(s.RawFields(as, result, operands...)[0]))
	}
	ctxt := new(obj.Link)
	sym := ctxt.Lookup("F")
	if err := f.Progs(ctxt, sym); err != nil {
		return err
	}
	for p := sym.Func.Text; p.As != as; p = p.Link {
		if p.Link == nil {
			return errors.New("it is not in the code")
		}
	}
	riscv.Assemble(ctxt, sym, riscv.GoOptions{})
	return ctxt.Err()
}

func TestEachInstructionCanBeRaw(t *testing.T) {
	reached := 0
	for as, inst := range riscv.Insts() {
		if inst.Size != 4 || inst.Name == "" || inst.Ext == riscv.ExtXTheadVector || inst.Base != obj.AXXX ||
			inst.Is(riscv.Pseudo|riscv.Branches|riscv.Jumps|riscv.Stops|riscv.SetsVType) {
			continue
		}
		if as == riscv.AAMOCASQ || as == riscv.ASSPUSH || as == riscv.ASSPOPCHK { // they take only certain registers
			continue
		}
		isBase := func(o riscv.Operand) bool { return o.Parenthesized }
		if inst.Ext == riscv.ExtXSMTVDot || slices.ContainsFunc(inst.Operands, isBase) {
			assert.ErrorContains(t, buildRaw(as, inst, riscv.E8, 16), "cannot express", inst.Name)
			continue
		}
		var err error
	search:
		for _, lanes := range []int{4, 2, 8, 16, 32, 64, 128} {
			for _, sew := range []riscv.SEW{riscv.E64, riscv.E8, riscv.E32, riscv.E16} {
				if err = buildRaw(as, inst, sew, lanes); err == nil {
					break search
				}
			}
		}
		if assert.NoError(t, err, inst.Name) {
			reached++
		}
	}
	require.Greater(t, reached, 900)
}
