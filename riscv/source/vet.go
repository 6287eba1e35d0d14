package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/vet"
)

// Vet returns all that the assembler refuses in the file and all that package
// vet finds, in order of line.
func (f File) Vet(opts Options) obj.Diagnostics {
	var ctxt obj.Link
	if f.IsGo() {
		f.vetGo(&ctxt, opts)
	} else {
		f.vetGNU(&ctxt, opts)
	}
	return Sorted(ctxt.Diagnostics())
}

// Sorted puts findings in order of file and line, and drops those that repeat another.
func Sorted(findings obj.Diagnostics) obj.Diagnostics {
	slices.SortStableFunc(findings, func(a, b obj.Diagnostic) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	seen := map[obj.Diagnostic]bool{}
	return slices.DeleteFunc(findings, func(d obj.Diagnostic) bool {
		repeated := seen[d]
		seen[d] = true
		return repeated
	})
}

func (f File) check(ctxt *obj.Link, lists []*obj.Prog, vetOpts vet.Options, total *vet.Coverage) {
	vetOpts.Ignore = Ignored(ctxt, f)
	coverage := vet.CheckAll(ctxt, lists, vetOpts)
	if total != nil {
		total.Add(coverage)
	}
}
