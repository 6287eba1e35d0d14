package gnu_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/riscv/internal/elftest"
)

const (
	gcv         = "rv64gcv"
	gcvFeatures = "+m,+a,+f,+d,+c,+v"
)

// sameAsLLVM leaves out the sections that the two assemblers are free to encode differently.
func sameAsLLVM(t *testing.T, source string) {
	t.Helper()
	want := elftest.Load(t, asmtest.LLVMObject(t, gcvFeatures, source))
	elftest.Equal(t, want, elftest.Assemble(t, gcv, source),
		".riscv.attributes", ".debug_line", ".debug_line_str", ".llvm_addrsig")
}

func TestFilesAssembleAsByLLVM(t *testing.T) {
	paths, _ := filepath.Glob("testdata/llvm/*.s")
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { sameAsLLVM(t, string(elftest.Load(t, path))) })
	}
}

func scaled(n int) int {
	if asmtest.Long() {
		return 20 * n
	}
	return n
}

// A target is a set of extensions whose encodings do not collide.
type target struct {
	name     string
	isa      riscv.ISA
	features string // for llvm-mc; "" if it lacks them
}

func targets(t *testing.T) []target {
	const all = "+m,+a,+f,+d,+q,+c,+b,+v,+h,+zicbom,+zicbop,+zicboz," +
		"+experimental-zicfilp,+experimental-zicfiss,+zicond," +
		"+zifencei,+zihintntl,+zihintpause,+zimop,+zabha,+zacas,+zawrs,+zfa,+zfbfmin,+zfh,+zbc,+zk,+zks,+zvbb,+zvbc," +
		"+zvfbfwma,+zvfh,+zvkng,+zvks,+smctr,+smrnmi,+svinval,+zcb,+zcmop," +
		"+xsmtvdot,+xtheadba,+xtheadbb,+xtheadbs,+xtheadcmo,+xtheadcondmov,+xtheadfmemidx,+xtheadmac," +
		"+xtheadmemidx,+xtheadmempair,+xtheadsync"
	return []target{
		{"all", riscv.AllExtensions(), all},
		{"push", elftest.Options(t, "rv64i_zcmp_zcmt_zicsr").ISA, "+zcmp,+zcmt"},
		{"thead", elftest.Options(t, "rv64i_xtheadvector").ISA, ""},
	}
}

// randomLines returns n instances of each row, and their text.
func randomLines(isa riscv.ISA, n int, create func(*rand.Rand, obj.As) *obj.Prog) (progs []*obj.Prog, lines []string) {
	rng := rand.New(rand.NewPCG(5, 6))
	for as, inst := range riscv.Insts() {
		for i := 0; i < n && inst.Size > 0 && isa.Supports(inst); i++ {
			p := create(rng, as)
			line := string(gnu.AppendInst(nil, p, ""))
			if inst.Operand(riscv.ClassTarget) != nil {
				line = line[:strings.LastIndex(line, ".")] + fmt.Sprint(p.To.Offset) // llvm-mc then needs no layout
			}
			progs, lines = append(progs, p), append(lines, line)
		}
	}
	return progs, lines
}

func legal(rng *rand.Rand, as obj.As) *obj.Prog { return asmtest.RandomProg(rng, as, riscv.GNUSyntax) }

// encodeLine returns the code for one line.
func encodeLine(isa riscv.ISA, line string) ([]byte, error) {
	file, err := gnu.Parse(new(obj.Link), gnu.Options{ISA: isa}, gnu.File{Name: "t.s", Text: line}).Assemble()
	if err != nil {
		return nil, err
	}
	return file.Sections[0].P, nil
}

func TestEveryRowSurvivesPrintAndParse(t *testing.T) {
	rows := map[obj.As]bool{}
	for _, target := range targets(t) {
		progs, lines := randomLines(target.isa, scaled(20), legal)
		object, err := elftest.Try(gnu.Options{ISA: target.isa}, ".option exact\n"+strings.Join(lines, "\n"))
		require.NoError(t, err)
		code := elftest.Section(t, object, ".text")
		for i, p := range progs {
			bits, _ := riscv.Encode(p, riscv.GNUSyntax)
			size := riscv.Info(p.As).Size
			want := []byte{byte(bits), byte(bits >> 8), byte(bits >> 16), byte(bits >> 24)}[:size]
			require.Equal(t, want, code[:size], lines[i])
			code, rows[p.As] = code[size:], true
		}
	}
	for as, inst := range riscv.Insts() {
		assert.True(t, rows[as] || inst.Size == 0, "%s was not tried", inst.Name)
	}
}

