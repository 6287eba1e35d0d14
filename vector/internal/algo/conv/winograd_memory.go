package conv

import (
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A winogradMemory is the operands of a band's products.
type winogradMemory struct {
	tiles, filters, results tensor.Tensor

	// shared says that the tiles lie where the last channels of their results go, which are then stored without a miss.
	shared bool
}

// planes returns the matrices of a band, over (place, tile, channel), with no memory yet.
func (w winograd) planes(t tensor.Type, channels int) tensor.Tensor {
	planes := tensor.Dense(t, w.places(), w.band*w.across, channels)
	planes.Strides[0] = w.OddLines(t, planes.Strides[0])
	return planes
}

// layOut returns the operands with no memory yet, the panels of the products, and what those take for a band.
func (w winograd) layOut() (winogradMemory, tile.Axis, float64) {
	m := winogradMemory{
		tiles:   w.planes(w.products.Factor, w.inChannels()),
		filters: tensor.Dense(w.products.Factor, w.places(), w.inChannels(), w.outChannels()),
		results: w.planes(w.Type, w.outChannels()),
	}
	// The products have no epilogue, so all registers are theirs.
	panels, cycles := w.product(m, w.band).ChoosePanels(w.Planner, tile.FullBudget)
	onePlace := float64(w.band*w.across*w.inChannels()*w.outChannels()) / float64(w.Lanes(1))
	m.shared = len(panels) > 0 && w.inChannels() <= panels[len(panels)-1].Size &&
		m.tiles.Type == m.results.Type && onePlace <= tile.CallCycles
	if m.shared {
		m.tiles.Strides = m.results.Strides
	}
	return m, panels, cycles
}

// product returns the multiplications for that many rows of tiles.
func (w winograd) product(m winogradMemory, rows int) gemm.Product {
	return gemm.Product{
		Arithmetic: tile.Products{Factor: w.products.Factor, Sum: w.Type}.For(w.products.Factor),
		A:          m.tiles.Slice(1, 0, rows*w.across, 1),
		B:          tile.Space{m.filters},
		Out:        m.results.Slice(1, 0, rows*w.across, 1),
		Overwrites: m.shared,
	}
}

// maxBandBytes bounds the scratch memory of a band. A higher one would save little,
// and can take more than the model's weights.
const maxBandBytes = 8 << 20

// chooseBand sets the height of a band, and the estimate. A low band stays in the cache, but each reads all filters.
func (w *winograd) chooseBand() {
	margin := 1.05 // a near tie goes to the more accurate algorithm
	if w.Type.IsInteger() {
		margin = 0.9 // both are exact, so it goes to fewer products: these are sure to cost, and misses may be hidden
	}
	placeBytes := w.inChannels()*tensor.Size(w.products.Factor) + w.outChannels()*tensor.Size(w.Type)
	rowBytes := w.places() * w.across * placeBytes
	mostBands := min(w.tileRows(), maxBands)
	fewestBands := min(tensor.CeilDiv(w.tileRows(), max(maxBandBytes/rowBytes, 1)), mostBands)
	least, best := tile.Never(), w.tileRows()
	for bands := fewestBands; bands <= mostBands; bands += 1 + bands/3 {
		w.band = tensor.CeilDiv(w.tileRows(), bands)
		cycles := w.bandedCycles()
		if cycles < least {
			least, best = cycles, w.band
		}
	}
	cycles := least + w.inputTransformCycles() + w.outputTransformCycles() + w.measureCycles()
	if w.image.Strides[axisC] != 1 {
		const lmul = 4 // at which the copy is made
		vectors := float64(w.image.Count()) / float64(w.Lanes(lmul))
		cycles += vectors * (w.TransferCycles(w.image.Type, lmul, w.image.Strides[axisC]) + w.AccessCycles(lmul, 1))
		cycles += 2 * w.StreamCycles(w.image.Type, w.image.Count())
	}
	w.band, w.cycles = best, margin*cycles
}

// bandedCycles returns the part of the estimate that depends on the band: the products, and all misses beyond the
// one for each line of the image and the output that any method has.
func (w winograd) bandedCycles() float64 {
	const bandCycles = 2000 // for its calls, and for threads to meet between them
	m, _, products := w.layOut()
	lines := func(t tensor.Tensor) float64 { return float64(t.Count()) / float64(w.Line(t.Type)) }
	bands := float64(tensor.CeilDiv(w.tileRows(), w.band))
	share := float64(w.band) / float64(w.tileRows()) // of one band in the whole

	filters, planes := lines(m.filters), lines(m.tiles)+lines(m.results)
	passed := 2 * planes // each is written and read
	if m.shared {
		planes, passed = lines(m.results), passed-lines(m.tiles)
	}
	image := lines(w.image) * share
	overlap := image * float64(w.fy.r-1) / float64(w.fy.m) // the rows that two rows of tiles read
	inUse := filters + planes + image + lines(w.out)*share
	again := (bands-1)*filters + (passed+overlap+image)/share - planes

	lost := func(cacheBytes int) float64 { return tile.Evicted(inUse, float64(cacheBytes/w.Core.LineBytes)) }
	roomy := w.Core.L2Bytes + w.Core.L2Bytes/8 // it has many ways, and these few large blocks fill its sets evenly
	first, second := float64(w.Core.L1MissCycles), float64(w.Core.L2MissCycles)
	misses := (filters+planes)*(first+second) + again*lost(w.Core.L1Bytes)*first
	misses += lost(roomy) * second * ((bands-1)*filters + planes/share - planes)
	misses += tile.Evicted(planes, float64(w.Core.L2Bytes/w.Core.LineBytes)) * second * (passed - planes) / share
	return products/share + bands*bandCycles + misses
}
