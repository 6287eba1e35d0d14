package conv

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// The axes of a depthwise nest.
const (
	levelOutput = iota // which output channel of each group
	levelImage
	levelLoops // the first of those over groups, rows and columns
)

// A depthwiseTile writes the microkernel of a depthwise.
type depthwiseTile struct {
	depthwise
	packed tile.Space // over (output channel of the group, y, x, group)

	// Known once the channels are:
	stage          tile.Stage
	v              vector.Strip
	output, group  vector.Scalar
	residentTaps   [][]vector.Value
	residentStarts tile.Partial

	// Known for each tile:
	pixelRows, pixelColumns tile.Tile
	n                       vector.Scalar
	results                 *outputTile
}

// newTile packs the weights, and returns the writer of the microkernel.
func (d depthwise) newTile() *depthwiseTile {
	packed := d.packWeights(func(w tensor.Tensor) tensor.Tensor {
		const group, output, y, x = 0, 1, 3, 4
		return w.Split(0, d.groups, d.groupOut()).Pick(output, y, x, group)
	})
	return &depthwiseTile{depthwise: d, packed: packed}
}

func (t *depthwiseTile) channel() vector.Scalar { return t.group.Times(t.groupOut()).Add(t.output) }

// loadWeights returns those of a tap, for the lanes.
func (t *depthwiseTile) loadWeights(ky, kx vector.Scalar) []vector.Value {
	const groupAxis = 3
	return t.packed.Load(t.stage, t.v, groupAxis, t.output, ky, kx, t.group)
}

// loadBias returns what a window starts from, or nil.
func (t *depthwiseTile) loadBias() (start tile.Partial) {
	for _, bias := range t.bias {
		start = append(start, t.v.LoadStrided(t.stage.At(bias, t.channel()), vector.Const(t.groupOut())))
	}
	return start
}

// inputRow returns the image at a distance below the first tap of the tile.
func (t *depthwiseTile) inputRow(distance vector.Scalar) vector.Slice {
	return t.imageRow(t.stage, t.n, t.pixelRows.Scalar, distance, t.pixelColumns.Scalar, t.group)
}

func (t *depthwiseTile) loadPixel(row vector.Slice, x vector.Scalar) vector.Value {
	strides := t.image.Strides
	pixel := row.From(x.Times(strides[axisX]))
	return t.arithmetic.Input(t.v, t.v.LoadStrided(pixel, vector.Const(strides[axisC])))
}

func (t *depthwiseTile) put(dy, dx int, total vector.Value) {
	t.results.put(dy, dx, t.windowResult(t.v, total, t.pixelRows.Sample+dy, t.pixelColumns.Sample+dx))
}

// startGroups is called once the channels are known, and loads the resident weights.
func (t *depthwiseTile) startGroups(s tile.Stage, output vector.Scalar, groups tile.Tile) {
	t.stage, t.v = s, s.Lanes(groups.Size)
	t.output, t.group = output, groups.Scalar
	if t.resident {
		t.residentStarts = t.loadBias()
		t.residentTaps = make([][]vector.Value, t.taps())
		for tap := range t.residentTaps {
			t.residentTaps[tap] = t.loadWeights(s.Int(tap/t.x.Size), s.Int(tap%t.x.Size))
		}
	}
}

// compute writes one tile of image n.
func (t *depthwiseTile) compute(s tile.Stage, n vector.Scalar, y, x tile.Tile) {
	t.pixelRows, t.pixelColumns = t.unpooled(y, x)
	t.n = n
	t.results = t.outputTile(s, t.v, n, y.Scalar, x.Scalar, t.channel())
	t.results.step, t.results.bias = t.groupOut(), nil
	if t.resident {
		t.leftToRight()
	} else {
		t.rowByRow()
	}
	t.results.flush()
}

