package modelpkg

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// explained returns the variant for the commonest core, or else the most preferred one.
func (r *Report) explained() *exec.Variant {
	core := target.Cores()[0]
	v := r.variantFor(vector.Target{VLEN: core.VLEN, Dialect: core.Dialect})
	if v == nil || v.Target.IsGo() {
		return r.program.Variants[0]
	}
	return v
}

// Explain returns a table of the kernels as they are built for VLEN 256, if that is among the targets.
// It also lists those that run as plain Go under RVV 0.7.1.
func (r *Report) Explain() string {
	v := r.explained()
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, "#\tkernel\toutput\ttypes\talgorithm\ttile\t")
	fmt.Fprint(w, "multiply-adds\toutput bytes\tpacked bytes\tscratch bytes\tnodes\n")
	var mulAdds int64
	distinct := 0
	for i, k := range r.summaries(v) {
		mulAdds += k.MulAdds
		name := k.Kind
		if k.Same == i {
			distinct++
		} else {
			name += fmt.Sprint(" =", k.Same)
		}
		fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\t%s\t", i, name, k.Shape, k.Types, cmp.Or(k.Algorithm, "-"),
			cmp.Or(k.Tile, "-"))
		fmt.Fprintf(w, "%d\t%d\t%d\t%d\t%s\n", k.MulAdds, k.OutputBytes, k.Packed, k.Scratch,
			strings.Join(k.Nodes, ", "))
	}
	w.Flush()
	fmt.Fprintf(&text, "\n%d kernels (%d distinct), %d multiply-adds. ", len(v.Kernels), distinct, mulAdds)
	fmt.Fprintf(&text, "%s: %d bytes of weights, %d bytes for each instance.\n",
		describeTarget(v.Target), r.model.Resident+v.Packed, v.Arena)
	explainChains(&text, r.summaries(v))
	for _, other := range r.program.Variants {
		r.explainFallbacks(&text, other)
	}
	return text.String()
}

// explainChains says which kernels take turns.
func explainChains(w io.Writer, kernels []Summary) {
	for i, k := range kernels {
		isLast := i+1 == len(kernels) || kernels[i+1].Chain != k.Chain
		if k.Chain.Turns > 0 && isLast {
			const line = "Chain %d: kernels %[1]d to %d take %d turns, each at a band of rows.\n"
			fmt.Fprintf(w, line, k.Chain.First, i, k.Chain.Turns)
		}
	}
}

func describeTarget(t exec.Target) string {
	switch {
	case t.IsGo():
		return "In plain Go"
	case t.Dialect == vector.THead:
		return "Under RVV 0.7.1"
	case t.Half:
		return fmt.Sprintf("At VLEN %d with Zvfh", t.VLEN)
	}
	return fmt.Sprint("At VLEN ", t.VLEN)
}

// explainFallbacks lists the kernels that v's dialect cannot express.
func (r *Report) explainFallbacks(w io.Writer, v *exec.Variant) {
	heading := fmt.Sprintf("\n%s, these kernels run wholly or partly in their Go form:\n", describeTarget(v.Target))
	for _, k := range r.summaries(v) {
		if k.InGo {
			fmt.Fprintf(w, "%s  %s %s of %s: %s\n", heading, k.Kind, k.Shape, k.Types, strings.Join(k.Nodes, ", "))
			heading = ""
		}
	}
}
