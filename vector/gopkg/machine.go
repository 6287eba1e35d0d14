package gopkg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/cpu"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/gotext"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// These are names in each generated package, by which added Go can ask about the machine.
// At most one of the two lengths is not 0. Package-level variables may be initialised from them.
const (
	// VLEN names an int: the bits in a vector register if the machine has RVV 1.0, and otherwise 0.
	VLEN = "machineVLEN"
	// THeadVLEN names an int: the bits in a vector register if the machine has RVV 0.7.1, and otherwise 0.
	THeadVLEN = "machineTHeadVLEN"
	// Float16 names a bool: whether the machine's vector code may compute in float16.
	Float16 = "machineFloat16"
)

// extensions names the machine's bits from hwprobe.
const extensions = gotext.Extensions

// Runs returns a Go expression for a generated package, which is true if the machine can run functions of the target.
func Runs(t vector.Target) string {
	switch {
	case t.IsGo():
		return "true"
	case t.Dialect == vector.THead:
		return fmt.Sprintf("%s >= %d", THeadVLEN, t.VLEN)
	}
	return fmt.Sprintf("%s >= %d", VLEN, t.VLEN)
}

// runsWith is like [Runs] for a function that may need extensions.
func runsWith(t vector.Target, info vector.Info) string {
	condition := Runs(t)
	if t.Dialect != vector.THead {
		if info.MaxVLEN != 0 {
			condition += fmt.Sprintf(" && %s <= %d", VLEN, info.MaxVLEN)
		}
		for _, mask := range cpu.Masks(info.Extensions, info.Alternatives) {
			condition += fmt.Sprintf(" && %s&%#x != 0", extensions, mask)
		}
	}
	return condition
}

// anyRVV stands for each machine with RVV 1.0.
var anyRVV = vector.Target{VLEN: target.MinVLEN}

// targetOf returns the target of f's vector code.
func targetOf(f *vector.Func) vector.Target {
	if f.Target().IsGo() {
		return anyRVV
	}
	return f.Target()
}

// backend returns the declaration of Backend for a package that has code for the targets.
func backend(targets []vector.Target) string {
	var b strings.Builder
	b.WriteString(`
// Backend names the vector code that this package runs on this machine: "rvv" for RVV 1.0,
// "xtheadvector" for RVV 0.7.1, or "go" for none.
func Backend() string {
`)
	for _, dialect := range []vector.Dialect{vector.RVV1, vector.THead} {
		var lengths []int
		for _, t := range targets {
			if target.Resolve(t.Dialect, t.VLEN) == dialect {
				lengths = append(lengths, t.VLEN)
			}
		}
		if len(lengths) > 0 {
			least := vector.Target{VLEN: slices.Min(lengths), Dialect: dialect}
			fmt.Fprintf(&b, "if %s {\nreturn %q\n}\n", Runs(least), dialect)
		}
	}
	fmt.Fprintf(&b, "return %q\n}\n", vector.Go)
	return b.String()
}

const machine = `
// The bits in a vector register of RVV 1.0 and of RVV 0.7.1, each 0 where such code
// cannot run, and the extensions that Linux lists.
`

const machineNames = VLEN + ", " + THeadVLEN + ", " + extensions

// float16Comment explains the name [Float16].
const float16Comment = "\n// Whether vector code may compute in float16.\n"

// detected returns the declarations of the machine's names on linux/riscv64.
func detected() string {
	return fmt.Sprintf("%svar %s = detectVectors()\n%svar %s = %s > 0 || %s&%#x != 0\n",
		machine, machineNames, float16Comment, Float16, THeadVLEN, extensions, cpu.Mask(riscv.ExtZvfh))
}

// undetected has them for all other builds.
const undetected = machine + "const " + machineNames + " = 0, 0, 0\n" +
	float16Comment + "const " + Float16 + " = false\n"

// tagFiles returns a file for each build tag that promises an extension.
func (g *generator) tagFiles() (files []outfile.File) {
	for _, tag := range cpu.Tags() {
		constraint := "//go:build linux && !purego && " + tag + "\n\n"
		files = append(files, g.source("rvasm_"+tag+"_riscv64.go", constraint, g.clause(), cpu.TagSource(tag)))
	}
	return files
}