// leftToRight loads each column of inputs, and finishes a window as soon as it has all its taps.
func (t *depthwiseTile) leftToRight() {
	rows, columns := t.pixelRows, t.pixelColumns
	windows := make([]tile.Partial, rows.Size*columns.Size)
	missing := make([]int, len(windows)) // taps
	finish := func(i int) {
		if windows[i] == nil {
			windows[i] = t.arithmetic.Start(t.v, tile.Identity(t.v, t.arithmetic))
		}
		t.put(i/columns.Size, i%columns.Size, t.arithmetic.Finish(t.v, windows[i]))
	}
	for i := range windows {
		windows[i] = t.residentStarts
		missing[i] = t.y.taps(rows.Sample+i/columns.Size).len() * t.x.taps(columns.Sample+i%columns.Size).len()
		if missing[i] == 0 {
			finish(i)
		}
	}
	down := t.y.sharedInputs(rows)
	for _, column := range t.x.sharedInputs(columns) {
		for _, row := range down {
			input := t.loadPixel(t.inputRow(t.stage.Int(row.offset)), t.stage.Int(column.offset))
			for _, x := range column.readers {
				for _, y := range row.readers {
					i := y.output*columns.Size + x.output
					windows[i] = t.arithmetic.Add(t.v, windows[i], input, t.residentTaps[y.tap*t.x.Size+x.tap]...)
					missing[i]--
					if missing[i] == 0 {
						finish(i)
					}
				}
			}
		}
		t.results.flush()
	}
}

// rowByRow holds all windows of the tile, and loops over the rows of taps.
func (t *depthwiseTile) rowByRow() {
	rows, columns := t.pixelRows, t.pixelColumns
	windows := t.stage.NewBlock(t.v, t.arithmetic, rows.Size*columns.Size)
	if len(t.bias) > 0 {
		windows.Start(func(int) vector.Value { return t.loadBias()[0] })
	}
	windows.StartEmpty()
	for dy := range rows.Size {
		t.overTaps(t.y.taps(rows.Sample+dy), func(ky vector.Scalar) {
			row := t.inputRow(ky.Times(t.y.Dilation).Plus(dy * t.y.Stride))
			add := func(dx int, input vector.Value, weights []vector.Value) {
				windows.Add(dy*columns.Size+dx, input, weights...)
			}
			if t.x.Size > maxSharedTaps {
				t.addWideRow(row, ky, add)
			} else {
				t.addRow(row, ky, add)
			}
		})
	}
	for i := range rows.Size * columns.Size {
		t.put(i/columns.Size, i%columns.Size, windows.Result(i))
	}
}

func (t *depthwiseTile) overTaps(taps tapRange, body func(k vector.Scalar)) {
	t.stage.Repeat(taps.len(), 1, func(k vector.Scalar) { body(k.Plus(taps.first)) })
}

// An adder gives a term to the window of a tile's column.
type adder func(dx int, input vector.Value, weights []vector.Value)

// addRow takes the taps of row ky from a row of the inputs, loading each of those once.
func (t *depthwiseTile) addRow(row vector.Slice, ky vector.Scalar, add adder) {
	weights := make([][]vector.Value, t.x.Size)
	for _, column := range t.x.sharedInputs(t.pixelColumns) {
		input := t.loadPixel(row, t.stage.Int(column.offset))
		for _, x := range column.readers {
			if weights[x.tap] == nil {
				weights[x.tap] = t.loadWeights(ky, t.stage.Int(x.tap))
			}
			add(x.output, input, weights[x.tap])
		}
	}
}

// addWideRow is addRow as a loop over the taps.
func (t *depthwiseTile) addWideRow(row vector.Slice, ky vector.Scalar, add adder) {
	for _, across := range t.x.tapGroups(t.pixelColumns) {
		t.overTaps(across.tapRange, func(kx vector.Scalar) {
			weights := t.loadWeights(ky, kx)
			for _, dx := range across.outputs {
				add(dx, t.loadPixel(row, kx.Times(t.x.Dilation).Plus(dx*t.x.Stride)), weights)
			}
		})
	}
}
