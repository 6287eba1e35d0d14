package conv

import (
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A depthwise runs the lanes along the channels of a convolution that keeps them
// apart, or of a pool. Each input of a tile is loaded once, for all windows that hold it.
type depthwise struct {
	job
	lmul          int
	rows, columns int // the pixels of a tile

	// resident says that all weights stay in registers. A tile is then done from
	// left to right, with only the windows under way in registers. Otherwise all
	// of a tile's windows are, and the weights come row by row.
	resident bool
}

const (
	maxResidentTaps = 25 // more leave no registers for the windows
	maxResidentRows = 3  // more save few loads
	maxSharedTaps   = 8  // in a wider window, the taps of a row are a loop

	// These bound the code of a tile.
	maxTileTerms, maxResidentColumns, maxTilePixels = 160, 16, 12

	// A tile that narrows its inputs is worth more code, since it and its neighbour both narrow those that they share.
	maxNarrowingTileTerms, maxNarrowingColumns = 400, 32

	// goPixels is as many windows as amd64's registers hold beside their weights.
	goPixels = 4
)

func (j job) depthwise() tile.Method {
	if j.groupIn() != 1 || j.taps() > j.arithmetic.LongestChain() {
		return tile.Method{}
	}
	var best depthwise
	least := tile.Never()
	for lmul := 1; lmul <= min(j.LMUL(j.groups), 4, j.widestGroup()); lmul *= 2 {
		for _, d := range append(j.residentTiles(lmul), j.rowByRowTile(lmul)...) {
			cycles := d.cycles()
			if cycles < least {
				best, least = d, cycles
			}
		}
	}
	if least == tile.Never() {
		return tile.Method{}
	}
	return best.method()
}

// depthwiseOnFactors first gives the image the type of the factors. A tile would do that for each pixel that it loads.
func (j job) depthwiseOnFactors() tile.Method {
	const lmul = 4 // at which the copy is made
	if j.image.Type == j.products.Factor {
		return tile.Method{}
	}
	factors, products := j.products.Factors(j.image)
	prepared := j
	prepared.image = tensor.Dense(products.Factor, j.image.Shape...)
	prepared.arithmetic, prepared.products = products, products
	method := prepared.depthwise()
	if method.Build == nil {
		return method
	}
	load := j.TransferCycles(j.image.Type, lmul, j.image.Strides[axisC])
	store := j.TransferCycles(products.Factor, lmul, 1)
	cycles := method.Cycles + (load+store)*float64(j.image.Count())/float64(j.Lanes(lmul))
	if !j.isBanded() { // the copy is written, and then read
		cycles += 2 * prepared.revisitCycles(prepared.image)
	}
	return tile.Method{Cycles: cycles, Build: func() {
		prepared.copyImage(factors)
		prepared.depthwise().Build()
	}}
}

// narrowsInputs reports whether pixels are rounded to a smaller type as they are loaded.
func (j job) narrowsInputs() bool { return len(j.weights) > 0 && j.image.Type.Bits() > j.Type.Bits() }

// windowsBeside returns how many windows fit in registers beside the weights of that many taps.
func (j job) windowsBeside(taps, lmul int) int {
	const inputGroups = 2 // one is loaded while the other is in use
	registers := func(t tensor.Type) int { return max(lmul*t.Bits()/j.Type.Bits(), 1) }
	free := int(j.Budget) - inputGroups*lmul
	if len(j.weights) > 0 {
		free = int(j.Budget) - (taps+inputGroups)*registers(j.products.Factor)
	}
	return free / (lmul * j.arithmetic.Vectors())
}

// poolVectors returns how many a window of the fused pool holds while it waits for pixels.
func (j job) poolVectors() int {
	if j.poolsFirst() && j.poolsBits() {
		return 1
	}
	return tile.Greatest{Of: j.Type}.Vectors()
}

// residentTiles returns the tiles whose weights all fit in registers of that size.
func (j job) residentTiles(lmul int) (tiles []depthwise) {
	if j.taps() > maxResidentTaps || j.IsGo() {
		return nil
	}
	underWay := tensor.CeilDiv(j.x.Dilation*(j.x.Size-1)+1, j.x.Stride) // windows in a row
	terms, widest := maxTileTerms, maxResidentColumns
	if j.narrowsInputs() {
		if j.Lanes(lmul) < min(j.Line(j.image.Type), j.groups) {
			return nil // it would fetch each line of the wide image twice
		}
		terms, widest = maxNarrowingTileTerms, maxNarrowingColumns
	}
	tallest := j.tallestTile(min(max(maxResidentRows, j.poolY), j.y.Out))
	for rows := j.poolY; rows <= tallest; rows += j.poolY {
		columns := max(terms/(j.taps()*rows)/j.poolX, 1) * j.poolX
		pooled := min(j.poolPixels()-1, rows) * j.poolVectors()
		if rows*min(underWay, columns)+pooled+min(len(j.weights), 1) <= j.windowsBeside(j.taps(), lmul) {
			tiles = append(tiles, depthwise{j, lmul, rows, min(columns, widest/j.poolX*j.poolX), true})
		}
	}
	return tiles
}

// rowByRowTile returns the tile that holds one row of weights at a time, if it fits.
func (j job) rowByRowTile(lmul int) []depthwise {
	pixels := min(j.windowsBeside(min(j.x.Size, maxSharedTaps), lmul), maxTilePixels)
	if j.IsGo() {
		pixels = goPixels / lmul
	}
	if lmul == 1 {
		pixels = max(pixels, j.poolPixels())
	}
	columns := pixels / j.poolPixels() * j.poolX
	if columns < 1 {
		return nil
	}
	return []depthwise{{j, lmul, j.poolY, columns, false}}
}

func (d depthwise) method() tile.Method {
	t := tiledOutput{channels: d.groups, size: [...]int{d.Lanes(d.lmul), d.rows, d.columns}, apart: true}
	cycles := d.cycles()
	order, orderCycles := d.chooseOrder(t, func(order loopOrder) float64 {
		// Loads are sure to be spent, and a board's caches may be kinder than the model.
		const mostForLoads = 0.02 // of the cycles
		loads := d.entries(t, order, overChannels) * d.residentCycles(d.lmul)
		if order[0] != overChannels && loads*float64(d.batch()*d.groupOut()) > mostForLoads*cycles {
			return tile.Never()
		}
		return d.loopCycles(t, order) + loads
	})
	return tile.Method{
		Cycles: cycles + orderCycles*float64(d.batch()*d.groupOut()) + d.weightCycles(),
		Build:  func() { d.build(order, cycles) },
	}
}

// residentCycles returns what it takes to load the weights that stay in registers.
func (d depthwise) residentCycles(lmul int) float64 {
	if !d.resident || len(d.weights) == 0 {
		return 0
	}
	return float64(d.taps()+1) * d.AccessCycles(lmul, 1)
}

func (d depthwise) cycles() float64 {
	cycles := 0.0
	for _, channels := range tile.Cut(d.groups, d.Lanes(d.lmul)) {
		for _, y := range cutAround(d.y.Out, d.rows, d.poolY) {
			for _, x := range cutAround(d.x.Out, d.columns, d.poolX) {
				cycles += float64(channels.Count*y.Count*x.Count) * d.tileCycles(d.LMUL(channels.Size), y.Size, x.Size)
			}
		}
	}
	return cycles * float64(d.batch()*d.groupOut()) * d.ShortGroupPenalty(d.lmul)
}

func (d depthwise) tileCycles(lmul, rows, columns int) float64 {
	const loopCycles = 12
	pixels := rows * columns
	inputs, others := d.y.reach(rows)*d.x.reach(columns), pixels // the loads of pixels, and all other accesses
	if !d.resident {
		inputs = rows * d.y.Size * d.x.reach(columns)
		others += min(len(d.weights), 1) * (pixels + rows*d.taps())
	}
	if !d.resident && d.x.Size > maxSharedTaps {
		inputs = pixels * d.taps()
	}
	memory := float64(inputs) * d.TransferCycles(d.image.Type, lmul, d.image.Strides[axisC])
	memory += float64(others) * d.AccessCycles(lmul, 1)
	arithmetic := float64(pixels * d.taps() * lmul * d.arithmetic.Vectors())
	arithmetic += float64(inputs) * d.inputCycles(lmul)
	arithmetic += float64(others) * d.PointerCycles(lmul)
	if !d.narrowsInputs() { // which takes long enough to hide that
		arithmetic += float64(inputs) * d.PointerCycles(lmul)
	}
	output := float64(pixels) * d.outputCycles(lmul, d.groupOut()*d.out.Strides[axisC])
	if d.pools() {
		output += float64(pixels * lmul * d.poolVectors())
	}
	if d.epilogue.IsLong() { // on short vectors it waits for each of its results
		output += float64(pixels) * d.epilogue.Expr.Cycles() * d.PointerCycles(lmul) / 2
	}
	if !d.resident && d.bands.Image.Rolls { // each turn of its loop finds a row in the ring
		const rowCycles = 30
		output += float64(rows * d.y.Size * rowCycles)
	}
	if !d.resident {
		output += float64(rows * d.y.Size * loopCycles)
	}
	return max(memory, arithmetic) + output + loopCycles
}

func (d depthwise) build(order loopOrder, cycles float64) {
	d.Algorithm = d.algorithm("depthwise", "pooling")
	t := d.newTile()
	d.DescribeTile(min(d.rows, d.y.Out)*min(d.columns, d.x.Out), min(d.Lanes(d.lmul), d.groups))
	y, x := d.pixelAxes(d.rows, d.columns)
	loops := order.arrange(tile.Cut(d.groups, d.Lanes(d.lmul)), y, x)
	d.Emit(tile.Nest{
		Name:    "Window",
		Tensors: append(d.tensors(d.image), t.packed...),
		Axes:    append([]tile.Axis{tile.Each(d.groupOut()), d.images()}, loops...),
		Cycles:  cycles * d.turnShare(),
		Enter: func(s tile.Stage, at []tile.Tile) {
			if len(at)-1 == levelLoops+order.level(overChannels) {
				t.startGroups(s, at[levelOutput].Scalar, at[len(at)-1])
			}
			if len(at)-1 == levelLoops+order.level(overRows) {
				t.enterRow(s, at[len(at)-1])
			}
		},
		Body: func(s tile.Stage, at []tile.Tile) {
			_, y, x := order.tiles(at[levelLoops:])
			t.compute(s, at[levelImage].Scalar, y, x)
		},
	})
}