// Compression is on here, so this compares its choices too.
func TestEveryRowAssemblesAsByLLVM(t *testing.T) {
	for _, target := range targets(t)[:2] {
		progs, lines := randomLines(target.isa, scaled(10), legal)
		unknown := map[string]bool{}
		for i, theirs := range asmtest.LLVMEncode(t, target.features, lines) {
			ours, err := encodeLine(target.isa, lines[i])
			if strings.Contains(theirs.Error, "unrecognized instruction mnemonic") {
				unknown[riscv.Info(progs[i].As).Name] = true
			} else if strings.Contains(theirs.Error, "system register name") {
				require.NoError(t, err) // the table has CSRs that llvm-mc does not
			} else if err != nil || !bytes.Equal(ours, theirs.Bytes) {
				t.Errorf("%s: %x %v; llvm-mc gives %x %s", lines[i], ours, err, theirs.Bytes, theirs.Error)
			}
		}
		assert.LessOrEqual(t, len(unknown), 5, "llvm-mc lacks %v", unknown)
	}
}

// spoil damages one operand of a line.
func spoil(rng *rand.Rand, line string) string {
	name, rest, _ := strings.Cut(line, "\t")
	operands := strings.Split(rest, ", ")
	junk := []string{
		"a0", "zero", "sp", "fa0", "v0", "v1", "v31", "v0.t", "x32", "(a0)", "8(a0)", "2048(sp)",
		"-1", "0", "1", "32", "64", "4096", "0x100000", "rtz", "",
	}
	i := rng.IntN(len(operands) + 1)
	operands = append(operands, "")
	if rng.IntN(8) == 0 {
		return name + "\t" + strings.Join(operands[:i], ", ")
	}
	operands[i] = junk[rng.IntN(len(junk))]
	return name + "\t" + strings.TrimSuffix(strings.Join(operands, ", "), ", ")
}

func TestWeRefuseTheOperandsThatLLVMRefuses(t *testing.T) {
	target, rng := targets(t)[0], rand.New(rand.NewPCG(7, 8))
	progs, all := randomLines(target.isa, scaled(10), asmtest.RandomOperands)
	var lines []string
	for i, line := range all {
		// Where a symbol may stand, a stray register name is one.
		inst := riscv.Info(progs[i].As)
		noSymbolicOffset := inst.Ext == riscv.ExtZve32x || inst.Operand(riscv.ClassMem) == nil
		if !inst.Is(riscv.Branches|riscv.Jumps) && noSymbolicOffset {
			line = spoil(rng, line)
		}
		lines = append(lines, line)
	}
	refused := 0
	for i, theirs := range asmtest.LLVMEncode(t, target.features, lines) {
		ours, err := encodeLine(target.isa, lines[i])
		switch {
		case strings.Contains(theirs.Error, "unrecognized instruction mnemonic"):
		case strings.Contains(theirs.Error, "system register name") && err == nil:
			assert.Regexp(t, `[\t ][a-z][a-z0-9]{3,}`, lines[i], "only a CSR's name can be unknown to llvm-mc")
		case theirs.Error != "":
			refused++
			assert.Error(t, err, "%s: llvm-mc says: %s", lines[i], theirs.Error)
		case err == nil:
			assert.Equal(t, theirs.Bytes, ours, lines[i])
		}
	}
	assert.Greater(t, refused, 5000)
}

func TestRVV071AssemblesAsByGNUAs(t *testing.T) {
	golden := string(elftest.Load(t, "../testdata/xtheadvector.s"))
	var want []byte
	for line := range strings.Lines(golden) {
		_, digits, _ := strings.Cut(line, "# ")
		code, err := hex.DecodeString(strings.TrimSpace(digits))
		require.NoError(t, err)
		want = append(want, code...)
	}
	for _, source := range []string{golden, strings.ReplaceAll(golden, "\tth.", "\t")} {
		assert.Equal(t, want, elftest.Section(t, elftest.Assemble(t, "rv64g_xtheadvector", source), ".text"))
	}
}

func TestRandomBranchesAndAlignmentsLieAsInLLVM(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	var source strings.Builder
	for section := range scaled(30) {
		fmt.Fprintf(&source, ".section .text.%d, \"ax\"\n", section)
		const labels = 60
		for label := range labels {
			fmt.Fprintf(&source, ".L%d_%d: .skip %d\n", section, label, 2*rng.IntN(1+section%30*8))
			op := []string{"j", "beqz a0,", "bnez t0,", "blt a0, a1,", "call", "lla a0,"}[rng.IntN(6)]
			fmt.Fprintf(&source, "%s .L%d_%d\n", op, section, rng.IntN(labels))
			if rng.IntN(10) == 0 {
				fmt.Fprintf(&source, ".p2align %d\n", rng.IntN(6))
			}
		}
	}
	sameAsLLVM(t, source.String())
}
