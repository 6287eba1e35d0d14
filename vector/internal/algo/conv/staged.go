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

	// poolY and poolX are the window of a pool that it does. A strip then has that many rows, and whole windows.
	poolY, poolX int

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
	return s.groupIn() == 1 && s.groupOut() == 1 && s.taps() <= s.arithmetic.LongestChain()
}

const (
	// maxStripTerms bounds the code of a strip whose weights stay in registers, which could otherwise be any width.
	maxStripTerms = 220

	// leastColumns is the narrowest strip worth estimating.
	leastColumns = 4
)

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
				for _, strips := range cutsInto(j.x.Out, columns, next.poolX) {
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

// cutsInto returns two ways to cut n pixels into strips of at most size, which like n are multiples of step.
func cutsInto(n, size, step int) []tile.Axis {
	if size < step {
		return nil
	}
	cuts := []tile.Axis{tile.Cut(n/step, size/step), tile.CutEvenly(n/step, size/step)}
	for _, strips := range cuts {
		for i := range strips {
			strips[i].Start *= step
			strips[i].Size *= step
		}
	}
	return cuts
}

// estimate chooses the order of the loops, and sets the cycles.
func (g *staged) estimate() {
	const (
		stripCycles = 50 // to find its code and its rows
		groupCycles = 30 // for each vector of channels, to set its pointers and to fill the pipeline
	)
	row := 0.0
	for _, strip := range g.strips {
		cycles := stripCycles + g.next.cycles(strip.Size)/float64(g.next.poolY)
		for _, channels := range tile.Cut(g.groups, g.Lanes(g.lmul)) {
			lmul := g.LMUL(channels.Size)
			group := g.tileCycles(lmul, 1, strip.Size) + g.residentCycles(lmul) + groupCycles
			cycles += float64(channels.Count) * group
		}
		row += float64(strip.Count) * cycles
	}
	const rows, columns = 0, 1
	down, across := tile.Level{Axis: rows, Size: g.next.poolY}, tile.Level{Axis: columns, Size: g.strips[0].Size}
	walk := tile.Walk{Shape: []int{g.rowsInTurn(), g.x.Out}, Levels: []tile.Level{down, across}}
	walk.Lines = func(box []int) float64 {
		lines := g.Lines(g.image, 1, min(g.y.reach(box[rows]), g.y.In), min(g.x.reach(box[columns]), g.x.In), g.groups)
		for _, t := range g.next.out {
			lines += g.Lines(t, 1, box[rows], box[columns], t.Shape[axisC])
		}
		weights := float64((g.taps() + 1) * g.groups / g.Line(g.products.Factor))
		return lines + weights + g.next.weights + g.Lines(g.out, 1, 1, g.next.poolY*across.Size, g.groups)
	}
	byRows := g.RereadCycles(walk)
	slices.Reverse(walk.Levels)
	byColumns := g.RereadCycles(walk)
	g.columnsFirst = byColumns < byRows
	g.cycles = float64(g.batch()) * (row*float64(g.y.Out) + min(byRows, byColumns)/g.turnShare())
}

func (g staged) build() {
	pool, band := g.next.poolY, g.bands.Band
	rows := tile.Each(g.y.Out / pool).Within(tile.Band{Rows: band.Rows / pool, Lag: band.Lag / pool})
	nest := tile.Nest{Name: "Strips", Axes: []tile.Axis{g.images(), rows, g.strips}, Cycles: g.cycles * g.turnShare()}
	if g.columnsFirst {
		slices.Reverse(nest.Axes[1:])
	}
	buffers := g.Reserve(tensor.Scratch, g.out.Type, nest.Units(), pool, g.strips[0].Size*g.groups)
	g.out.Place = buffers.Place
	first := g.newTile()
	g.DescribeTile(g.strips[0].Size, min(g.Lanes(g.lmul), g.groups))
	buffer := g.out
	buffer.Strides = tensor.Strides{0, buffers.Strides[1], g.groups, 1}
	tensors, second := g.next.build(buffer)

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
		s.Repeat(pool, 1, func(dy vector.Scalar) {
			row := tile.Tile{Scalar: y.Times(pool).Add(dy), Size: 1}
			first.offsets = g.findRows(s, row.Scalar, x.Scalar)
			first.offsets.out = dy.Times(buffer.Strides[axisY])
			first.computeStrip(s, n, row, x, g.strips)
		})
		second(s, n, y.Scalar, x)
	}
	g.Emit(nest)
}

