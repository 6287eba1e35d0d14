package modelpkg

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// explainedVLEN is that of the commonest boards.
const explainedVLEN = 256

// Explain returns a table of the kernels as they are built for VLEN 256.
func (m *Model) Explain() string {
	v := m.variants[slices.IndexFunc(m.variants, func(v *variant) bool { return v.VLEN == explainedVLEN })]
	var text bytes.Buffer
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "#\tkernel\toutput\talgorithm\ttile\tmultiply-adds\toutput bytes\tpacked bytes\tscratch bytes\tnodes")
	var mulAdds int64
	distinct := 0
	for i, k := range m.program.Kernels {
		plan, name := v.plans[i], kind(k)
		if mulAdds += plan.MulAdds; k.Same == i {
			distinct++
		} else {
			name += fmt.Sprint(" =", k.Same)
		}
		fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\t%d\t%d\t%d\t%d\t%s\n", i, name, graph.FormatShape(k.Call.Out[0].Shape), cmp.Or(plan.Algorithm, "-"), cmp.Or(plan.Tile, "-"),
			plan.MulAdds, k.Call.Out[0].Count()*tensor.Size(k.Call.Out[0].Type), plan.Packed, plan.Scratch, strings.Join(nodeLabels(k), ", "))
	}
	w.Flush()
	fmt.Fprintf(&text, "\n%d kernels (%d distinct), %d multiply-adds. At VLEN %d: %d bytes of weights, %d bytes for each instance.\n",
		len(m.program.Kernels), distinct, mulAdds, v.VLEN, v.Shared, v.Arena)
	return text.String()
}

func nodeLabels(k model.Kernel) []string {
	if len(k.Nodes) == 0 {
		return []string{"copy to an output"}
	}
	labels := make([]string, len(k.Nodes))
	for i, n := range k.Nodes {
		if labels[i] = n.Op; n.Name != "" {
			labels[i] += " " + strconv.Quote(n.Name)
		}
	}
	return labels
}

// Graphviz returns the fused graph in the DOT language.
func (m *Model) Graphviz() string {
	var text strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "&", "&amp;")
	vertex := func(id, shape string, lines ...string) {
		fmt.Fprintf(&text, "\t%s [shape=%s, label=\"%s\"];\n", id, shape, escape.Replace(strings.Join(lines, "\n")))
	}
	text.WriteString("digraph model {\n")
	for _, p := range m.ports() {
		vertex(p.Param, "ellipse", strconv.Quote(p.Name), graph.FormatShape(p.Shape))
	}
	for i, k := range m.program.Kernels {
		vertex(fmt.Sprint("k", i), "box", append([]string{fmt.Sprintf("%d: %s %s", i, kind(k), graph.FormatShape(k.Call.Out[0].Shape))}, nodeLabels(k)...)...)
		for _, r := range k.In {
			if r.Space == model.InputSpace {
				fmt.Fprintf(&text, "\tin%d -> k%d;\n", r.Index, i)
			}
		}
		for _, earlier := range k.After {
			fmt.Fprintf(&text, "\tk%d -> k%d;\n", earlier, i)
		}
		if k.Out[0].Space == model.OutputSpace {
			fmt.Fprintf(&text, "\tk%d -> out%d;\n", i, k.Out[0].Index)
		}
	}
	return text.String() + "}\n"
}
