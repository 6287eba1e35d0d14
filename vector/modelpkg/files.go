package modelpkg

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/gopkg"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/gosource"
	"github.com/rvasm/rvasm/vector/internal/exec/runner"
)

//go:embed templates
var templates embed.FS

// source is what the templates read. Names from the model reach them only through quote.
type source struct {
	Package     string
	Ports       []port
	Inputs      int    // how many of the ports
	Run         string // the method
	Weights     string // the declaration of theWeights
	WeightsFile string // the path, unless they are embedded
	Quantized   bool
}

// A port is an input or an output as the templates need it.
type port struct {
	Name, Param string
	Element     string // the Go type
	Shape       string // in words
	Len         int
	InPlace     []string // the parameters that it may be
}

func (m *Model) source(header []byte) source {
	params := paramNames(m.program.Ports)
	s := source{
		Package:     m.program.Name,
		Inputs:      len(m.model.Inputs),
		Run:         gosource.Method("m *Model", "Run", "run", m.program.Ports, params),
		Weights:     runner.WeightsText(m.program, header),
		WeightsFile: m.weights,
		Quantized:   m.model.IsQuantized(),
	}
	for i, p := range m.program.Ports {
		s.Ports = append(s.Ports, m.port(p, params[i], params))
	}
	return s
}

func (m *Model) port(p exec.Port, param string, params []string) port {
	described := port{p.Name, param, gosource.ElementType(p.Type), m.program.Describe(p), p.Len(), nil}
	for _, input := range p.InPlace {
		described.InPlace = append(described.InPlace, params[input])
	}
	return described
}

// Files returns the files of the package, for [outfile.WriteDir]. If [Options.Weights]
// is set, that file is not among them, and only [Model.Write] writes it.
func (m *Model) Files() ([]outfile.File, error) { return m.files(weightsHeader(m.model.Weights)) }

func (m *Model) files(header []byte) ([]outfile.File, error) {
	funcs := template.FuncMap{"quote": strconv.QuoteToASCII}
	set, err := template.New("").Funcs(funcs).ParseFS(templates, "templates/*")
	if err != nil {
		return nil, err
	}
	s := m.source(header)
	var files []outfile.File
	for _, name := range []string{"model.go", "model_test.go"} {
		var text strings.Builder
		fmt.Fprintf(&text, "// %s\n\n", outfile.Model.Signature())
		if err := set.ExecuteTemplate(&text, name+".tmpl", s); err != nil {
			return nil, err
		}
		file, err := gopkg.Source(name, text.String())
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	if m.weights == "" {
		files = append(files, outfile.File{Name: "weights.bin", Data: slices.Concat(header, m.model.Weights)})
	}
	return m.code.Files(files...)
}

// Write writes the package into dir, and the weights into their own file if they have one.
// It replaces only what rvasm generated, and only on success.
func (m *Model) Write(dir string) error {
	header := weightsHeader(m.model.Weights)
	files, err := m.files(header)
	if err != nil {
		return err
	}
	writePackage := func() error { return outfile.WriteDir(dir, files) }
	if m.weights == "" {
		return writePackage()
	}
	return m.writeWeights(header, writePackage)
}
