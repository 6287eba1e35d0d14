package riscv_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv"
)

var gnuOptions = Options{Syntax: GNUSyntax, Compress: true}

func label() *obj.Prog { return prog(obj.ANOP) }

// space returns n bytes of data.
func space(n int) *obj.Prog { return &obj.Prog{As: obj.AFILL, Aux: 1, To: obj.ConstAddr(int64(n))} }

// gnuSource prints a list of labels, branches, alignments and space.
func gnuSource(progs []*obj.Prog) string {
	var text strings.Builder
	for _, p := range progs {
		switch {
		case p.As == obj.ANOP:
			fmt.Fprintf(&text, ".L%p:\n", p)
		case p.As == obj.AFILL:
			fmt.Fprintf(&text, ".zero %d\n", p.To.Offset)
		case p.As == obj.APCALIGN:
			fmt.Fprintf(&text, ".balign %d\n", p.From.Offset)
		case p.Target != nil:
			fmt.Fprintf(&text, "%s.L%p\n", strings.TrimSuffix(gnuText(p), "0"), p.Target)
		default:
			fmt.Fprintf(&text, "%s x0, undefined\n", Info(p.As).Name)
		}
	}
	return text.String()
}

// tangle returns labels, branches among them, and space, with many distances near a limit.
func tangle(rng *rand.Rand, labels int, aligned bool) []*obj.Prog {
	targets := make([]*obj.Prog, labels)
	for i := range targets {
		targets[i] = label()
	}
	var progs []*obj.Prog
	for i, here := range targets {
		to := targets[min(max(i+rng.IntN(61)-30, 0), labels-1)]
		progs = append(progs, here, [...]*obj.Prog{
			prog(ABEQZ, REG_A0, to), prog(ABNE, REG_A0, REG_A1, to), prog(ABLTU, REG_T0, REG_A1, to),
			prog(AJAL, REG_ZERO, to), prog(AJAL, REG_RA, to), prog(ACBNEZ, REG_A1, to),
		}[rng.IntN(6)], space(2*rng.IntN(1<<rng.IntN(11))))
		if aligned && rng.IntN(20) == 0 {
			progs = append(progs, prog(obj.APCALIGN, Imm(4<<rng.IntN(3))))
		}
	}
	return progs
}

// chain returns n branches of which the last is just too far, and each other
// one is as soon as the next has grown.
func chain(n int, backward bool) []*obj.Prog {
	const reach = 4092
	var progs []*obj.Prog
	var pending *obj.Prog
	for range n {
		target := label()
		progs = append(progs, prog(ABLT, REG_T0, REG_T1, target))
		if pending != nil {
			progs = append(progs, pending)
		}
		progs, pending = append(progs, space(reach-8)), target
	}
	progs = append(progs, space(8), pending)
	if backward {
		slices.Reverse(progs)
		for _, p := range progs {
			if p.As == obj.AFILL && p.To.Offset > 8 {
				p.To.Offset += 8
			}
		}
	}
	return progs
}

func assertSameAsLLVM(t *testing.T, progs []*obj.Prog) {
	t.Helper()
	sym, err := span(gnuOptions, progs...)
	require.NoError(t, err)
	want := asmtest.Section(t, asmtest.LLVMObject(t, "+c", gnuSource(progs)), ".text")
	assert.True(t, bytes.Equal(want, sym.P), "%d bytes, and llvm-mc gives %d", len(sym.P), len(want))
}

func TestRelaxationMatchesLLVM(t *testing.T) {
	rng := newRand()
	for i := range scaled(10) {
		assertSameAsLLVM(t, tangle(rng, 500, i%2 == 0))
	}
	assertSameAsLLVM(t, chain(100, false))
	assertSameAsLLVM(t, chain(100, true))
	for _, distance := range []int{254, 256, 258, 2046, 2048, 2050, 4094, 4096, 4098} {
		a, b := label(), label()
		assertSameAsLLVM(t, []*obj.Prog{
			a, space(distance), prog(AJAL, REG_ZERO, a), prog(ABEQZ, REG_A0, b), space(distance - 2), b,
		})
	}
}

