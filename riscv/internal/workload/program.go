// Package workload makes large programs in both syntaxes, and races assemblers on them.
package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A Shape is the size of a program.
type Shape struct{ Functions, PerFunction int }

// Shapes are those of the documented figures.
func Shapes() []Shape { return []Shape{{2000, 250}, {1, 150_000}, {1, 250}} }

func (s Shape) String() string { return fmt.Sprintf("%dx%d", s.Functions, s.PerFunction) }

const blockSize = 12 // instructions from one label to the next

// Program returns the same random scalar, floating-point and vector code, with
// loops, far branches and calls, in Go syntax and in GNU syntax.
func Program(s Shape) (goText, gnuText string) {
	g := generator{Shape: s, Rand: rand.New(rand.NewPCG(7, 11))}
	g.gnu.WriteString("\t.text\n")
	for g.function = range s.Functions {
		fmt.Fprintf(&g.plan9, "TEXT ·fn%d(SB), 0, $48-0\n", g.function)
		fmt.Fprintf(&g.gnu, "\t.globl\tfn%d\nfn%[1]d:\n", g.function)
		for i := range s.PerFunction - 1 {
			g.block = i / blockSize
			if i%blockSize == 0 {
				fmt.Fprintf(&g.plan9, "block%d:\n", g.block)
				fmt.Fprintf(&g.gnu, ".L%d_%d:\n", g.function, g.block)
			}
			g.instruction()
		}
		g.both("RET", "ret")
	}
	return g.plan9.String(), g.gnu.String()
}

type generator struct {
	Shape
	*rand.Rand
	plan9, gnu      strings.Builder
	function, block int
}

// both writes an instruction. The formats pick from args by index.
func (g *generator) both(plan9, gnu string, args ...any) {
	fmt.Fprintf(&g.plan9, "\t"+plan9+"\n", args...)
	fmt.Fprintf(&g.gnu, "\t"+gnu+"\n", args...)
}

func (g *generator) pick(names ...string) (upper, lower string) {
	name := names[g.IntN(len(names))]
	return strings.ToUpper(strings.ReplaceAll(name, ".", "")), name
}

func (g *generator) instruction() {
	rd, rs1, rs2 := 5+g.IntN(21), 5+g.IntN(21), 5+g.IntN(21)
	vd, vs1, vs2 := 2+2*g.IntN(15), 2+2*g.IntN(15), 2+2*g.IntN(15)
	offset := 8 * g.IntN(200)
	n := g.IntN(100)
	switch {
	case n < 22:
		upper, lower := g.pick("add", "sub", "xor", "and", "or", "srl", "mulw", "slt")
		g.both("%[1]s\tX%[5]d, X%[4]d, X%[3]d", "%[2]s\tx%[3]d, x%[4]d, x%[5]d", upper, lower, rd, rs1, rs2)
	case n < 36:
		g.both("ADD\t$%[3]d, X%[2]d, X%[1]d", "addi\tx%d, x%d, %d", rd, rs1, g.IntN(4000)-2000)
	case n < 48:
		g.both("MOV\t%[2]d(X%[3]d), X%[1]d", "ld\tx%d, %d(x%d)", rd, offset, rs1)
	case n < 54:
		g.both("MOV\tX%d, %d(X%d)", "sd\tx%d, %d(x%d)", rs2, offset, rs1)
	case n < 59:
		g.both("MOVD\t%[2]d(X%[3]d), F%[1]d", "fld\tf%d, %d(x%d)", rd, offset, rs1)
	case n < 62:
		g.both("MOV\t$%[2]d, X%[1]d", "li\tx%d, %d", rd, g.Int32())
	case n < 69:
		upper, lower := g.pick("beq", "bne", "bge", "bltu")
		g.both("%[1]s\tX%[3]d, X%[4]d, block%[6]d", "%[2]s\tx%[3]d, x%[4]d, .L%[5]d_%[6]d",
			upper, lower, rs1, rs2, g.function, g.target())
	case n < 70:
		g.both("CALL\t·fn%d(SB)", "call\tfn%d", g.IntN(g.Functions))
	case n < 73:
		g.both("VSETVLI\tX%[2]d, E32, M2, TA, MA, X%[1]d", "vsetvli\tx%d, x%d, e32, m2, ta, ma", rd, rs1)
	case n < 81:
		g.both("VLE32V\t(X%[2]d), V%[1]d", "vle32.v\tv%d, (x%d)", vd, rs1)
	case n < 85:
		g.both("VSE32V\tV%d, (X%d)", "vse32.v\tv%d, (x%d)", vd, rs1)
	case n < 93:
		g.both("VFMACCVF\tV%[3]d, F%[2]d, V%[1]d", "vfmacc.vf\tv%d, f%d, v%d", vd, rs1, vs2)
	default:
		upper, lower := g.pick("vfadd.vv", "vfmul.vv", "vand.vv")
		g.both("%[1]s\tV%[5]d, V%[4]d, V%[3]d", "%[2]s\tv%[3]d, v%[4]d, v%[5]d", upper, lower, vd, vs2, vs1)
	}
}

// target returns a block of this function: one time in twenty any, else one nearby.
func (g *generator) target() int {
	last := (g.PerFunction - 2) / blockSize
	if g.IntN(20) == 0 {
		return g.IntN(last + 1)
	}
	return min(max(g.block+g.IntN(21)-10, 0), last)
}
