package modelpkg

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
)

// graphStart begins each drawing, and tells it from a file that must not be overwritten.
const graphStart = "digraph model {\n\t"

// Graphviz returns the fused graph in the DOT language.
func (r *Report) Graphviz() string {
	var text strings.Builder
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "&", "&amp;")
	vertex := func(id, shape string, lines ...string) {
		fmt.Fprintf(&text, "\t%s [shape=%s, label=\"%s\"];\n", id, shape, escaper.Replace(strings.Join(lines, "\n")))
	}
	text.WriteString("digraph model {\n")
	for i, p := range r.model.Inputs {
		vertex(fmt.Sprint("in", i), "ellipse", strconv.Quote(p.Name), exec.FormatShape(p.Shape))
	}
	for i, p := range r.model.Outputs {
		vertex(fmt.Sprint("out", i), "ellipse", strconv.Quote(p.Name), exec.FormatShape(p.Shape))
	}
	v := r.explained()
	kernels := v.Target.Kernels(r.model)
	for i, k := range r.summaries(v) {
		title := fmt.Sprintf("%d: %s %s", i, k.Kind, k.Shape)
		vertex(fmt.Sprint("k", i), "box", append([]string{title}, k.Nodes...)...)
		writeEdges(&text, i, kernels[i])
	}
	return text.String() + "}\n"
}

func writeEdges(w io.Writer, i int, k model.Kernel) {
	for _, r := range k.In {
		if r.Space == model.InputSpace {
			fmt.Fprintf(w, "\tin%d -> k%d;\n", r.Index, i)
		}
	}
	for _, earlier := range k.After {
		fmt.Fprintf(w, "\tk%d -> k%d;\n", earlier, i)
	}
	for _, r := range k.Out {
		if r.Space == model.OutputSpace {
			fmt.Fprintf(w, "\tk%d -> out%d;\n", i, r.Index)
		}
	}
}

// CheckGraphviz returns an error if path is a file that [Report.WriteGraphviz] did not write, and so will not replace.
func CheckGraphviz(path string) error {
	return checkOwn(path, graphStart+"in0 [shape=ellipse, ", graphStart+"out0 [shape=ellipse, ")
}

// WriteGraphviz writes the fused graph to a file.
func (r *Report) WriteGraphviz(path string) error {
	if err := CheckGraphviz(path); err != nil {
		return err
	}
	return outfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, r.Graphviz())
		return err
	})
}