// destination follows the branch or jump p through the code, with its condition true.
func destination(t *testing.T, code []byte, p *obj.Prog) int64 {
	var q obj.Prog
	var upper int64
	for pc := int64(p.Pc); ; pc += int64(q.Size) {
		require.True(t, Decode(&q, code[pc:], AllExtensions()))
		last := pc+int64(q.Size) == int64(p.Pc)+int64(p.Size)
		switch {
		case q.As == AAUIPC:
			upper = pc + q.From.Offset<<12
		case q.As == AJALR:
			return upper + q.To.Offset
		case last:
			return pc + q.To.Offset
		default:
			require.EqualValues(t, p.Size, q.To.Offset, "the opposite branch skips the rest")
		}
	}
}

func assertBranchesArrive(t *testing.T, opts Options, progs []*obj.Prog) {
	t.Helper()
	sym, err := span(opts, progs...)
	require.NoError(t, err)
	for _, p := range progs {
		if p.Target != nil {
			require.EqualValues(t, p.Target.Pc, destination(t, sym.P, p))
		}
		if p.As == obj.APCALIGN && p.Link != nil {
			require.Zero(t, int64(p.Link.Pc)%p.From.Offset)
		}
	}
}

func TestChainsRelaxWhole(t *testing.T) {
	for _, backward := range []bool{false, true} {
		progs := chain(2000, backward)
		assertBranchesArrive(t, Options{}, progs)
		assert.False(t, slices.ContainsFunc(progs, func(p *obj.Prog) bool { return p.Size == 4 }))
	}
}

// Growth of a far jump does not spread, so this chain outlasts the passes.
func TestChainOfFarJumps(t *testing.T) {
	const n, gap = 100, 5000
	var jumps, rest []*obj.Prog
	for range n {
		target := label()
		jumps = append(jumps, prog(AJAL, REG_ZERO, target), space(gap-4))
		rest = append(rest, target, space(gap+4), prog(obj.APCALIGN, Imm(4)))
	}
	progs := slices.Concat(jumps, []*obj.Prog{space(1<<20 - gap*n - 4*(n-1))}, rest)
	assertBranchesArrive(t, Options{}, progs)
	assert.EqualValues(t, 8, progs[0].Size)
}

func TestGoBranchesAtEachLimit(t *testing.T) {
	for distance, size := range map[int]uint8{4096: 4, 4098: 8, 1<<20 - 4: 8, 1<<20 - 2: 12} {
		top := label()
		branch := prog(ABEQ, REG_T0, REG_T1, top)
		assertBranchesArrive(t, Options{Compress: true}, []*obj.Prog{top, space(distance), branch})
		assert.Equal(t, size, branch.Size, distance)
	}
}

func TestJumpsToSymbols(t *testing.T) {
	g := &obj.LSym{Name: "g"}
	for _, test := range []struct {
		opts  Options
		progs []*obj.Prog
		want  obj.Reloc
	}{
		{Options{}, []*obj.Prog{prog(AJAL, REG_RA, g)}, obj.Reloc{Siz: 4, Type: obj.R_RISCV_JAL}},
		{Options{}, []*obj.Prog{prog(AJAL, REG_RA, g), space(1 << 20)}, obj.Reloc{Siz: 8, Type: obj.R_RISCV_CALL}},
		{gnuOptions, []*obj.Prog{prog(AJAL, REG_ZERO, g)}, obj.Reloc{Siz: 4, Type: obj.R_RISCV_JAL}},
		{gnuOptions, []*obj.Prog{prog(ABEQZ, REG_A0, g)}, obj.Reloc{Off: 2, Siz: 4, Type: obj.R_RISCV_JAL}},
	} {
		sym, err := span(test.opts, test.progs...)
		require.NoError(t, err)
		test.want.Sym = g
		assert.Equal(t, []obj.Reloc{test.want}, sym.R)
	}
}

