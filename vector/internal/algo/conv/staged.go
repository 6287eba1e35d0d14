package conv

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A staged does a depthwise convolution a strip of one row at a time, into a small buffer. A second
// stage takes the strip from there while it is in the first cache, and has all registers to itself.
type staged struct {
	depthwise // whose output is the buffer
	next      secondStage

	strips       tile.Axis
	columnsFirst bool // a strip goes down the rows before the next starts
	cycles       float64
}

// A secondStage is what a [staged] does with each strip.
type secondStage struct {
	out     tile.Space // the tensors that it walks, over (n, y, x, c)
	weights float64    // the cache lines that it reads for each strip
	cycles  func(pixels int) float64

	// build returns the other tensors that it reaches, and the writer of its code.
	build func(buffer tensor.Tensor) ([]tensor.Tensor, stripWriter)
}

// A stripWriter writes the code for the pixels x of row y of image n. The buffer starts with the first of them.
type stripWriter func(s tile.Stage, n, y vector.Scalar, x tile.Tile)

// stripBuffer returns a buffer, with no memory yet, that every row of the results lies on.
func (j job) stripBuffer(t tensor.Type) tensor.Tensor {
	buffer := tensor.Dense(t, j.resultShape()...).WithLength(axisN, j.out.Length(axisN))
	buffer.Strides[axisN], buffer.Strides[axisY] = 0, 0
	return buffer
}

// canStage reports whether s is a depthwise convolution with one result for each channel.
func (s slide) canStage() bool {
	return s.groupIn() == 1 && s.groupOut() == 1 && !s.pools() && s.taps() <= s.arithmetic.LongestChain()
}

// maxStripTerms bounds the code of a strip whose weights stay in registers, which could otherwise be any width.
const maxStripTerms = 220

// stage returns the best way to follow j, whose output is a strip buffer, by a second stage.
func (j job) stage(next secondStage) staged {
	best := staged{cycles: tile.Never()}
	for lmul := 1; lmul <= min(j.LMUL(j.groups), 4, j.widestGroup()); lmul *= 2 {
		for _, d := range append(j.residentTiles(lmul), j.rowByRowTile(lmul)...) {
			widest := min(d.columns, j.x.Out)
			if d.resident {
				widest = min(max(maxStripTerms/j.taps(), 1), j.x.Out)
			}
			for columns := widest; d.rows == 1 && columns >= min(leastColumns, widest); columns-- {
				for _, strips := range []tile.Axis{tile.Cut(j.x.Out, columns), tile.CutEvenly(j.x.Out, columns)} {
					candidate := staged{depthwise: d, next: next, strips: strips}
					candidate.estimate()
					if candidate.cycles < best.cycles {
						best = candidate
					}
				}
			}
		}
	}
	return best
}

// estimate chooses the order of the loops, and sets the cycles.
func (g *staged) estimate() {
	const stripCycles = 50 // to find its code and its pointers
	row := 0.0
	for _, strip := range g.strips {
		cycles := stripCycles + g.next.cycles(strip.Size)
		for _, channels := range tile.Cut(g.groups, g.Lanes(g.lmul)) {
			lmul := g.LMUL(channels.Size)
			cycles += float64(channels.Count) * (g.tileCycles(lmul, 1, strip.Size) + g.residentCycles(lmul))
		}
		row += float64(strip.Count) * cycles
	}
	const rows, columns = 0, 1
	down, across := tile.Level{Axis: rows, Size: 1}, tile.Level{Axis: columns, Size: g.strips[0].Size}
	walk := tile.Walk{Shape: []int{g.rowsInTurn(), g.x.Out}, Levels: []tile.Level{down, across}}
	walk.Lines = func(box []int) float64 {
		lines := g.Lines(g.image, 1, min(g.y.reach(box[rows]), g.y.In), min(g.x.reach(box[columns]), g.x.In), g.groups)
		for _, t := range g.next.out {
			lines += g.Lines(t, 1, box[rows], box[columns], t.Shape[axisC])
		}
		weights := float64((g.taps() + 1) * g.groups / g.Line(g.products.Factor))
		return lines + weights + g.next.weights + g.Lines(g.out, 1, 1, across.Size, g.groups)
	}
	byRows := g.RereadCycles(walk)
	slices.Reverse(walk.Levels)
	byColumns := g.RereadCycles(walk)
	g.columnsFirst = byColumns < byRows
	g.cycles = float64(g.batch()) * (row*float64(g.y.Out) + min(byRows, byColumns)/g.turnShare())
}

