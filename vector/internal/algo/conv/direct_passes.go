package conv

import (
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// directInPasses is [job.direct] for filters so deep that a panel outgrows the first cache. Each
// pass adds the terms of some input channels for all pixels, and the sums wait in the output.
func (j job) directInPasses() tile.Method {
	const (
		lmul      = 4 // of the commonest tile
		mostKinds = 9 // of border pixels, each of which has code for a first, a middle and a last pass
	)
	canWait := j.out.Type == j.Type && j.out.Strides[axisC] == 1 && !j.pools()
	plain := j.groups == 1 && j.products.TakesScalars() && j.terms() <= j.arithmetic.LongestChain()
	if !canWait || !plain || j.IsGo() || j.borderKinds() > mostKinds {
		return tile.Method{}
	}
	most := j.Level1(j.products.Factor) / (j.taps() * min(j.Lanes(lmul), j.outChannels()))
	var methods []tile.Method
	for depth := min(most, j.inChannels()/2); depth >= j.Line(j.image.Type)/2 && len(methods) < 2; depth-- {
		if j.inChannels()%depth == 0 && j.inChannels() > most {
			methods = append(methods, j.inPassesOf(depth))
		}
	}
	return tile.Cheapest(methods...)
}

// inPassesOf returns the method whose passes each take that many input channels.
func (j job) inPassesOf(depth int) tile.Method {
	passes := j.inChannels() / depth
	last := j
	last.image = j.image.Slice(axisC, 0, depth, 1)
	earlier := last
	earlier.epilogue = tile.Epilogue{}
	panelCycles := func(lmul int) float64 {
		resumptions := float64(j.batch()*j.y.Out*j.x.Out) * j.AccessCycles(lmul, 1)
		return last.directCycles(lmul) + float64(passes-1)*(earlier.directCycles(lmul)+resumptions)
	}
	panels, cycles := j.ChoosePanels(j.outChannels(), j.revisitCycles(j.image), func(lmul int) float64 {
		return panelCycles(lmul) + float64(passes)*last.panelRereadCycles(lmul)
	})
	cycles += float64(passes-1) * last.revisitCycles(j.out)

	return tile.Method{Cycles: cycles + j.weightCycles(), Build: func() {
		j.Algorithm = "direct in passes"
		for _, r := range panels {
			packed := last.packPassPanels(r, passes)
			nest := last.directNest(packed, r)
			nest.Axes = append([]tile.Axis{tile.Axis{}.Then(1, 1).Then(passes-2, 1).Then(1, 1)}, nest.Axes...)
			nest.Cycles = float64(r.Count) * panelCycles(j.LMUL(r.Size)) * j.turnShare()
			nest.LeastUnitAxes = 1
			nest.Enter, nest.Body = last.passWriters(packed, r, passes)
			step := j.Step(nest)
			for pass := range passes {
				j.Run = append(j.Run, step.Part(pass, 1, passes))
			}
		}
	}}
}

// packPassPanels is [job.packPanels] for a job that is one of several passes, which take the place of the groups.
func (j job) packPassPanels(r tile.Run, passes int) tensor.Tensor {
	return j.packWeights(func(w tensor.Tensor) tensor.Tensor {
		const panel, lane, pass, input, y, x = 0, 1, 2, 3, 4, 5
		w = w.Split(1, passes, j.inChannels()).Slice(panel, r.Start, r.Count*r.Size, 1).Split(panel, r.Count, r.Size)
		if j.isPlanar() {
			return w.Pick(pass, panel, y, input, x, lane)
		}
		return w.Pick(pass, panel, y, x, input, lane)
	})[0]
}

// A nestWriter writes the code at some tiles of a nest.
type nestWriter = func(s tile.Stage, at []tile.Tile)

// passWriters returns those for a nest that has an axis of passes around the axes of [job.directNest].
func (j job) passWriters(packed tensor.Tensor, panels tile.Run, passes int) (enter, body nestWriter) {
	order, _ := j.directOrder(panels)
	enter = func(s tile.Stage, at []tile.Tile) {
		if len(at)-2 == directLoops+order.level(overRows) {
			j.enterRow(s, at[len(at)-1])
		}
	}
	body = func(s tile.Stage, at []tile.Tile) {
		pass, n := at[0], at[1].Scalar
		panel, y, x := order.tiles(at[1+directLoops:])
		this := j
		this.resumes = pass.Sample > 0
		if pass.Sample > 0 {
			this.bias = nil
		}
		if pass.Sample < passes-1 {
			this.epilogue = tile.Epilogue{}
		}
		s = s.Moving(j.image, pass.Times(j.inChannels()*j.image.Strides[axisC]))
		weights := s.At(packed, pass.Scalar).From(panel.Plus(-panels.Start).Times(j.terms()))
		this.multiplyPixels(s, weights, n, s.Int(0), panel, y, x)
	}
	return enter, body
}
