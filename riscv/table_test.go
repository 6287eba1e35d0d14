package riscv_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv"
)

func TestLookup(t *testing.T) {
	vector := 0
	for as, inst := range Insts() {
		assert.Equal(t, as, LookupGo([]byte(inst.GoName)))
		if inst.Name != "" {
			assert.Equal(t, as, LookupGNU(inst.Name))
		}
		if inst.Base == obj.AXXX && inst.Size != 0 && inst.GoSince == 26 && inst.Name[0] == 'v' {
			vector++
		}
	}
	assert.Equal(t, 627, vector, "instructions of RVV 1.0")
	assert.Equal(t, obj.AXXX, LookupGNU(""))
	assert.Equal(t, obj.AXXX, LookupGo("add"))
	name := []byte("VFMACCVF")
	assert.Zero(t, testing.AllocsPerRun(10, func() { LookupGo(name) }))
}

func TestCSRNamesMatchLLVM(t *testing.T) {
	var lines []string
	var ours [][]byte
	for csr := range CSR(4096) {
		name := csr.Name()
		if name != "" {
			found, _ := LookupCSR(strings.ToUpper(name))
			lines, ours = append(lines, "csrr a0, "+name), append(ours, encode(t, prog(ACSRR, REG_A0, found)))
		}
	}
	known := 0
	for i, theirs := range asmtest.LLVMEncode(t, wholeFeatures, lines) {
		if theirs.Error == "" {
			known++
			assert.Equal(t, theirs.Bytes, ours[i], lines[i])
		}
	}
	assert.Greater(t, known, 300)
}

func TestISAStringMatchesClang(t *testing.T) {
	for _, march := range []string{
		"rv64i", "rv64gc", "rv64imafdcv_zba_zbb", "rv64i2p1_m2p0_zve32x1p0", "rva20u64", "rva22u64_v", "rva23u64",
		"rv64gcv_zk_zks_zvknc_zvksg_zfh_zvfh_zvl256b", "rv64gh_zacas_zabha_zvfbfwma_svinval",
		"rv64gc_xsmtvdot_xtheadba_xtheadfmemidx_xtheadsync",
	} {
		isa, err := ParseISA(march)
		require.NoError(t, err)
		listing := asmtest.Clang.Run(t, "--target=riscv64", "-march="+march, "-S", "-xc", "-", "-o", "-")
		assert.Contains(t, listing, fmt.Sprintf("%q", isa), march)
	}
}

func TestISAErrors(t *testing.T) {
	for march, want := range map[string]string{
		"":                    "does not start with",
		"rv32gc":              "does not start with",
		"rv64gc_zfoo":         `unsupported extension "zfoo"`,
		"rv64gc__v":           "unsupported extension",
		"rv64gv_xtheadvector": "choose one",
	} {
		_, err := ParseISA(march)
		assert.ErrorContains(t, err, want, march)
	}
	base := ISA{}.With(ExtI)
	assert.Equal(t, "zbb or zbkb", base.Missing(Info(AROL)))
	assert.Equal(t, "v or zve32x", base.Missing(Info(AVADDVV)))
	assert.Equal(t, "d and zfa", base.Missing(Info(AFLID)))
	assert.Empty(t, base.Missing(Info(AADD)))
}

// Each row is accepted by llvm-mc under the extensions that the table names.
func TestExtensionsMatchLLVM(t *testing.T) {
	rng := newRand()
	lines := map[[2]Ext][]string{}
	for as, inst := range Insts() {
		if featuresFor(inst) != "" && !llvmLacks(as) {
			text := gnuText(asmtest.RandomProg(rng, as, GNUSyntax))
			for _, ext := range []Ext{inst.Ext, inst.OrExt} {
				key := [2]Ext{ext, inst.AndExt}
				if ext != 0 {
					lines[key] = append(lines[key], text)
				}
			}
		}
	}
	for exts, lines := range lines {
		features := ""
		for _, ext := range exts {
			switch ext {
			case 0:
			case ExtZca: // llvm-mc wants all of C for c.ntl
				features += "+c,"
			case ExtZicfilp, ExtZicfiss:
				features += "+experimental-" + ext.String() + ","
			default:
				features += "+" + ext.String() + ","
			}
		}
		for i, theirs := range asmtest.LLVMEncode(t, features+"+64bit", lines) {
			assert.Empty(t, theirs.Error, "%s with %s", lines[i], features)
		}
	}
}

func TestRegs(t *testing.T) {
	list := func(p *obj.Prog) (refs []string) {
		for r := range Regs(p, NewVType(E16, M2, TA|MA)) {
			role := [...]string{Use: "use", Def: "def", Use | Def: "both"}[r.Role]
			refs = append(refs, fmt.Sprintf("%s %s x%d", role, GoSyntax.RegName(*r.Reg), r.Count))
		}
		return refs
	}
	assert.Equal(t, []string{"both V8 x4", "use F1 x1", "use V2 x2", "use V0 x1"},
		list(prog(AVFWMACCVF, REG_V8, REG_F1, REG_V2, REG_V0)))
	assert.Equal(t, []string{"def V8 x3", "use X10 x1"}, list(prog(AVLSEG3E8V, REG_V8, Mem(REG_X10, 0))))
	assert.Equal(t, []string{"use X6 x1", "use X5 x1"}, list(prog(AMOVW, Mem(REG_X6, 0), REG_X5)))
}

func TestFillErrors(t *testing.T) {
	var p obj.Prog
	assert.EqualError(t, Fill(&p, AADD, REG_X5), "ADD takes 3 operands, not 1")
	assert.EqualError(t, Fill(&p, AADD, REG_X5, REG_X5, Imm(1)), "ADD: operand 3 cannot be the constant 1")
	assert.EqualError(t, Fill(&p, ACSRR, REG_X5, Imm(1<<16)), "CSRR: operand 2 cannot be the constant 65536")
	assert.EqualError(t, Fill(&p, ABEQZ, REG_X5, (*obj.Prog)(nil)), "BEQZ: the label is nil")
}
