package riscv_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv"
)

// featuresFor returns the llvm-mc features under which inst assembles as written, or "" for none.
func featuresFor(inst *Inst) string {
	switch {
	case inst.Size == 0 || inst.Ext == ExtXTheadVector:
		return ""
	case inst.Ext == ExtZcmp || inst.Ext == ExtZcmt:
		return pushFeatures
	case inst.Size == 2:
		return shortFeatures
	}
	return wholeFeatures
}

// llvmLacks reports whether llvm-mc has no such mnemonic.
func llvmLacks(as obj.As) bool {
	return as == ACSEXTW || as == AVLE1V || as == AVSE1V || as == AFCVTHQ || as == AFCVTQH
}

// eachAgainstLLVM makes n Progs of each row and hands them over with llvm-mc's encodings.
func eachAgainstLLVM(t *testing.T, n int, create func(obj.As) *obj.Prog, check func(*obj.Prog, asmtest.Encoding)) {
	for _, features := range []string{wholeFeatures, shortFeatures, pushFeatures} {
		var progs []*obj.Prog
		var lines []string
		for as, inst := range Insts() {
			for i := 0; i < n && featuresFor(inst) == features && !llvmLacks(as); i++ {
				p := create(as)
				progs, lines = append(progs, p), append(lines, gnuText(p))
			}
		}
		for i, theirs := range asmtest.LLVMEncode(t, features, lines) {
			check(progs[i], theirs)
		}
	}
}

func TestEveryRowEncodesAsLLVM(t *testing.T) {
	rng := newRand()
	create := func(as obj.As) *obj.Prog { return asmtest.RandomProg(rng, as, GNUSyntax) }
	eachAgainstLLVM(t, scaled(30), create, func(p *obj.Prog, theirs asmtest.Encoding) {
		ours := encode(t, p)
		if !bytes.Equal(ours, theirs.Bytes) {
			t.Errorf("%s: %x, and llvm-mc gives %x %s", gnuText(p), ours, theirs.Bytes, theirs.Error)
		}
	})
}

// spoil changes one register or constant of p, often to something illegal.
func spoil(p *obj.Prog, choice int) {
	operands := Info(p.As).Operands
	if len(operands) == 0 {
		return
	}
	o := &operands[choice%len(operands)]
	a := o.Get(p)
	least, greatest, step := o.Range()
	choice /= len(operands)
	switch {
	case o.Class <= ClassV || o.Class == ClassMem && choice%2 == 0:
		a.Reg = [...]Class{o.RegClass(), o.RegClass(), ClassX, ClassF, ClassV}[choice/2%5].Reg(choice / 10 % 32)
	case o.Class == ClassMem || o.Class == ClassTarget || o.Class == ClassImm:
		a.Offset = [...]int64{least - step, greatest + step, a.Offset + 1, 0}[choice/2%4]
	case o.Class == ClassUpper:
		a.Offset = [...]int64{1 << 20, 32, 0, 0xfffdf}[choice%4]
	}
	o.Set(p, a)
}

func TestWeRefuseWhatLLVMRefuses(t *testing.T) {
	rng := newRand()
	create := func(as obj.As) *obj.Prog {
		p := asmtest.RandomOperands(rng, as)
		if rng.IntN(2) == 0 {
			spoil(p, rng.IntN(1<<20))
		}
		return p
	}
	refused := 0
	eachAgainstLLVM(t, scaled(30), create, func(p *obj.Prog, theirs asmtest.Encoding) {
		if theirs.Error == "" {
			return
		}
		refused++
		if _, err := Encode(p, GNUSyntax); err == nil {
			t.Errorf("%s: accepted, and llvm-mc says: %s", gnuText(p), theirs.Error)
		}
	})
	assert.Greater(t, refused, 5000)
}

func TestCompressionMatchesLLVM(t *testing.T) {
	rng := newRand()
	var progs []*obj.Prog
	var lines []string
	for as, inst := range Insts() {
		if featuresFor(inst) != wholeFeatures || inst.Is(UsesVType) || inst.Ext == ExtZicfiss || llvmLacks(as) {
			continue
		}
		n := 10
		if slices.Contains([]Ext{ExtI, ExtZmmul, ExtZba, ExtZbb}, inst.Ext) || as == AFLD || as == AFSD {
			n = scaled(400)
		}
		for range n {
			p := asmtest.RandomProg(rng, as, GNUSyntax)
			p.Mark = obj.CompressZcb
			progs, lines = append(progs, p), append(lines, gnuText(p))
		}
	}
	compressed := 0
	for i, theirs := range asmtest.LLVMEncode(t, shortFeatures, lines) {
		sym, err := span(Options{Syntax: GNUSyntax, Compress: true}, progs[i])
		require.NoError(t, err, lines[i])
		if !bytes.Equal(sym.P, theirs.Bytes) {
			t.Errorf("%s: %x, and llvm-mc gives %x", lines[i], sym.P, theirs.Bytes)
		}
		if sym.Size == 2 {
			compressed++
		}
	}
	assert.Greater(t, compressed, 500)
}

func TestXArchAgrees(t *testing.T) {
	rng := newRand()
	rows := map[obj.As]bool{}
	for as, inst := range Insts() {
		// x/arch sees these as the instructions whose HINTs or special cases they are.
		hint := slices.Contains([]Ext{ExtZicbop, ExtZicfilp, ExtZihintntl, ExtZihintpause}, inst.Ext) ||
			slices.Contains([]obj.As{AUNIMP, AFENCETSO, APACKW}, as)
		for i := 0; i < scaled(10) && featuresFor(inst) == wholeFeatures && !hint; i++ {
			p := asmtest.RandomProg(rng, as, GNUSyntax)
			known, err := asmtest.CompareXArch(p, encode(t, p))
			if err != nil {
				t.Errorf("%s: %v", gnuText(p), err)
			}
			if known {
				rows[as] = true
			}
		}
	}
	assert.Greater(t, len(rows), 900)
}

