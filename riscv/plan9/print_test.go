package plan9_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/goasm"
	"github.com/rvasm/rvasm/riscv/plan9"
)

// randomRows returns a function with n random instances of each row that keep accepts.
// A branch goes to itself.
func randomRows(n int, keep func(*obj.Prog) bool) (*obj.Link, *obj.LSym) {
	rng, ctxt := rand.New(rand.NewPCG(3, 4)), new(obj.Link)
	if asmtest.Long() {
		n *= 20
	}
	s := ctxt.Lookup("p.f")
	last := riscv.NewText(ctxt, s, obj.AttrNoSplit|obj.AttrNoFrame, 0, 0)
	for as, inst := range riscv.Insts() {
		for range n {
			if inst.Size == 0 {
				break
			}
			p := asmtest.RandomProg(rng, as, riscv.GoSyntax)
			if inst.Operand(riscv.ClassTarget) != nil {
				p.To, p.Target = obj.Addr{Type: obj.TYPE_BRANCH}, p
			}
			if keep(p) {
				last.Link, last = p, p
			}
		}
	}
	return ctxt, s
}

func TestEveryRowSurvivesPrintAndParse(t *testing.T) {
	ctxt, s := randomRows(20, func(*obj.Prog) bool { return true })
	text, err := plan9.Printer{Package: "p"}.File(ctxt)
	require.NoError(t, err)
	var again obj.Link
	plan9.Parse(&again, "rows.s", strings.TrimPrefix(string(text), plan9.Includes), plan9.Options{
		Package: "p", Defines: []string{"NOSPLIT=4", "NOFRAME=512"},
	})
	for _, d := range again.Diagnostics() {
		t.Fatalf("%s: %s", strings.Split(string(text), "\n")[d.Line], d.Msg)
	}
	q := again.Text[0].Func.Text.Link
	for p := s.Func.Text.Link; p != nil; p, q = p.Link, q.Link {
		want, _ := riscv.Encode(p, riscv.GoSyntax)
		got, err := riscv.Encode(q, riscv.GoSyntax)
		if err != nil || q.As != p.As || got != want || (q.Target == q) != (p.Target == p) {
			t.Errorf("%s came back as %s (%v)", plan9.Format(p), plan9.Format(q), err)
		}
	}
	assert.Nil(t, q)
}

func TestStockGoAssemblesEveryRowAsWeDo(t *testing.T) {
	for _, release := range []string{"", "go1.27.3"} {
		t.Run(release, func(t *testing.T) {
			toolchain := asmtest.GoToolchain(t, release, riscv.RVA23U64)
			ctxt, s := randomRows(20, func(p *obj.Prog) bool {
				inst := riscv.Info(p.As)
				// No WORD can stand for 16 bits, and CJALR is printed as the longer JALR.
				return inst.Size == 4 || inst.GoSince != 0 && p.As != riscv.ACJALR
			})
			text, err := plan9.Printer{Package: "p", Stock: toolchain.Target.Minor()}.File(ctxt)
			require.NoError(t, err)
			c := &goasm.Config{Toolchain: toolchain, Package: "p"}
			asmtest.CompareSource(t, c, string(text))

			printed, err := goasm.Assemble(c, goasm.Source{Name: "rows.s", Text: string(text)})
			require.NoError(t, err)
			riscv.Assemble(ctxt, s, riscv.GoOptions{Profile: toolchain.Profile})
			require.NoError(t, ctxt.Err())
			for p := s.Func.Text; p != nil; p = p.Link {
				require.Equal(t, s.P[p.Pc:][:p.Size], printed.Link.Text[0].P[p.Pc:][:p.Size], plan9.Format(p))
			}
		})
	}
}

// A builder appends to one function.
type builder struct {
	*testing.T
	ctxt obj.Link
	last *obj.Prog
}

func newFunc(t *testing.T, name string, frame int64) *builder {
	b := &builder{T: t}
	b.last = riscv.NewText(&b.ctxt, b.ctxt.Lookup(name), obj.AttrNoSplit, frame, 16)
	return b
}

func (b *builder) add(as obj.As, args ...obj.Arg) *obj.Prog {
	b.last = b.ctxt.Appendp(b.last)
	require.NoError(b, riscv.Fill(b.last, as, args...))
	return b.last
}

func (b *builder) label(name string) *obj.Prog {
	p := b.add(obj.ANOP)
	p.From.Sym = &obj.LSym{Name: name}
	return p
}

func param(name string, offset int64) obj.Addr {
	return obj.Addr{Type: obj.TYPE_MEM, Name: obj.NAME_PARAM, Sym: &obj.LSym{Name: name}, Offset: offset}
}

