// Package runner runs an [exec.Program] from Go: it checks the arguments, derives the shapes, loads the
// weights and does the steps. Generated packages, which must not import rvasm, get a copy of most of its files
// from [Files], and their tables as text. An [Instance] runs the same code in this process.
package runner

import (
	"bytes"
	"embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/gopkg"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// copied holds the files that generated packages get. They import only the standard library.
//
//go:embed steps.go team.go instance.go shapes.go weights.go memory.go pages_linux.go pages_other.go
var copied embed.FS

// Files returns the runner as part of package pkg, which also needs the declarations of [ProgramText].
func Files(pkg string) []outfile.File {
	entries, _ := copied.ReadDir(".") // they are embedded
	var files []outfile.File
	for _, entry := range entries {
		data, _ := copied.ReadFile(entry.Name())
		data = bytes.Replace(data, []byte("package runner"), []byte("package "+pkg), 1)
		files = append(files, outfile.File{Name: "rvasm_" + entry.Name(), Data: append([]byte(gopkg.Header), data...)})
	}
	return files
}

// ProgramText declares the type buffers, and p as the variable theProgram. It is not formatted.
func ProgramText(p *exec.Program) string {
	t := programOf(p)
	var b strings.Builder
	fmt.Fprintf(&b, "type buffers [firstArgument + %d]buffer\n\n", max(len(t.ports), len(t.packPorts)))
	fmt.Fprintf(&b, "var theProgram = program{\nname: %+q,\n", t.name)
	writeList(&b, "ports: []port", t.ports, port.text)
	writeList(&b, "packPorts: []port", t.packPorts, port.text)
	fmt.Fprintf(&b, "variables: %#v,\n", t.variables)
	writeList(&b, "formulas: []formula", t.formulas, func(f formula) string {
		return fmt.Sprintf("%d, %d, %q, %d", f.result, f.x, f.operator, f.y)
	})
	writeList(&b, "conditions: []condition", t.conditions, func(c condition) string {
		return fmt.Sprintf("%d, %d, %t, %+q", c.x, c.y, c.atMost, c.message)
	})
	writeList(&b, "faults: []fault", t.faults, func(f fault) string {
		return fmt.Sprintf("%d, %+q", f.variable, f.message)
	})
	return b.String() + "}\n"
}

// WeightsText declares the variable theWeights, for a file that holds the header and then p's weights.
// It is not formatted.
func WeightsText(p *exec.Program, header []byte) string {
	w := weightsOf(p, header)
	var b strings.Builder
	fmt.Fprintf(&b, "var theWeights = weightsFile{\nheader: %d,\nbytes: %d,\n", w.header, w.bytes)
	fmt.Fprintf(&b, "checksum: %#x,\n", w.checksum)
	writeList(&b, "resident: []extent", w.resident, extent.text)
	return b.String() + "}\n"
}

// writeList writes a field that is a slice of structs, unless it is empty.
func writeList[T any](b *strings.Builder, field string, list []T, text func(T) string) {
	if len(list) == 0 {
		return
	}
	b.WriteString(field + "{\n")
	for _, element := range list {
		b.WriteString("{" + text(element) + "},\n")
	}
	b.WriteString("},\n")
}

func (p port) text() string {
	text := fmt.Sprintf("name: %s, size: %d, length: %d", strconv.QuoteToASCII(p.name), p.size, p.length)
	if len(p.shape) > 0 {
		text += fmt.Sprintf(", shape: %#v", p.shape)
	}
	if len(p.open) > 0 {
		text += ", open: []openAxis{"
		for _, open := range p.open {
			text += fmt.Sprintf("{%d, %d, %d, %t}, ", open.axis, open.variable, open.least, open.written)
		}
		text += "}"
	}
	if p.output {
		text += ", output: true"
	}
	if len(p.inPlace) > 0 {
		text += fmt.Sprintf(", inPlace: %#v", p.inPlace)
	}
	return text
}

func (e extent) text() string { return fmt.Sprintf("%d, %d, %d, %d", e.from, e.to, e.bytes, e.size) }

// PlanName returns the name of the variable that [AppendPlan] declares.
func PlanName(t exec.Target) string { return "plan" + t.Name() }

// AppendPlan appends the declaration of a variant's steps as gofmt has it. For a long
// model, formatting it would take most of the time and memory.
func AppendPlan(text []byte, v *exec.Variant) []byte {
	w := planWriter{text: text}
	w.line("")
	w.open("var %s = plan{", PlanName(v.Target))
	w.line("name: %q, packed: %d, arena: %d,", v.Target.Name(), v.Packed, v.Arena)
	if len(v.Packings) > 0 {
		w.open("packings: []packing{")
		for _, p := range v.Packings {
			w.packing(p)
		}
		w.close("},")
	}
	if len(v.Run) > 0 {
		w.open("run: []step{")
		w.steps(v.Run, nil)
		w.close("},")
	}
	w.close("}")
	return w.text
}

// A planWriter writes indented lines.
type planWriter struct {
	text  []byte
	depth int
}

func (w *planWriter) line(format string, args ...any) {
	w.text = append(w.text, strings.Repeat("\t", w.depth)...)
	w.text = append(fmt.Appendf(w.text, format, args...), '\n')
}

func (w *planWriter) open(format string, args ...any) {
	w.line(format, args...)
	w.depth++
}

func (w *planWriter) close(text string) {
	w.depth--
	w.line("%s", text)
}

func (w *planWriter) packing(p exec.Packing) {
	staged := stage(p.Sources)
	sources := make([]string, len(staged))
	for i, e := range staged {
		sources[i] = "{" + e.text() + "}"
	}
	w.open("{[]extent{%s}, []step{", strings.Join(sources, ", "))
	w.steps(p.Steps, staged)
	w.close("}},")
}

func (w *planWriter) steps(steps []exec.Step, staged []extent) {
	for _, s := range steps {
		if s.Loop != nil {
			w.open("{kernel: %d, loop: &loop{%d, %d, []step{", s.Kernel, s.Loop.Turns, s.Loop.Length)
			w.steps(s.Loop.Steps, staged)
			w.close("}}},")
			continue
		}
		var args strings.Builder
		for _, p := range s.Args {
			at := placeOf(p, staged)
			fmt.Fprintf(&args, "(*%s)(b.at(%d, %d)), ", pointee(p.Type), at.index, at.offset)
		}
		w.open("{%d, %d, %d, %d, %d, nil, func(b *buffers, lo, hi int) {", s.Kernel, s.Lo, s.Hi, s.Grain, s.Cycles)
		w.line("%s(%slo, hi)", s.Func, &args)
		w.close("}},")
	}
}

// pointee returns the Go type that a step's pointer to elements of type t points to.
func pointee(t tensor.Type) string {
	if t == vector.Float16 {
		return "uint16"
	}
	return t.String()
}