// computeStrip writes the code for all channels of one of the strips, at the offsets that t has.
func (t *depthwiseTile) computeStrip(s tile.Stage, n vector.Scalar, y, x tile.Tile, strips tile.Axis) {
	s.Choose(classify(tile.Each(t.y.Out), t.y.sameTaps), y, func(y tile.Tile) {
		s.Choose(classify(strips, t.x.sameTaps), x, func(x tile.Tile) {
			x.Scalar = s.Int(0)
			s.Over(tile.Cut(t.groups, t.Lanes(t.lmul)), s.Int(0), func(groups tile.Tile) {
				t.startGroups(s, s.Int(0), groups)
				t.compute(s, n, y, x)
			})
		})
	})
}

// epilogueApart does a depthwise convolution in two stages, if it has a pool or a long
// epilogue such as SiLU. Neither finds registers enough beside the weights of a tile.
func (j job) epilogueApart() tile.Method {
	if !j.canStage() || j.IsGo() || !j.Type.IsFloat() || !j.epilogue.IsLong() && !j.pools() {
		return tile.Method{}
	}
	sums := j
	sums.Budget, sums.epilogue, sums.out = tile.FullBudget, tile.Epilogue{}, j.stripBuffer(j.Type)
	sums.poolY, sums.poolX = 1, 1
	sums.bands = Bands{Band: tile.Band{Rows: j.bands.Rows * j.poolY, Lag: j.bands.Lag * j.poolY}, Image: j.bands.Image}
	g := sums.stage(secondStage{
		out:    tile.NewSpace(j.out, j.epilogue.Operands...),
		cycles: j.finishCycles,
		poolY:  j.poolY,
		poolX:  j.poolX,
		build: func(buffer tensor.Tensor) ([]tensor.Tensor, stripWriter) {
			return nil, func(s tile.Stage, n, y vector.Scalar, x tile.Tile) {
				j.offsets = j.findRows(s, y, x.Div(vector.Const(j.poolX)))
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
	if !j.pools() && len(j.epilogue.Operands) == 0 && j.out.Strides[axisC] == 1 && j.out.Strides[axisX] == j.groups {
		return 1, pixels * j.groups
	}
	return pixels / j.poolX, j.groups
}

func (j job) finishLanes() int { return j.Lanes(min(4, j.widestGroup())) }

func (j job) finishCycles(pixels int) float64 {
	runs, length := j.finishRuns(pixels)
	return float64(runs) * j.CoverCycles(length, j.finishLanes(), func(lmul int) float64 {
		each := j.outputCycles(lmul, j.out.Strides[axisC]) + j.AccessCycles(lmul, 1)/2
		if j.pools() {
			each += j.AccessCycles(lmul, 1) / 2
		}
		return float64(j.poolPixels()) * each
	})
}

// finishStrip applies the epilogue to a strip of sums, which have their bias, and stores the results.
func (j job) finishStrip(s tile.Stage, sums tensor.Tensor, n vector.Scalar, pixels int) {
	runs, length := j.finishRuns(pixels)
	j.bias = nil
	finish := func(dx, first vector.Scalar, lanes int) {
		out := j.outputTile(s, s.Lanes(lanes), n, s.Int(0), dx, first)
		for i := range j.poolPixels() {
			y, x := i/j.poolX, i%j.poolX
			out.put(y, x, out.v.Load(s.At(sums, n, s.Int(y), dx.Times(j.poolX).Plus(x), first)))
		}
		out.flush()
	}
	together := tensor.CeilDiv(4, j.poolPixels()) // vectors, of which each hides the waits of the others
	lanes := min(j.finishLanes(), length)
	s.Repeat(runs, max(together/tensor.CeilDiv(length, lanes), 1), func(dx vector.Scalar) {
		s.Repeat(length/lanes, together, func(i vector.Scalar) { finish(dx, i.Times(lanes), lanes) })
		if length%lanes > 0 {
			finish(dx, s.Int(length/lanes*lanes), length%lanes)
		}
	})
}
