package vet_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/vet"
)

// A pair is an instruction that sets vtype and the instruction after it.
type pair struct{ set, op *obj.Prog }

// randomPairs returns instructions of one version of RVV under a vl of zero, which touch no memory but a0's.
func randomPairs(n int, thead bool) (pairs []pair) {
	var rows []obj.As
	for as, inst := range Insts() {
		wanted := inst.GoSince == 26
		if thead {
			wanted = inst.Ext == ExtXTheadVector && inst.Size != 0
		}
		if wanted && inst.Base == obj.AXXX && inst.Operand(ClassV) != nil {
			rows = append(rows, as)
		}
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for i := range n {
		op := asmtest.RandomOperands(rng, rows[i%len(rows)])
		vt := asmtest.RandomVType(rng)
		set := prog(AVSETIVLI, REG_ZERO, Imm(0), vt)
		if thead {
			bits := THeadVType(rng.IntN(16))
			if rng.IntN(50) == 0 {
				bits = THeadVType(rng.IntN(128))
			}
			vt, set = bits.VType(), prog(ATHVSETVLI, REG_ZERO, REG_S3, bits) // s3 is zero
		}
		aligned := rng.IntN(4) != 0
		for ref := range Regs(op, vt) {
			switch {
			case ref.Class == ClassX:
				*ref.Reg = REG_A0
			case ref.Class == ClassF:
				*ref.Reg = REG_F1
			case ref.Class == ClassV && aligned && ref.Align <= 8:
				*ref.Reg = ClassV.Reg(RegNum(*ref.Reg) &^ (ref.Align - 1))
			}
		}
		set.Link = op
		pairs = append(pairs, pair{set, op})
	}
	return pairs
}

// rawBits encodes p even where Encode refuses its vector registers: it encodes
// V8, V16 and V24 in their stead, and then overwrites those fields.
func rawBits(t *testing.T, p *obj.Prog) uint32 {
	legal := *p
	standsFor := map[uint32]uint32{}
	for ref := range Regs(&legal, 0) {
		if ref.Class == ClassV && ref.Reg != &legal.Reg3 {
			n := 8 + 8*len(standsFor)
			standsFor[uint32(n)], *ref.Reg = uint32(RegNum(*ref.Reg)), ClassV.Reg(n)
		}
	}
	bits, err := Encode(&legal, GNUSyntax)
	require.NoError(t, err)
	for _, shift := range []int{7, 20, 15} { // vd, vs2, vs1; an immediate comes last
		n := bits >> shift & 31
		if real, ok := standsFor[n]; ok && Info(p.As).Bits>>shift&31 == 0 {
			bits ^= (n ^ real) << shift
			delete(standsFor, n)
		}
	}
	return bits
}

// trapsUnderQEMU runs each pair and reports which raise SIGILL or abort QEMU itself.
func trapsUnderQEMU(t *testing.T, cpu asmtest.CPU, pairs []pair) []bool {
	harness, err := os.ReadFile("testdata/traps.s")
	require.NoError(t, err)
	source := bytes.NewBuffer(harness)
	for _, p := range pairs {
		// QEMU 7.2 aborts on a vfcvt.rtz unless its block has already used the dynamic rounding mode.
		fmt.Fprintf(source, ".word %#x\nfadd.s f0, f0, f0\n.word %#x\nret\n", rawBits(t, p.set), rawBits(t, p.op))
	}
	program := filepath.Join(t.TempDir(), "traps")
	asmtest.LLD.Run(t, "-o", program, asmtest.LLVMObject(t, "+f,-relax", source.String()+"end:\n"))

	var traps []bool
	for len(traps) < len(pairs) {
		cmd := cpu.Command(t, program)
		cmd.Dir = t.TempDir() // for core files
		cmd.Stdin = bytes.NewReader(binary.LittleEndian.AppendUint64(nil, uint64(len(traps))))
		out, err := cmd.Output()
		marks := out[:len(out)-len(bytes.TrimLeft(out, "T."))]
		for _, mark := range marks {
			traps = append(traps, mark == 'T')
		}
		if err != nil {
			traps = append(traps, true)
		}
	}
	return traps
}

func TestFindingsAreWhatTraps(t *testing.T) {
	t.Run("rvv", func(t *testing.T) { compareWithQEMU(t, asmtest.CPU{VLEN: 256}) })
	t.Run("xtheadvector", func(t *testing.T) { compareWithQEMU(t, asmtest.THeadCPU()) })
}

func compareWithQEMU(t *testing.T, cpu asmtest.CPU) {
	n := 20_000
	if asmtest.Long() {
		n = 300_000
	}
	pairs := randomPairs(n, cpu.Kind == asmtest.THead)
	counts := map[string]int{}
	for i, traps := range trapsUnderQEMU(t, cpu, pairs) {
		p := pairs[i]
		var ctxt obj.Link
		setRounding := prog(ACSRRWI, REG_ZERO, CSR_VXRM, Imm(0))
		setRounding.Link = p.set
		vet.Check(&ctxt, setRounding, vet.Options{})
		_, err := Encode(p.op, GoSyntax)
		if ctxt.Err() != nil {
			err = ctxt.Err()
		}
		name := fmt.Sprintf("%s %#08x under vtype %#x", Info(p.op.As).Name, rawBits(t, p.op), p.set.Aux)
		switch {
		case traps && err != nil:
			counts["traps"]++
		case traps:
			t.Errorf("%s traps, and is not reported", name)
		case err == nil:
			counts["runs"]++
		case reservedButRuns(p, err.Error()):
			counts["reserved"]++
		default:
			t.Errorf("%s runs, and is reported: %v", name, err)
		}
	}
	t.Log(counts)
	assert.Greater(t, counts["traps"], n/4)
	assert.Greater(t, counts["runs"], n/4)
}

// reservedButRuns reports whether a finding is one that the specification reserves and QEMU lets pass.
func reservedButRuns(p pair, finding string) bool {
	if p.set.As == ATHVSETVLI {
		// QEMU 5.2 does not check the width of a widening sum of floats.
		sumWidth := strings.HasPrefix(finding, "THVFWRED") && strings.Contains(finding, "no such instruction")
		illegalVTypeIgnored := p.op.As == ATHVEXTXV && strings.HasPrefix(finding, "THVSETVLI")
		return sumWidth || illegalVTypeIgnored || strings.Contains(finding, "run past V31")
	}
	illegalVTypeIgnored := strings.HasPrefix(finding, "VSETIVLI") && !Info(p.op.As).Is(UsesVL)
	return illegalVTypeIgnored || strings.Contains(finding, "is read both as")
}
