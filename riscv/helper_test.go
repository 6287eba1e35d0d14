package riscv_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// Features for llvm-mc: everything 32 bits long, and the two sets of 16-bit instructions that collide.
const (
	wholeFeatures = "+m,+a,+f,+d,+q,+b,+v,+h,+zicbom,+zicbop,+zicboz," +
		"+experimental-zicfilp,+experimental-zicfiss,+zicond," +
		"+zifencei,+zihintntl,+zihintpause,+zimop,+zabha,+zacas,+zawrs,+zfa,+zfbfmin,+zfh,+zbc,+zk,+zks,+zvbb,+zvbc," +
		"+zvfbfwma,+zvfh,+zvkng,+zvks,+smctr,+smrnmi,+svinval," +
		"+xsmtvdot,+xtheadba,+xtheadbb,+xtheadbs,+xtheadcmo,+xtheadcondmov,+xtheadfmemidx,+xtheadmac," +
		"+xtheadmemidx,+xtheadmempair,+xtheadsync"
	shortFeatures = wholeFeatures + ",+c,+zcb,+zcmop"
	pushFeatures  = "+zcmp,+zcmt"
)

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// scaled returns n, or 20 times that in a long run.
func scaled(n int) int {
	if asmtest.Long() {
		return 20 * n
	}
	return n
}

// gnuText prints p for other assemblers. It is apart from package gnu, so that these tests see the table alone.
func gnuText(p *obj.Prog) string {
	inst := riscv.Info(p.As)
	name := inst.Name
	var args []string
	for _, o := range inst.Operands {
		a := o.Get(p)
		switch {
		case o.Class == riscv.ClassOrdering && a.Offset != 0:
			name += "." + riscv.Ordering(a.Offset).String()
		case o.Parenthesized:
			args = append(args, "("+operandText(o.Class, a)+")")
		case o.Class != riscv.ClassOrdering && a.Type != obj.TYPE_NONE:
			args = append(args, operandText(o.Class, a))
		}
	}
	return strings.TrimSpace(name + " " + strings.Join(args, ", "))
}

func operandText(class riscv.Class, a obj.Addr) string {
	switch class {
	case riscv.ClassX, riscv.ClassF, riscv.ClassV, riscv.ClassCarry:
		return riscv.GNUSyntax.RegName(a.Reg)
	case riscv.ClassMask:
		return riscv.GNUSyntax.RegName(a.Reg) + ".t"
	case riscv.ClassMem:
		return fmt.Sprintf("%d(%s)", a.Offset, riscv.GNUSyntax.RegName(a.Reg))
	case riscv.ClassUpper:
		if -1<<19 <= a.Offset && a.Offset < 0 {
			a.Offset += 1 << 20
		}
	case riscv.ClassVType:
		return riscv.VType(a.Offset).String()
	case riscv.ClassTHeadVType:
		return riscv.THeadVType(a.Offset).String()
	case riscv.ClassRounding:
		return riscv.Rounding(a.Offset).String()
	case riscv.ClassFence:
		return riscv.FenceSet(a.Offset).String()
	case riscv.ClassFloatConst:
		return riscv.FloatConst(a.Offset).String()
	case riscv.ClassRegList:
		if a.Offset > 5 {
			return fmt.Sprintf("{ra, s0-s%d}", a.Offset-5+a.Offset/15)
		}
		return map[int64]string{4: "{ra}", 5: "{ra, s0}"}[a.Offset]
	}
	return fmt.Sprint(a.Offset)
}

func encode(t testing.TB, p *obj.Prog) []byte {
	t.Helper()
	bits, err := riscv.Encode(p, riscv.GNUSyntax)
	require.NoError(t, err)
	return binary.LittleEndian.AppendUint32(nil, bits)[:riscv.Info(p.As).Size]
}

// span links the Progs into a list and assembles it.
func span(opts riscv.Options, progs ...*obj.Prog) (*obj.LSym, error) {
	for i, p := range progs[1:] {
		progs[i].Link = p
	}
	var ctxt obj.Link
	sym := &obj.LSym{Name: "f", Func: &obj.FuncInfo{Text: progs[0]}}
	riscv.Span(&ctxt, sym, opts)
	return sym, ctxt.Err()
}

func prog(as obj.As, args ...obj.Arg) *obj.Prog {
	p := new(obj.Prog)
	if err := riscv.Fill(p, as, args...); err != nil {
		panic(err)
	}
	return p
}