func TestRelocatedPairStaysWhole(t *testing.T) {
	g := &obj.LSym{Name: "g"}
	high := obj.Addr{Type: obj.TYPE_CONST, Reloc: obj.R_RISCV_PCREL_ITYPE, Sym: g, Offset: 16}
	load := func() *obj.Prog { return prog(ALD, REG_A0, Mem(REG_A0, 0)) }
	sym, err := span(Options{Compress: true}, prog(AAUIPC, REG_A0, high), load(), load())
	require.NoError(t, err)
	assert.Equal(t, "17050000033505000861", fmt.Sprintf("%x", sym.P))
	assert.Equal(t, []obj.Reloc{{Siz: 8, Type: obj.R_RISCV_PCREL_ITYPE, Sym: g, Add: 16}}, sym.R)
}

func TestPaddingAfterTwoBytes(t *testing.T) {
	for syntax, want := range map[Syntax]string{GoSyntax: "0290130000000100", GNUSyntax: "0290010013000000"} {
		sym, err := span(Options{Syntax: syntax}, prog(ACEBREAK), prog(obj.APCALIGN, Imm(8)))
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprintf("%x", sym.P))
		assert.EqualValues(t, 8, sym.Align)
	}
}

func TestDataBetweenInstructions(t *testing.T) {
	text := &obj.LSym{Name: "text", P: []byte("abcdef")}
	word := func(from obj.Addr) *obj.Prog { return &obj.Prog{As: obj.AINT, Aux: 4, From: from} }
	sym, err := span(gnuOptions,
		prog(AWORD, Imm(0x11223344)),
		word(obj.ConstAddr(-2)),
		word(obj.Addr{Reloc: obj.R_RISCV_32, Sym: text, Offset: 5}),
		&obj.Prog{As: obj.ABYTES, From: obj.Addr{Sym: text, Offset: 1}, To: obj.ConstAddr(3)},
		&obj.Prog{As: obj.AFILL, Aux: 2, From: obj.ConstAddr(0x102), To: obj.ConstAddr(3)},
		&obj.Prog{As: obj.APCALIGN, From: obj.ConstAddr(64), To: obj.ConstAddr(4)},
		&obj.Prog{As: obj.APCALIGN, From: obj.ConstAddr(4), Mark: obj.FillByte, Aux: 0xcc},
		prog(ANOOP))
	require.NoError(t, err)
	assert.Equal(t, "44332211"+"feffffff"+"00000000"+"626364"+"020102010201"+"cccccc"+"0100", fmt.Sprintf("%x", sym.P))
	assert.Equal(t, []obj.Reloc{{Off: 8, Siz: 4, Type: obj.R_RISCV_32, Sym: text, Add: 5}}, sym.R)
}

func TestSpanErrors(t *testing.T) {
	a, b := label(), label()
	for want, progs := range map[string][]*obj.Prog{
		"jal cannot reach its target": {a, space(1<<20 + 2), prog(AJAL, REG_ZERO, a)},
		"an odd number of bytes":      {b, space(1), prog(AJAL, REG_ZERO, b)},
		"its label is not in f":       {prog(AJAL, REG_ZERO, label())},
		"not a power of two":          {prog(obj.APCALIGN, Imm(12))},
		"f is larger than":            {space(MaxSymbolSize), space(1)},
	} {
		_, err := span(gnuOptions, progs...)
		assert.ErrorContains(t, err, want)
	}
}

func TestVMSGEMatchesLLVM(t *testing.T) {
	var lines []string
	var ours [][]byte
	for _, as := range []obj.As{AVMSGEVX, AVMSGEUVX} {
		for _, r := range [][3]obj.Reg{{REG_V3}, {REG_V3, REG_V0}, {REG_V0, REG_V0, REG_V4}, {REG_V3, REG_V0, REG_V4}} {
			var ctxt obj.Link
			p := prog(as, r[0], REG_V2, REG_A1)
			p.Reg3 = r[1]
			line := gnuText(p)
			if r[2] != obj.REG_NONE {
				line += ", v4"
			}
			ExpandVMSGE(&ctxt, p, r[2], GNUSyntax)
			sym, err := span(gnuOptions, p)
			require.NoError(t, err)
			lines, ours = append(lines, line), append(ours, sym.P)
		}
	}
	for i, theirs := range asmtest.LLVMEncode(t, "+v", lines) {
		assert.Equal(t, theirs.Bytes, ours[i], lines[i])
	}
}
