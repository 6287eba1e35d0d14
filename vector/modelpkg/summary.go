package modelpkg

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A Summary says how one kernel of a model is built.
type Summary struct {
	Kind  string     // such as "conv"
	Nodes []string   // those whose work it does
	Plan  *tile.Plan // without its steps' functions
}

// Summaries describes each kernel of the program as it runs on a machine with the given VLEN, which is 0 for plain Go.
func (m *Model) Summaries(vlen int) []Summary {
	v := m.variants[slices.IndexFunc(m.variants, func(v *variant) bool { return v.VLEN <= vlen || v.IsGo() })]
	list := make([]Summary, len(m.program.Kernels))
	for i, k := range m.program.Kernels {
		list[i] = Summary{kind(k), nodeLabels(k), &v.plans[i].Plan}
	}
	return list
}