var gnuAs = flag.String("gnu-as", "", "rewrite the golden file of RVV 0.7.1 with this GNU as, 2.42 or later")

func TestTHeadVectorMatchesGNUAs(t *testing.T) {
	const golden = "testdata/xtheadvector.s"
	rng := newRand()
	var lines []string
	var ours []byte
	for as, inst := range Insts() {
		for i := 0; i < 4 && inst.Ext == ExtXTheadVector && inst.Size != 0; i++ {
			p := asmtest.RandomProg(rng, as, GNUSyntax)
			lines, ours = append(lines, gnuText(p)), append(ours, encode(t, p)...)
		}
	}
	listing := func(code []byte) (text []byte) {
		for i, line := range lines {
			text = fmt.Appendf(text, "\t%s\t# %x\n", line, code[4*i:][:4])
		}
		return text
	}
	if *gnuAs != "" {
		object := filepath.Join(t.TempDir(), "a.o")
		cmd := exec.Command(*gnuAs, "-march=rv64g_xtheadvector", "-o", object)
		cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
		asmtest.Output(t, cmd)
		require.NoError(t, os.WriteFile(golden, listing(asmtest.Section(t, object, ".text")), 0o666))
	}
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	assert.Empty(t, string(diff.Diff(golden, want, "ours", listing(ours))))
}

func TestRefusals(t *testing.T) {
	mem := Mem(REG_SP, 0)
	for want, p := range map[string]*obj.Prog{
		"VLE8V: offset 8 must be 0":                                 prog(AVLE8V, REG_V1, Mem(REG_X10, 8)),
		"AMOADDW: offset 8 must be 0":                               prog(AAMOADDW, REG_X7, REG_X5, Mem(REG_X6, 8)),
		"ADDI: immediate 2048 must be in the range [-2048, 2047]":   prog(AADDI, REG_X5, REG_X5, Imm(2048)),
		"ADD: expected an integer register, found F1":               prog(AADD, REG_X5, REG_X5, REG_F1),
		"CLW: offset 2 must be a multiple of 4":                     prog(ACLW, REG_X8, Mem(REG_X8, 2)),
		"CLI: X0 is not allowed here":                               prog(ACLI, REG_X0, Imm(1)),
		"CADDI: immediate must not be 0":                            prog(ACADDI, REG_X5, Imm(0)),
		"VADDVV: the mask must be V0":                               prog(AVADDVV, REG_V1, REG_V2, REG_V3, REG_V4),
		"VADDVV: destination V0 overlaps the mask V0":               prog(AVADDVV, REG_V0, REG_V2, REG_V3, REG_V0),
		"VSLIDEUPVI: destination V2 overlaps the source V2":         prog(AVSLIDEUPVI, REG_V2, REG_V2, Imm(1)),
		"VWADDVV: destination V2 overlaps the narrower source V2":   prog(AVWADDVV, REG_V2, REG_V2, REG_V4),
		"VLSEG4E8V: 4 fields from V30 run past V31; start at V28":   prog(AVLSEG4E8V, REG_V30, mem),
		"VLUXSEG3EI8V: destination V8-V10 overlaps the source V9":   prog(AVLUXSEG3EI8V, REG_V8, mem, REG_V9),
		"VL4RE8V: V2 cannot start a group of 4; use V4, V8 or V12":  prog(AVL4RE8V, REG_V2, mem),
		"MOV is not a machine instruction; preprocess the function": prog(AMOV, REG_X5, REG_X6),
	} {
		_, err := Encode(p, GoSyntax)
		assert.ErrorContains(t, err, want)
	}
}

func TestMaterializeMatchesLLVM(t *testing.T) {
	rng := newRand()
	values := []int64{0, -1, 0x800, 0x7ffff9d3, -1 << 63, 1<<63 - 1}
	for range scaled(3000) {
		v := int64(rng.Uint64()) >> rng.IntN(64) << rng.IntN(64)
		half := int64(int32(rng.Uint32()))
		sparse := int64(1)<<rng.IntN(64) | 1<<rng.IntN(64) | half>>rng.IntN(32)&0x7fffffff
		kinds := [...]int64{v, ^v, v + half>>20, half * 3, half * 9, half<<32 | half&0xffffffff, sparse, ^sparse}
		values = append(values, kinds[rng.IntN(8)])
	}
	var lines []string
	for _, v := range values {
		lines = append(lines, fmt.Sprint("li a0, ", v))
	}
	for _, exts := range []string{"m", "zba", "zbs", "zbb", "zbkb", "b_zbkb"} {
		isa, err := ParseISA("rv64i_" + exts)
		require.NoError(t, err)
		for i, theirs := range asmtest.LLVMEncode(t, "+"+strings.ReplaceAll(exts, "_", ",+"), lines) {
			var ours []byte
			for j, step := range Materialize(values[i], isa) {
				var p obj.Prog
				step.Fill(&p, REG_A0, j == 0)
				ours = append(ours, encode(t, &p)...)
			}
			if !bytes.Equal(ours, theirs.Bytes) {
				t.Errorf("%s: %#x: %x, and llvm-mc gives %x", exts, uint64(values[i]), ours, theirs.Bytes)
			}
		}
	}
}
