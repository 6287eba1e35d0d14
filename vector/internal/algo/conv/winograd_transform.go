package conv

import (
	"math/big"
	"math/bits"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// The transforms of a winograd go down the columns of a row of tiles and along
// it in two passes, each of which needs only one line of a tile in registers.

// A transform is how one of the two cuts its channels into vectors.
type transform struct {
	tile.Vectors
	channels int
	lmul     int
}

func (w winograd) inputTransform() transform {
	vectors := w.Planner.Vectors(w.products.Factor, w.Budget)
	return transform{vectors, w.inChannels(), w.Budget.Group(4)}
}

func (w winograd) outputTransform() transform {
	return transform{w.Vectors, w.outChannels(), min(w.Budget.Group(4), w.widestGroup())}
}

// width returns how many of n adjacent elements are taken at once.
func (t transform) width(n int) int {
	if t.IsGo() {
		return min(t.Line(t.Type), n)
	}
	return min(t.Lanes(t.lmul), n)
}

// units cuts the channels into units. A few ragged vectors stay together,
// since a pass down the columns can then run across the ends of pixels.
func (t transform) units() tile.Axis {
	const fewVectors = 4
	width := t.width(t.channels)
	if t.channels%width != 0 && t.channels <= fewVectors*width {
		width = t.channels
	}
	return tile.Cut(t.channels, width)
}

// accessCycles returns what one load or store of n adjacent elements takes, with the arithmetic that goes with it.
func (t transform) accessCycles(n int) float64 {
	return t.CoverCycles(n, t.width(n), func(lmul int) float64 {
		return t.AccessCycles(lmul, 1) + 1 + t.PointerCycles(lmul)/2
	})
}

// passCycles returns what a row of tiles takes. Its first pass makes down accesses to each of some
// columns, which a vector may span. Its second makes along accesses in all, each to one pixel.
func (t transform) passCycles(columns, down, along int) float64 {
	first := float64(columns) * t.accessCycles(t.channels)
	if t.units().Tiles() == 1 {
		first = t.accessCycles(columns * t.channels)
	}
	return float64(down)*first + float64(along)*t.accessCycles(t.channels)
}

// overLanes calls body for n adjacent elements, a vector at a time; in plain Go, one at a time.
func (t transform) overLanes(s tile.Stage, n int, body func(v vector.Strip, i vector.Scalar)) {
	lanes := t.width(n)
	if t.IsGo() {
		lanes = 1
	}
	s.Over(tile.Cut(n, lanes), s.Int(0), func(at tile.Tile) { body(s.Lanes(at.Size), at.Scalar) })
}

// A columnBody does one vector of channels, from the one given, in a column.
type columnBody func(v vector.Strip, column, channel vector.Scalar)

// overColumns calls body for the channels of each of n columns.
// If all those are adjacent, vectors span several columns.
func (t transform) overColumns(s tile.Stage, n, channels int, adjacent bool, body columnBody) {
	if adjacent {
		n, channels = 1, n*channels
	}
	s.Repeat(n, 1, func(column vector.Scalar) {
		t.overLanes(s, channels, func(v vector.Strip, channel vector.Scalar) { body(v, column, channel) })
	})
}

func (w winograd) inputTransformCycles() float64 {
	row := w.inputTransform().passCycles(w.across*w.fx.m, 2*w.fy.size(), 2*w.places()*w.across)
	return float64(w.tileRows()) * row
}

func (w winograd) outputTransformCycles() float64 {
	const lmul = 4
	along := w.fy.m * (w.fx.size() + w.fx.m) * w.across
	row := w.outputTransform().passCycles(w.across*w.fx.size(), w.fy.size()+w.fy.m, along)
	vectors := float64(tensor.Product(w.resultShape()...)) / float64(w.Lanes(lmul))
	return float64(w.tileRows())*row + vectors*w.outputCycles(lmul, w.out.Strides[axisC])
}

// tileWindow returns the window whose outputs are the tiles, and whose taps are a tile's inputs.
func tileWindow(w Window, t toomCook, tiles int) Window {
	read := max(w.input(w.Out-1, w.Size-1)+1, 0)
	return Window{In: min(w.In, read), Out: tiles, Size: t.size(), Stride: t.m, Dilation: 1, Pad: w.Pad}
}

// bandRow returns where in its band a row of tiles lies.
func (w winograd) bandRow(n, y vector.Scalar) vector.Scalar {
	row := n.Times(w.down).Add(y)
	if w.band == w.tileRows() {
		return row
	}
	return row.Rem(vector.Const(w.band))
}

func orZero(x vector.Value) vector.Value {
	if x == nil {
		return vector.Const(0)
	}
	return x
}

// stretchOf returns how many tiles of a row go through both passes before the
// next start, if each has that many elements between the passes, for each channel.
func (t transform) stretchOf(tiles, elements int) int {
	const cacheShares = 3 // what lies between the passes shares the first cache with their input and output
	most := max(t.Level1(t.Type)/cacheShares/(elements*t.units()[0].Size), 1)
	if tiles <= 2*most {
		return tiles
	}
	return most
}

// inputStep transforms the image into tiles. Neighbouring tiles share columns,
// so the first pass does each column of a stretch of tiles once, and leaves it in lines.
func (w winograd) inputStep(tiles tensor.Tensor) tile.Step {
	const leastStretch = 4 // two stretches both do the columns that they share
	t := w.inputTransform()
	down, across := tileWindow(w.y, w.fy, w.down), tileWindow(w.x, w.fx, w.across)
	stretch := min(max(t.stretchOf(w.across, w.fy.size()*w.fx.m), leastStretch), w.across)
	calls := w.band * t.units().Tiles() // at a time, at the most
	lines := w.Reserve(tensor.Scratch, tiles.Type, calls, w.fy.size()*across.reach(stretch)*t.units()[0].Size)
	strides := w.image.Strides

	transform := func(s tile.Stage, n vector.Scalar, y, xs, channels tile.Tile, own vector.Slice) {
		firstTile := w.bandRow(n, y.Scalar).Times(w.across).Add(xs)
		start := across.input(xs.Sample, 0)
		skipped := max(-start, 0) // columns of padding
		columns := max(min(across.reach(xs.Size), across.In-start)-skipped, 0)
		top, left := y.Times(w.fy.m).Plus(-down.Pad), xs.Times(w.fx.m).Plus(skipped-across.Pad)
		image := s.At(w.image, n, top, left, channels.Scalar)
		line := func(i, column, channel vector.Scalar) vector.Slice {
			return own.From(i.Times(columns).Add(column).Times(channels.Size).Add(channel))
		}
		adjacent := strides[axisX] == channels.Size
		t.overColumns(s, columns, channels.Size, adjacent, func(v vector.Strip, column, channel vector.Scalar) {
			pixel := func(i int) vector.Value {
				if !down.taps(y.Sample).has(i) {
					return nil
				}
				row := image.Skip(i * strides[axisY])
				return w.products.Input(v, v.Load(row.From(column.Times(strides[axisX])).From(channel)))
			}
			store := func(i int, x vector.Value) { v.Store(line(s.Int(i), column, channel), orZero(x)) }
			w.fy.transformInput(v, pixel, store)
		})
		alike := func(o, p int) bool { return across.sameTaps(xs.Sample+o, xs.Sample+p) }
		s.Over(classify(tile.Each(xs.Size), alike), s.Int(0), func(x tile.Tile) {
			s.Repeat(w.fy.size(), 1, func(i vector.Scalar) {
				t.overLanes(s, channels.Size, func(v vector.Strip, channel vector.Scalar) {
					load := func(k int) vector.Value {
						if !across.taps(xs.Sample + x.Sample).has(k) {
							return nil
						}
						return v.Load(line(i, x.Times(w.fx.m).Plus(k-skipped), channel))
					}
					w.fx.transformInput(v, load, func(k int, value vector.Value) {
						place := i.Times(w.fx.size()).Plus(k)
						v.Store(s.At(tiles, place, firstTile.Add(x), channels.Add(channel)), orZero(value))
					})
				})
			})
		})
	}
	body := func(s tile.Stage, at []tile.Tile) {
		own := s.At(lines, s.FirstUnit().Rem(vector.Const(calls)))
		s.Over(classify(cutAround(w.across, stretch, 1), across.sameTaps), s.Int(0), func(xs tile.Tile) {
			transform(s, at[0].Scalar, at[1], xs, at[2], own)
		})
	}
	return w.Step(tile.Nest{
		Name:       "In",
		Tensors:    []tensor.Tensor{tiles, w.image, lines},
		Axes:       []tile.Axis{w.images(), classify(tile.Each(w.down), down.sameTaps), t.units()},
		Cycles:     w.inputTransformCycles(),
		WholeUnits: true,
		Body:       body,
	})
}

// tilesOver returns the tiles of that size over n outputs, with a run of its own for a last one that is not full.
func tilesOver(n, size int) tile.Axis { return tile.Axis{}.Then(n/size, 1).Then(min(n%size, 1), 1) }

// outputStep transforms the results of the products into the output. The first pass works in place.
func (w winograd) outputStep(results tensor.Tensor) tile.Step {
	t := w.outputTransform()
	transform := func(s tile.Stage, n vector.Scalar, y, xs, channels tile.Tile) {
		rows := min(w.fy.m, w.y.Out-y.Sample*w.fy.m)
		firstTile := w.bandRow(n, y.Scalar).Times(w.across).Add(xs)
		place := func(i int, k, x, channel vector.Scalar) vector.Slice {
			return s.At(results, k.Plus(i*w.fx.size()), firstTile.Add(x), channels.Add(channel))
		}
		if w.fy.size() > 1 {
			s.Repeat(w.fx.size(), 1, func(k vector.Scalar) {
				adjacent := channels.Size == t.channels
				t.overColumns(s, xs.Size, channels.Size, adjacent, func(v vector.Strip, x, channel vector.Scalar) {
					w.fy.transformOutput(v, rows,
						func(i int) vector.Value { return v.Load(place(i, k, x, channel)) },
						func(i int, value vector.Value) { v.Store(place(i, k, x, channel), value) })
				})
			})
		}
		pixels := min(xs.Size*w.fx.m, w.x.Out-xs.Sample*w.fx.m)
		s.Over(tilesOver(pixels, w.fx.m), s.Int(0), func(x tile.Tile) {
			columns := min(w.fx.m, pixels-x.Sample*w.fx.m)
			t.overLanes(s, channels.Size, func(v vector.Strip, channel vector.Scalar) {
				top, left := y.Times(w.fy.m/w.poolY), xs.Add(x).Times(w.fx.m/w.poolX)
				out := w.outputTile(s, v, n, top, left, channels.Add(channel))
				for i := range rows {
					w.fx.transformOutput(v, columns,
						func(k int) vector.Value { return v.Load(place(i, s.Int(k), x.Scalar, channel)) },
						func(k int, value vector.Value) { out.put(i, k, divideExactly(v, value, w.scale())) })
					out.flush()
				}
			})
		})
	}
	stretch := t.stretchOf(w.across, w.places())
	whole := (w.across - 1) / stretch // the last stretch has any tile that is not full
	stretches := tile.Axis{}.Then(whole, stretch).Then(1, w.across-whole*stretch)
	if w.x.Out%(stretch*w.fx.m) == 0 {
		stretches = tile.Cut(w.across, stretch)
	}
	body := func(s tile.Stage, at []tile.Tile) {
		s.Over(stretches, s.Int(0), func(xs tile.Tile) { transform(s, at[0].Scalar, at[1], xs, at[2]) })
	}
	return w.Step(tile.Nest{
		Name:       "Out",
		Tensors:    w.tensors(results),
		Axes:       []tile.Axis{w.images(), tilesOver(w.y.Out, w.fy.m), t.units()},
		Cycles:     w.outputTransformCycles(),
		WholeUnits: true,
		Body:       body,
	})
}

// divideExactly divides an int32 by a number of which it is a multiple, modulo 2**32.
// An odd number has an inverse there.
func divideExactly(v vector.Strip, x vector.Value, by int) vector.Value {
	shift := bits.TrailingZeros(uint(by))
	odd := int64(by >> shift)
	if odd > 1 {
		inverse := new(big.Int).ModInverse(big.NewInt(odd), big.NewInt(1<<32))
		x = v.Mul(x, vector.Const(int32(inverse.Int64())))
	}
	if shift > 0 {
		x = v.Shr(x, vector.Const(shift))
	}
	return x
}
