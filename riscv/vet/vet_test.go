package vet_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/vet"
)

func prog(as obj.As, args ...obj.Arg) *obj.Prog {
	p := new(obj.Prog)
	if err := Fill(p, as, args...); err != nil {
		panic(err)
	}
	return p
}

// list links the Progs and numbers their lines from 1.
func list(progs ...*obj.Prog) *obj.Prog {
	for i, p := range progs {
		p.Pos.Line = int32(i + 1)
		if i > 0 {
			progs[i-1].Link = p
		}
	}
	return progs[0]
}

// droppable returns the lines of the setters that change nothing, and of those that keep vl.
func droppable(first *obj.Prog) (redundant, keepsVL []int32) {
	for p, state := range vet.Flow(first) {
		if state.Redundant(p) {
			redundant = append(redundant, p.Pos.Line)
		}
		if state.KeepsVL(p) {
			keepsVL = append(keepsVL, p.Pos.Line)
		}
	}
	return redundant, keepsVL
}

func TestRedundantSetters(t *testing.T) {
	m1, m2, halves := NewVType(E32, M1, TA|MA), NewVType(E32, M2, TA|MA), NewVType(E16, MF2, TA|MA)
	set := func(rd, avl obj.Reg, vt VType) *obj.Prog { return prog(AVSETVLI, rd, avl, vt) }
	loop, join := prog(obj.ANOP), prog(obj.ANOP)
	first := list(
		set(REG_T0, REG_A0, m1),
		set(REG_T0, REG_A0, m1),       // 2: the same again
		set(REG_ZERO, REG_T0, m1),     // 3: asks for vl itself
		set(REG_T1, REG_A0, m1),       // has a new result
		set(REG_ZERO, REG_A0, halves), // 5: keeps vl alone
		prog(AADDI, REG_A0, REG_A0, Imm(1)),
		set(REG_ZERO, REG_A0, halves), // asks for another length
		prog(AVSETIVLI, REG_ZERO, Imm(4), m2),
		loop,
		prog(AVSETIVLI, REG_ZERO, Imm(4), m2), // 10: on both ways into the loop
		prog(ABNEZ, REG_A1, loop),
		prog(ABEQZ, REG_A2, join),
		prog(AVLE32FFV, REG_V2, Mem(REG_A3, 0)),
		join,
		prog(AVSETIVLI, REG_ZERO, Imm(4), m2), // vl may have been trimmed
		prog(obj.ACALL, &obj.LSym{Name: "f"}),
		prog(AVSETIVLI, REG_ZERO, Imm(4), m2),
	)
	redundant, keepsVL := droppable(first)
	assert.Equal(t, []int32{2, 3, 10}, redundant)
	assert.Equal(t, []int32{2, 3, 4, 5, 10}, keepsVL)
}

// In RVV 0.7.1 a length of X0 asks for VLMAX, also where the result is X0.
func TestRedundantTHeadSetters(t *testing.T) {
	const e32m1, e16m1, e64m2 = THeadVType(8), THeadVType(4), THeadVType(13)
	set := func(rd, avl obj.Reg, vt THeadVType) *obj.Prog { return prog(ATHVSETVLI, rd, avl, vt) }
	first := list(
		set(REG_T0, REG_A0, e32m1),
		set(REG_ZERO, REG_T0, e32m1),   // 2: asks for vl itself
		set(REG_ZERO, REG_A0, e64m2),   // 3: keeps vl alone
		set(REG_ZERO, REG_ZERO, e64m2), // asks for VLMAX
		set(REG_ZERO, REG_ZERO, e64m2), // 5: and again
		set(REG_ZERO, REG_ZERO, e16m1),
		prog(ATHVLEFFV, REG_V2, Mem(REG_A3, 0)),
		set(REG_ZERO, REG_ZERO, e16m1), // vl may have been trimmed
	)
	redundant, keepsVL := droppable(first)
	assert.Equal(t, []int32{2, 5}, redundant)
	assert.Equal(t, []int32{2, 3, 5}, keepsVL)

	var ctxt obj.Link
	vet.Check(&ctxt, first, vet.Options{})
	assert.NoError(t, ctxt.Err())
}

func BenchmarkCheck(b *testing.B) {
	for _, n := range []int{100, 10_000, 100_000} {
		var progs []*obj.Prog
		outer := prog(obj.ANOP)
		for progs = append(progs, outer); len(progs) < n; {
			top := prog(obj.ANOP)
			progs = append(progs, top, prog(AVSETVLI, REG_T0, REG_A2, NewVType(E32, M4, TA|MA)),
				prog(AVLE32V, REG_V8, Mem(REG_A0, 0)), prog(AVFMACCVF, REG_V16, REG_F10, REG_V8),
				prog(AVSE32V, REG_V16, Mem(REG_A1, 0)), prog(AADD, REG_A0, REG_A0, REG_T1),
				prog(ASUB, REG_A2, REG_A2, REG_T0), prog(ABNEZ, REG_A2, top))
		}
		first := list(append(progs, prog(ABNEZ, REG_A3, outer))...)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var ctxt obj.Link
			for b.Loop() {
				vet.Check(&ctxt, first, vet.Options{})
			}
			assert.NoError(b, ctxt.Err())
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(progs)), "ns/Prog")
		})
	}
}