func TestPrintedText(t *testing.T) {
	b := newFunc(t, "example.com/p.sum", 8)
	table := b.ctxt.LookupStatic("table")
	table.Type, table.Size, table.P = obj.SRODATA, 32, []byte{1, 16: 2, 3, 4}
	table.R = []obj.Reloc{{Off: 8, Siz: 8, Type: obj.R_ADDR, Sym: b.ctxt.Lookup("other/pkg.v"), Add: 4}}
	b.ctxt.Data = append(b.ctxt.Data, table)

	b.add(riscv.ALD, riscv.REG_X10, param("x", 0))
	b.add(riscv.AFLH, riscv.REG_F1, param("h", 8))
	b.add(riscv.AMOV, riscv.REG_X11, obj.Addr{Type: obj.TYPE_ADDR, Name: obj.NAME_STATIC, Sym: table})
	b.add(riscv.AMOVF, riscv.REG_F0, obj.Addr{Type: obj.TYPE_FCONST, Offset: int64(math.Float64bits(2))})
	loop := b.label("loop")
	remarked := b.add(riscv.AVCLZV, riscv.REG_V1, riscv.REG_V2)
	b.label("loop")
	b.add(riscv.AVMSGEVX, riscv.REG_V3, riscv.REG_V2, riscv.REG_X11)
	b.label("X5")
	b.add(riscv.AMV, riscv.REG_X5, riscv.REG_TP)
	b.add(riscv.ABNEZ, riscv.REG_X10, loop)
	b.add(riscv.ABEQZ, riscv.REG_X10, b.last)
	b.add(obj.ARET)
	b.label(".Lend\n\tRET")

	text, err := plan9.Printer{Package: "example.com/p", Stock: 26, Comment: func(p *obj.Prog) string {
		return map[*obj.Prog]string{remarked: "count\nRET", b.ctxt.Text[0].Func.Text: "sum adds.\nTEXT x(SB), $0"}[p]
	}}.File(&b.ctxt)
	require.NoError(t, err)
	assert.Equal(t, `#include "textflag.h"

// sum adds.
// TEXT x(SB), $0
TEXT ·sum(SB), NOSPLIT, $8-16
	MOV	x+0(FP), X10
	WORD	$0x02011087 // FLH h+8(FP), F1
	MOV	$table<>(SB), X11
	MOVF	$(2.0), F0
loop:
	WORD	$0x4a2620d7 // VCLZV V2, V1: count RET
loop1:
	VMSLTVX	X11, V2, V3
	VMNANDMM	V3, V3, V3
LX5:
	ADDI	$0, TP, X5
L1:
	BNEZ	X10, loop
	BEQZ	X10, L1
	RET
Lend__RET:
	NOP

DATA table<>+0(SB)/8, $0x0000000000000001
DATA table<>+8(SB)/8, $other∕pkg·v+4(SB)
DATA table<>+16(SB)/2, $0x0302
DATA table<>+18(SB)/1, $0x04
GLOBL table<>(SB), RODATA|NOPTR, $32
`, string(text))
	asmtest.CompareProgs(t, &b.ctxt, "example.com/p")
}

func TestNamesNeverBecomeCode(t *testing.T) {
	for _, name := range []string{
		"", "a b", "f(SB), $0\n\tRET\nTEXT g", "1st", "x;RET", "NOSPLIT", "g", "X5", "VL", "GOOS_linux", "\xff",
	} {
		b := newFunc(t, "f", 0)
		b.add(obj.ACALL, b.ctxt.Lookup(name))
		_, err := plan9.Printer{}.File(&b.ctxt)
		assert.Error(t, err, "%q", name)

		b = newFunc(t, "f", 0)
		b.add(obj.AJMP, b.label(name))
		asmtest.CompareProgs(t, &b.ctxt, "")
	}
}

func TestWhatStockGoCannotTakeIsRefused(t *testing.T) {
	for want, add := range map[string]func(*builder){
		"a WORD cannot stand for it":   func(b *builder) { b.add(riscv.ACMUL, riscv.REG_X8, riscv.REG_X9) },
		"ignores the address of a RET": func(b *builder) { b.add(obj.ARET, riscv.REG_X5) },
		"not an instruction of this":   func(b *builder) { b.add(obj.AJMP, new(obj.Prog)) },
		"infinite or NaN": func(b *builder) {
			bits := int64(math.Float64bits(math.Inf(-1)))
			b.add(riscv.AMOVD, riscv.REG_F0, obj.Addr{Type: obj.TYPE_FCONST, Offset: bits})
		},
	} {
		b := newFunc(t, "f", 16)
		add(b)
		_, err := plan9.Printer{Stock: 26}.File(&b.ctxt)
		assert.ErrorContains(t, err, want)
	}
}
