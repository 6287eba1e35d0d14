// Package gosource writes an [exec.Program] as a Go package that needs only the standard library.
//
// The caller adds the exported API. That can use what package runner declares, and the function
// usablePlans, which returns the plans that the machine can run, the fastest first.
package gosource

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/gopkg"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/exec/runner"
	"github.com/rvasm/rvasm/vector/internal/gotext"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Package is a program with the text of its functions.
type Package struct {
	*exec.Program
	parts map[exec.Target]*Part
}

// Build builds m for the machines and for plain Go, as the package with the given name.
// The progress may be nil.
func Build(name string, m *model.Model, machines []vector.Target, progress func(done, total int)) (*Package, error) {
	if err := vector.NewPackage(name).Err(); err != nil {
		return nil, fmt.Errorf("%q is not a package name", name)
	}
	p := &Package{parts: map[exec.Target]*Part{}}
	newSink := func(t exec.Target) exec.Sink {
		p.parts[t] = NewPart()
		return p.parts[t].Add
	}
	var err error
	machines = append(slices.Clone(machines), vector.Target{})
	p.Program, err = exec.Build(name, m, exec.Options{Machines: machines, NewSink: newSink, Progress: progress})
	return p, err
}

// Files returns the files of the package, with the caller's own among them, for [outfile.WriteDir].
func (p *Package) Files(own ...outfile.File) ([]outfile.File, error) {
	files := slices.Concat(own, runner.Files(p.Name))
	var targets []vector.Target
	for _, v := range p.Variants {
		targets = append(targets, v.Target.Target)
		part := p.parts[v.Target].Files(p.Name, "kernels_"+strings.ToLower(v.Target.Name()), !v.Target.IsGo())
		part[0].Data = runner.AppendPlan(part[0].Data, v)
		files = append(files, part...)
	}
	clause := "package " + p.Name + "\n\n"
	for _, source := range []struct{ name, text string }{
		{"rvasm_program.go", clause + runner.ProgramText(p.Program)},
		{"rvasm_plans_riscv64.go", gotext.WithVectors + clause + usablePlans(p.Variants)},
		{"rvasm_plans_other.go", gotext.WithoutVectors + clause + usablePlans(nil)},
	} {
		file, err := gopkg.Source(source.name, source.text)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return gopkg.Package{Name: p.Name, Files: files, Targets: targets}.Generate()
}

// usablePlans declares the function that chooses among the variants with vector code, and plain Go.
func usablePlans(variants []*exec.Variant) string {
	var b strings.Builder
	b.WriteString("// usablePlans returns the plans that this machine can run, the fastest first.\n")
	b.WriteString("func usablePlans() (usable []*plan) {\n")
	for _, v := range variants {
		if !v.Target.IsGo() {
			fmt.Fprintf(&b, "if %s {\nusable = append(usable, &%s)\n}\n", runs(v), runner.PlanName(v.Target))
		}
	}
	fmt.Fprintf(&b, "return append(usable, &%s)\n}\n", runner.PlanName(exec.Target{}))
	return b.String()
}

// runs returns the condition under which the machine can run v.
func runs(v *exec.Variant) string {
	condition := gopkg.Runs(v.Target.Target)
	for _, mask := range v.Extensions {
		condition += fmt.Sprintf(" && %s&%#x != 0", gotext.Extensions, mask)
	}
	return condition
}

// ElementType returns the Go type of the elements of a port's slice. That of float16 holds its bits.
func ElementType(t tensor.Type) string {
	if t == vector.Float16 {
		return "uint16"
	}
	return t.String()
}

const methodText = `func (%s) %s(%s) error {
	%s.turn.Lock()
	%serr := %[4]s.%[6]s()
	%[4]s.turn.Unlock()
	return err
}
`

// Method returns a method that takes a slice for each port, under the given names, and passes them to the
// method run or pack of the instance that is the receiver's field. The receiver is as in "m *Model".
func Method(receiver, name, callee string, ports []exec.Port, params []string) string {
	instance := strings.Fields(receiver)[0] + ".instance"
	var signature, body strings.Builder
	for i, p := range ports {
		if i > 0 {
			signature.WriteString(", ")
		}
		signature.WriteString(params[i])
		if i+1 == len(ports) || ports[i+1].Type != p.Type {
			signature.WriteString(" []" + ElementType(p.Type))
		}
		fmt.Fprintf(&body, "%s.buffers[firstArgument+%d] = bufferOf(%s)\n", instance, i, params[i])
	}
	return fmt.Sprintf(methodText, receiver, name, &signature, instance, &body, callee)
}
