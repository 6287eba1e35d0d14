package goasm_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/goasm"
	"github.com/rvasm/rvasm/riscv/internal/workload"
)

// A writer makes random functions out of everything that preprocessing expands.
type writer struct {
	strings.Builder
	*rand.Rand
}

func (w *writer) pick(choices string) string {
	list := strings.Fields(choices)
	return list[w.IntN(len(list))]
}

// constant returns a value whose runs of ones and zeros make every way of loading it likely.
func (w *writer) constant() int64 {
	v := int64(w.Uint64()) >> w.IntN(64)
	if w.IntN(2) == 0 {
		v = int64(uint64(v<<w.IntN(64)) >> w.IntN(64))
	}
	return v
}

func (w *writer) offset() int64 {
	edges := []int64{0, 0, 2048, -2048, 4095, -4096, 1 << 20, -1 << 30}
	return edges[w.IntN(len(edges))] + int64(w.IntN(5)-2)*int64(w.IntN(9))
}

func (w *writer) statement() string {
	x := func() string { return w.pick("X1 X5 X8 X9 X10 X11 X15 A6 T5 g CTXT") }
	f := func() string { return w.pick("F0 F8 F15 FT11") }
	memory := w.pick(fmt.Sprintf("%d(%s) %[1]d(X2) x%+[1]d(FP) x%+[1]d(SP) ·v%+[3]d(SB) local<>%+[1]d(SB) late(SB)",
		w.offset(), x(), w.IntN(2048)))
	switch w.IntN(16) {
	case 0, 1:
		return fmt.Sprintf("MOV $%d, %s", w.constant(), w.pick("X5 X10 X31"))
	case 2:
		return fmt.Sprintf("%s %s, %s", w.pick("MOV MOVB MOVBU MOVH MOVHU MOVW MOVWU"),
			w.pick(memory+" "+x()), w.pick("X5 X10 X31"))
	case 3:
		return fmt.Sprintf("%s %s, %s", w.pick("MOV MOVB MOVH MOVW"), x(), memory)
	case 4:
		return fmt.Sprintf("%s %s, %s", w.pick("MOVF MOVD"), w.pick(memory+" $(0.0) $-0.0 $1.5e3 $(-0.1) X5 "+f()), f())
	case 5:
		return fmt.Sprintf("%s %s, %s", w.pick("MOVF MOVD"), f(), w.pick(memory+" X5"))
	case 6:
		return fmt.Sprintf("MOV $%s, %s", strings.Replace(memory, "late", "·w", 1), x())
	case 7:
		registers := strings.ReplaceAll(w.pick("X10 X5,X10 X2,X8 X5,X31"), ",", ", ")
		return fmt.Sprintf("%s $%d, %s", w.pick("ADD SUB AND OR XOR"), w.offset(), registers)
	case 8, 9:
		return fmt.Sprintf("%s %s, %s, %s", w.pick("ROL ROLW ROR RORW MIN MINU MAX MAXU ANDN ORN XNOR"), x(), x(), x())
	case 10:
		return fmt.Sprintf("%s $%d, %s, %s", w.pick("ROR RORW SLL SRAW BSET"), w.IntN(32), x(), x())
	case 11:
		return fmt.Sprintf("ADD $%d, X2; %s %s, %s, X8; ADD $%d, X2", -3000, w.pick("FNES FNED"), f(), f(), 3000)
	case 12:
		return fmt.Sprintf("PCDATA $%d, $%d", w.IntN(4), w.IntN(5)-2)
	case 13:
		return fmt.Sprintf("PCALIGN $%d", 4<<w.IntN(4))
	case 14:
		return fmt.Sprintf("%s %s, %s", w.pick("BNEZ BGTZ BLEZ"), x(), w.pick("top end 1(PC) -1(PC)"))
	}
	return strings.ReplaceAll(w.pick("RET RET RET~·tail(SB) JMP~·tail(SB) JMP~8(X5) JMP~top "+
		"NOP NOP~X5 UNDEF GETCALLERPC~X10 CALL~·g(SB) CALL~X5 MOV~X5,X2"), "~", " ")
}

func randomFunctions(seed uint64, n int) string {
	w := writer{Rand: rand.New(rand.NewPCG(seed, 5))}
	w.WriteString("#include \"textflag.h\"\n")
	for i := range n {
		fmt.Fprintf(&w, "TEXT %s%d%s(SB), %s, $%s%s\ntop:\n", w.pick("·f other·f f"), i, w.pick("<> <ABI0> <ABI0>"),
			w.pick("0 0 NOSPLIT NEEDCTXT DUPOK|WRAPPER TOPFRAME ABIWRAPPER REFLECTMETHOD"),
			w.pick("0 0 -8 8 112 120 128 2032 2040 2168 4088 4096 4224 100000"), strings.Trim(w.pick("-16 -0 ~"), "~"))
		for range w.IntN(12) {
			fmt.Fprintf(&w, "\t%s\n", w.statement())
		}
		w.WriteString("end:\n\tRET\n")
	}
	return w.String() + "GLOBL late(SB), TLSBSS, $8\n"
}

func TestExpansionsMatchGoToolAsm(t *testing.T) {
	seed, n := uint64(0), 400
	if asmtest.Long() {
		n *= 30
	}
	eachToolchain(t, func(t *testing.T, toolchain *goasm.Toolchain) {
		configs := []goasm.Config{{}, {Shared: true, NoCompress: true}, {Dynlink: true, MayMoreStack: "p.hook"}}
		for _, c := range configs {
			seed++
			c.Toolchain, c.Package = toolchain, "runtime"
			asmtest.CompareSource(t, &c, randomFunctions(seed, n))
		}
	})
}

func TestLargeProgramsMatchGoToolAsm(t *testing.T) {
	c := &goasm.Config{Toolchain: asmtest.GoToolchain(t, "", riscv.RVA20U64), Package: "p"}
	oneFunction, _ := workload.Program(workload.Shape{Functions: 1, PerFunction: 30_000})
	for _, source := range []string{oneFunction, macroProgram(5000), chainProgram(12), dataProgram(5000)} {
		asmtest.CompareSource(t, c, source)
	}
}

func TestLanguageMatchesGoToolAsm(t *testing.T) {
	eachToolchain(t, func(t *testing.T, toolchain *goasm.Toolchain) {
		for _, c := range []goasm.Config{
			{Package: "example.com/a.b"}, {},
			{Package: "crypto/internal/fips140/x", TrimPath: "/nowhere;" + abs(t, "testdata") + "=>there"},
		} {
			c.Toolchain, c.Defines = toolchain, []string{"ON", "SEVEN=3+4"}
			c.IncludeDirs = []string{filepath.Join("testdata", "include")}
			asmtest.CompareFile(t, &c, filepath.Join("testdata", "language.s"))
		}
	})
}

func TestLooseSpellingsMatchGoToolAsm(t *testing.T) {
	c := &goasm.Config{Toolchain: asmtest.GoToolchain(t, "", riscv.RVA20U64), Package: "p"}
	asmtest.CompareFile(t, c, filepath.Join("testdata", "loose.s"))
}

func abs(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestGoldenFiles(t *testing.T) {
	c := &goasm.Config{Toolchain: asmtest.GoToolchain(t, "", riscv.RVA20U64), Package: "p"}
	for _, name := range []string{"differences.s", "errors.s", "vendors.s"} {
		asmtest.Golden(t, c, filepath.Join("testdata", name))
	}
}
