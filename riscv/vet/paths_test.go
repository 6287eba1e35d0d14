package vet_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/vet"
)

// randomProgram returns a function and its helpers, each of which may call or jump to the later ones.
func randomProgram(rng *rand.Rand) *obj.Prog {
	const functions, length = 4, 8
	var labels [functions][length]*obj.Prog
	for f := range labels {
		for i := range length {
			labels[f][i] = prog(obj.ANOP)
		}
	}
	var progs []*obj.Prog
	for f := range labels {
		for _, label := range labels[f] {
			p := prog(AVMVVI, ClassV.Reg(1<<rng.IntN(3)), Imm(0))
			choice := rng.IntN(12)
			switch {
			case choice < 2:
				p = prog(AVSETIVLI, REG_ZERO, Imm(4), NewVType(E32, LMUL(rng.IntN(3)), TA|MA))
			case choice < 4:
				p = prog(ABNEZ, REG_A0, labels[f][rng.IntN(length)])
			case choice < 7 && f+1 < functions:
				callee := labels[f+1+rng.IntN(functions-f-1)][0]
				p = [...]*obj.Prog{prog(AJAL, REG_RA, callee), prog(ABEQZ, REG_A1, callee)}[choice/6]
			}
			progs = append(progs, label, p)
		}
		progs = append(progs, prog(obj.ARET))
	}
	return list(progs...)
}

// explore runs a program along every path, and returns the lines at which some path traps, and those that none reaches.
func explore(first *obj.Prog) (traps, unreached []int) {
	type state struct {
		at    *obj.Prog
		stack [4]*obj.Prog
		depth int
		group int // 0 while vtype is not set
	}
	seen, reached := map[state]bool{}, map[*obj.Prog]bool{}
	for work := []state{{at: first}}; len(work) > 0; work = work[1:] {
		s := work[0]
		if seen[s] || s.at == nil {
			continue
		}
		p := s.at
		seen[s], reached[p] = true, true
		s.at = p.Link
		switch p.As {
		case AVSETIVLI:
			s.group = VType(p.Aux).LMUL().Regs()
		case AVMVVI:
			if s.group == 0 || RegNum(p.To.Reg)%s.group != 0 {
				traps = append(traps, int(p.Pos.Line))
			}
		case ABNEZ, ABEQZ:
			work = append(work, s)
			s.at = p.Target
		case AJAL:
			s.stack[s.depth], s.at = p.Link, p.Target
			s.depth++
		case obj.ARET:
			s.depth = max(s.depth-1, 0)
			s.at, s.stack[s.depth] = s.stack[s.depth], nil
		}
		work = append(work, s)
	}
	for p := first; p != nil; p = p.Link {
		if !reached[p] {
			unreached = append(unreached, int(p.Pos.Line))
		}
	}
	slices.Sort(traps)
	return slices.Compact(traps), unreached
}

func TestFindingsAreThoseOfSomePath(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	compared := 0
	for round := range 3000 {
		first := randomProgram(rng)
		want, unreached := explore(first)
		var ctxt obj.Link
		vet.Check(&ctxt, first, vet.Options{})
		var got []int
		for _, finding := range ctxt.Diagnostics() {
			got = append(got, finding.Line)
		}
		// A helper that nothing calls is checked too, with what it calls.
		require.Subset(t, got, want, "round %d", round)
		if len(unreached) == 0 {
			require.Equal(t, want, got, "round %d", round)
			compared++
		}
	}
	assert.Greater(t, compared, 1000)
}
