package tile

import "github.com/rvasm/rvasm/vector/internal/tensor"

// MaxRows returns how many accumulators of that size a tile may have: XNNPACK's mr. Two groups
// are left for the other factor, so that one is loaded while the other is in use.
func (v Vectors) MaxRows(lmul int) int {
	const (
		goSums   = 6  // Go has 15 registers on amd64, and needs one for each product too
		mostRows = 20 // more would run out of scalar registers
	)
	if v.IsGo() {
		return goSums / lmul
	}
	return min(int(v.Budget)/lmul-2, mostRows)
}

// RowsWithin limits rows of t, which lie stride apart, to what the scalar registers can point at.
func RowsWithin(rows int, t tensor.Type, stride int) int {
	const (
		pointers   = 10
		reachBytes = 4000 // of the offsets in loads from one pointer
	)
	apart := max(tensor.Abs(stride)*tensor.Size(t), 1)
	return min(rows, pointers*max(reachBytes/apart, 1))
}

// ShortGroupPenalty returns how much more than its size a multiply-add of a group costs, against one of four
// registers. Cores that chain work through a group in several beats, and take long to start on each.
func (v Vectors) ShortGroupPenalty(lmul int) float64 {
	const start = 0.5 // in the time for one register
	if v.IsGo() || !v.Core.Chains {
		return 1
	}
	perRegister := func(lmul int) float64 { return (float64(max(lmul, 2)) + start) / float64(lmul) }
	return perRegister(lmul) / perRegister(4)
}

// ChoosePanels cuts n columns into panels, each a vector of some LMUL, at the least cost: as
// many as fit of one width (XNNPACK's nr), and the rest in one or two narrower ones.
// Each further width is a step of its own, which reads the other factor again at a cost of stepCycles.
func (v Vectors) ChoosePanels(n int, stepCycles float64, cycles func(lmul int) float64) (best Axis, least float64) {
	const runPenalty = 0.005 // each run is more code
	var costs [MaxLMUL + 1]float64
	for lmul := 1; lmul <= MaxLMUL; lmul *= 2 {
		costs[lmul] = cycles(lmul) * v.ShortGroupPenalty(lmul)
	}
	least = Never()
	consider := func(a Axis) {
		total := float64(len(a)-1) * stepCycles
		for _, r := range a {
			total += float64(r.Count) * costs[v.LMUL(r.Size)]
		}
		total *= 1 + runPenalty*float64(len(a))
		if total < least {
			best, least = a, total
		}
	}
	for lmul := MaxLMUL; lmul >= 1; lmul /= 2 {
		width := v.Lanes(lmul)
		consider(Cut(n, width))
		rest := n % width
		if rest > v.Lanes(1) {
			half := v.Lanes(v.LMUL(rest) / 2)
			consider(Axis{}.Then(n/width, width).Then(1, half).Then(1, rest-half))
		}
	}
	return best, least
}

// WidestGroup returns the largest LMUL at which lanes of type t still fit in one group.
func (v Vectors) WidestGroup(t tensor.Type) int {
	return min(MaxLMUL*v.Type.Bits()/t.Bits(), MaxLMUL)
}