func (g staged) build() {
	rows := tile.Each(g.y.Out).Within(g.bands.Band)
	nest := tile.Nest{Name: "Strips", Axes: []tile.Axis{g.images(), rows, g.strips}, Cycles: g.cycles * g.turnShare()}
	if g.columnsFirst {
		slices.Reverse(nest.Axes[1:])
	}
	buffers := g.Reserve(tensor.Scratch, g.out.Type, nest.Units(), g.strips[0].Size*g.groups)
	g.out.Place = buffers.Place
	first := g.newTile()
	g.DescribeTile(g.strips[0].Size, min(g.Lanes(g.lmul), g.groups))
	tensors, second := g.next.build(g.out)

	nest.Tensors = slices.Concat(g.next.out, tensors, g.tensors(g.image), first.packed)
	var own vector.Scalar // where the call's buffer starts
	nest.Enter = func(s tile.Stage, at []tile.Tile) {
		if len(at) == 1 {
			own = tile.Settled(s.FirstUnit().Times(buffers.Strides[0]))
		}
	}
	nest.Body = func(s tile.Stage, at []tile.Tile) {
		n, y, x := at[0].Scalar, at[1], at[2]
		if g.columnsFirst {
			x, y = y, x
		}
		s = s.Moving(g.out, own)
		y.Scalar, x.Scalar = tile.Settled(y.Scalar), tile.Settled(x.Scalar)
		first.offsets = g.findRows(s, y.Scalar, x.Scalar)
		first.offsets.out = s.Int(0)
		s.Choose(classify(tile.Each(g.y.Out), g.y.sameTaps), y, func(y tile.Tile) {
			s.Choose(classify(g.strips, g.x.sameTaps), x, func(x tile.Tile) {
				x.Scalar = s.Int(0)
				s.Over(tile.Cut(g.groups, g.Lanes(g.lmul)), s.Int(0), func(groups tile.Tile) {
					first.startGroups(s, s.Int(0), groups)
					first.compute(s, n, y, x)
				})
			})
		})
		second(s, n, y.Scalar, x)
	}
	g.Emit(nest)
}

// epilogueApart does a depthwise convolution whose epilogue is long, as SiLU is, in two stages.
// Beside the weights of a tile it would find only short vectors, and wait for each of its results.
func (j job) epilogueApart() tile.Method {
	if !j.canStage() || j.IsGo() || !j.Type.IsFloat() || !j.epilogue.IsLong() {
		return tile.Method{}
	}
	sums := j
	sums.Budget, sums.epilogue, sums.out = tile.FullBudget, tile.Epilogue{}, j.stripBuffer(j.Type)
	sums.bands = Bands{Band: j.bands.Band, Image: j.bands.Image}
	g := sums.stage(secondStage{
		out:    tile.NewSpace(j.out, j.epilogue.Operands...),
		cycles: j.finishCycles,
		build: func(buffer tensor.Tensor) ([]tensor.Tensor, stripWriter) {
			return nil, func(s tile.Stage, n, y vector.Scalar, x tile.Tile) {
				j.offsets = j.findRows(s, y, x.Scalar)
				j.finishStrip(s, buffer, n, x.Size)
			}
		},
	})
	return tile.Method{Cycles: g.cycles + j.weightCycles(), Build: func() {
		j.Algorithm = "depthwise, then epilogue"
		g.build()
	}}
}

// finishRuns returns how many runs of adjacent elements the epilogue takes a strip in, and their length.
func (j job) finishRuns(pixels int) (runs, length int) {
	if len(j.epilogue.Operands) == 0 && j.out.Strides[axisC] == 1 && j.out.Strides[axisX] == j.groups {
		return 1, pixels * j.groups
	}
	return pixels, j.groups
}

func (j job) finishLanes() int { return j.Lanes(min(4, j.widestGroup())) }

func (j job) finishCycles(pixels int) float64 {
	runs, length := j.finishRuns(pixels)
	return float64(runs) * j.CoverCycles(length, j.finishLanes(), func(lmul int) float64 {
		return j.outputCycles(lmul, j.out.Strides[axisC]) + j.AccessCycles(lmul, 1)/2
	})
}

// finishStrip applies the epilogue to a strip of sums, which have their bias, and stores the results.
func (j job) finishStrip(s tile.Stage, sums tensor.Tensor, n vector.Scalar, pixels int) {
	runs, length := j.finishRuns(pixels)
	j.bias = nil
	finish := func(dx, first vector.Scalar, lanes int) {
		out := j.outputTile(s, s.Lanes(lanes), n, s.Int(0), dx, first)
		out.put(0, 0, out.v.Load(s.At(sums, out.origin[:]...)))
		out.flush()
	}
	const together = 4 // vectors, of which each hides the waits of the others
	lanes := min(j.finishLanes(), length)
	s.Repeat(runs, max(together/tensor.CeilDiv(length, lanes), 1), func(dx vector.Scalar) {
		s.Repeat(length/lanes, together, func(i vector.Scalar) { finish(dx, i.Times(lanes), lanes) })
		if length%lanes > 0 {
			finish(dx, s.Int(length/lanes*lanes), length%lanes)
		}
	})
}
