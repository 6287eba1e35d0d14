package exec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// A Target is what a variant is made for.
type Target struct {
	vector.Target
	Half bool // the variant runs the model's HalfKernels
}

// Name returns a word that tells the target from others in the names of functions and files.
func (t Target) Name() string {
	switch {
	case t.IsGo():
		return "Go"
	case t.Dialect == vector.THead:
		return "THead"
	case t.Half:
		return fmt.Sprint("V", t.VLEN, "Half")
	}
	return fmt.Sprint("V", t.VLEN)
}

// Kernels returns those of m that the target runs.
func (t Target) Kernels(m *model.Model) []model.Kernel {
	if t.Half {
		return m.HalfKernels
	}
	return m.Kernels
}

// Machines returns the targets of the named cores and dialects, or of all cores if there are no names.
// The name "go" adds none.
func Machines(names ...string) ([]vector.Target, error) {
	for _, name := range names {
		_, isCore := target.LookupCore(name)
		_, isDialect := target.LookupDialect(name)
		if !isCore && !isDialect {
			return nil, fmt.Errorf("%q is no core or dialect; there are %s", name, machineNames())
		}
	}
	var machines []vector.Target
	for _, core := range target.Cores() {
		named := func(name string) bool {
			return name == core.Name || name == core.MCAName || name == core.Dialect.String()
		}
		if len(names) == 0 || slices.ContainsFunc(names, named) {
			machines = append(machines, vector.Target{VLEN: core.VLEN, Dialect: core.Dialect})
		}
	}
	return machines, nil
}

// OneDialect is like [Machines] for an object for C, which has no plain Go and
// cannot tell the dialects apart. If there are no names, it takes RVV 1.0.
func OneDialect(names ...string) ([]vector.Target, error) {
	if len(names) == 0 {
		names = []string{vector.RVV1.String()}
	}
	machines, err := Machines(names...)
	if err != nil {
		return nil, err
	}
	differs := func(t vector.Target) bool { return t.Dialect != machines[0].Dialect }
	if len(machines) == 0 || slices.ContainsFunc(machines, differs) {
		return nil, fmt.Errorf("an object for C has one dialect, either %v or %v", vector.RVV1, vector.THead)
	}
	return machines, nil
}

func machineNames() string {
	var names []string
	for _, core := range target.Cores() {
		names = append(names, core.Name)
	}
	return fmt.Sprintf("%s, %v, %v and %v", strings.Join(names, ", "), vector.RVV1, vector.THead, vector.Go)
}

// targetsOf returns what to build of m for the machines, in the order of preference:
// float16 before float32, and longer vectors before shorter ones.
func targetsOf(m *model.Model, machines []vector.Target) []Target {
	machines = slices.Clone(machines)
	slices.SortStableFunc(machines, func(a, b vector.Target) int { return cmp.Compare(b.VLEN, a.VLEN) })
	var half, full []Target
	for _, machine := range machines {
		machine.Dialect = target.Resolve(machine.Dialect, machine.VLEN)
		if m.HalfKernels != nil && machine.Dialect == vector.RVV1 {
			half = append(half, Target{machine, true})
		}
		full = append(full, Target{Target: machine})
	}
	return append(half, full...)
}
