package conv

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// The loops over the tiles of an output, which also number the axes of a box of it.
const (
	overChannels = iota
	overRows
	overColumns
	loopCount
)

// A loopOrder lists the loops, the outermost first.
type loopOrder [loopCount]int

// loopOrders has all, those that follow the rows through memory first.
func loopOrders() []loopOrder {
	return []loopOrder{
		{overChannels, overRows, overColumns},
		{overRows, overChannels, overColumns},
		{overRows, overColumns, overChannels},
		{overChannels, overColumns, overRows},
		{overColumns, overChannels, overRows},
		{overColumns, overRows, overChannels},
	}
}

// arrange returns the axes of a nest in this order.
func (o loopOrder) arrange(channels, y, x tile.Axis) []tile.Axis {
	axes := [...]tile.Axis{overChannels: channels, overRows: y, overColumns: x}
	return []tile.Axis{axes[o[0]], axes[o[1]], axes[o[2]]}
}

// level returns how many loops lie outside one.
func (o loopOrder) level(loop int) int { return slices.Index(o[:], loop) }

// tiles is the reverse of arrange, for the tiles of those axes.
func (o loopOrder) tiles(at []tile.Tile) (channels, y, x tile.Tile) {
	return at[o.level(overChannels)], at[o.level(overRows)], at[o.level(overColumns)]
}

// A tiledOutput is some output channels of one image and group, cut into tiles.
type tiledOutput struct {
	channels int
	size     [loopCount]int // of a tile

	// apart says that each channel reads only its own of the image.
	apart bool
}

// rereadCycles returns what it costs that the loops, in an order, miss lines which they have touched before.
func (j job) rereadCycles(t tiledOutput, order loopOrder) float64 {
	w := tile.Walk{Shape: []int{t.channels, j.rowsInTurn(), j.x.Out}}
	w.Lines = func(box []int) float64 { return j.boxLines(t, box) }
	for _, loop := range order {
		w.Levels = append(w.Levels, tile.Level{Axis: loop, Size: t.size[loop]})
	}
	if t.apart && j.image.Strides[axisC] == 1 {
		pitch := min(tensor.Abs(j.image.Strides[axisY]), tensor.Abs(j.image.Strides[axisX]))
		w.Reach = func(box []int) float64 { return j.SetsReached(j.image.Type, box[overChannels], pitch) }
	}
	return j.RereadCycles(w) / j.turnShare()
}

// boxLines counts the cache lines that a box of the output takes, with all that it reads.
func (j job) boxLines(t tiledOutput, box []int) float64 {
	channels, rows, columns := box[overChannels], box[overRows], box[overColumns]
	depth := j.groupIn()
	if t.apart {
		depth = channels
	}
	lines := j.Lines(j.image, 1, min(j.y.reach(rows), j.y.In), min(j.x.reach(columns), j.x.In), depth)
	lines += j.Lines(j.out, 1, max(rows/j.poolY, 1), max(columns/j.poolX, 1), channels)
	for _, operand := range j.epilogue.Operands {
		lines += j.Lines(operand, 1, rows, columns, channels)
	}
	if len(j.weights) > 0 {
		lines += float64(j.terms()*channels) / float64(j.Line(j.products.Factor))
	}
	return lines
}

// revisitCycles returns what it costs that one more step walks t, which is the image or the output.
func (j job) revisitCycles(t tensor.Tensor) float64 {
	lines := func(t tensor.Tensor) float64 { return j.Lines(t, t.Shape...) }
	return j.RevisitCycles(lines(t), (lines(j.image)+lines(j.out))*j.turnShare())
}

// chooseOrder returns the order of the loops that costs least, and its cost: that of
// the lines read again, and what else each order takes.
func (j job) chooseOrder(t tiledOutput, otherCycles func(loopOrder) float64) (best loopOrder, least float64) {
	const margin = 0.9 // a near tie goes to the earlier order, which hardware prefetches better
	least = tile.Never()
	for _, order := range loopOrders() {
		cycles := j.rereadCycles(t, order) + otherCycles(order)
		if cycles < margin*least {
			best, least = order, cycles
		}
	}
	return best, least
}

// entries returns how often the loops of an order, down to the given one, start a turn.
func (j job) entries(t tiledOutput, order loopOrder, loop int) float64 {
	shape := [...]int{t.channels, j.y.Out, j.x.Out}
	count := 1
	for _, outer := range order[:order.level(loop)+1] {
		count *= tensor.CeilDiv(shape[outer], t.size[outer])
	}
	if order.level(overRows) > order.level(loop) {
		return float64(count) / j.turnShare()
	}
	return float64(count)
}

// loopCycles returns what it takes to start the innermost loop of an order, as often as that happens.
func (j job) loopCycles(t tiledOutput, order loopOrder) float64 {
	const startCycles = 20 // for its bounds and its pointers
	return startCycles * j.entries(t, order, order[1])
}
