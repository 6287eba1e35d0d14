package modelpkg

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"strconv"
	"strings"
	"text/template"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/gopkg"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/steps"
)

//go:embed templates
var templates embed.FS

// A port is an input or output as the templates need it.
type port struct {
	model.Port
	Param string // of Run
	Len   int
}

// source is what the templates read. Names from the model reach them only through quote.
type source struct {
	*graph.Program
	Resident, Floats int // of the weights, in float32 elements
	Package          string
	Ports            []port
	Header           string // of the weights' file
	Variants         []*variant
	VLEN             string // the name of the machine's
}

// Files returns the files of the package, for [outfile.WriteDir].
func (m *Model) Files() ([]outfile.File, error) {
	pkg := gopkg.Package{Name: m.name}
	for _, v := range m.variants {
		files, err := v.code.Files("kernels_" + strings.ToLower(v.Name()))
		if err != nil {
			return nil, err
		}
		pkg.Files = append(pkg.Files, files...)
	}
	weights := encodeWeights(m.program.Weights)
	s := source{
		Program: m.program, Package: m.name, Ports: m.ports(), Header: string(weights[:headerSize]),
		Resident: m.program.Resident / 4, Floats: len(m.program.Weights) / 4,
		Variants: m.variants, VLEN: gopkg.VLEN,
	}
	set, err := template.New("").Funcs(template.FuncMap{"quote": strconv.QuoteToASCII, "shape": graph.FormatShape}).ParseFS(templates, "templates/*")
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"model.go", "model_test.go", "plan.go"} {
		var text strings.Builder
		text.WriteString("// " + outfile.Model.Signature() + "\n\n")
		if err := set.ExecuteTemplate(&text, name+".tmpl", s); err != nil {
			return nil, err
		}
		file, err := gopkg.Source(name, text.String())
		if err != nil {
			return nil, err
		}
		if name == "plan.go" {
			for _, v := range m.variants {
				file.Data = v.appendPlan(file.Data)
			}
		}
		pkg.Files = append(pkg.Files, file)
	}
	pkg.Files = append(pkg.Files, steps.Runner(m.name), outfile.File{Name: "weights.bin", Data: weights})
	return pkg.Generate()
}

// appendPlan appends the variant's table as gofmt has it. For a long model,
// formatting it would take most of the time and memory.
func (v *variant) appendPlan(b []byte) []byte {
	b = fmt.Appendf(b, "\nvar plan%s = plan{\n\tvlen: %d, shared: %d, arena: %d, brief: %t,\n", v.Name(), v.VLEN, v.Shared/4, v.Arena/4, v.Brief())
	return append(appendSteps(appendSteps(b, "pack", v.Pack), "run", v.Run), "}\n"...)
}

func appendSteps(b []byte, field string, steps []step) []byte {
	if len(steps) == 0 {
		return b
	}
	b = fmt.Appendf(b, "\t%s: []step{\n", field)
	for _, s := range steps {
		b = fmt.Appendf(b, "\t\t{%d, %d, %d, %d, %d, func(b *buffers, lo, hi int) {\n\t\t\t%s(", s.Kernel, s.Lo, s.Hi, s.Grain, s.Cycles, s.Name)
		for i, p := range s.Places {
			b = fmt.Appendf(b, "at[%v](b, %s, %d), ", s.Args[i].Type, p.Buffer, p.Offset)
		}
		b = append(b, "lo, hi)\n\t\t}},\n"...)
	}
	return append(b, "\t},\n"...)
}

func (m *Model) ports() (ports []port) {
	for i, p := range m.program.Inputs {
		ports = append(ports, port{p, fmt.Sprint("in", i), graph.Count(p.Shape)})
	}
	for i, p := range m.program.Outputs {
		ports = append(ports, port{p, fmt.Sprint("out", i), graph.Count(p.Shape)})
	}
	return ports
}

// headerSize leaves room for a zero byte, by which Git knows that the file is not text.
const headerSize = 96

// encodeWeights returns a header and then the weights, little-endian. The
// header's hash ties the file to the code that was generated with it.
func encodeWeights(weights []byte) []byte {
	data := append(make([]byte, headerSize), weights...)
	hash := sha256.Sum256(data[headerSize:])
	copy(data, fmt.Sprintf("%s\nweights v1 %x\n", outfile.Marker, hash[:20]))
	return data
}
