package gemm

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// byDots runs the lanes along K and adds them up at the end. It pays when K is
// long and N is too small to fill a vector, or B's columns are what is adjacent.
func (j job) byDots() tile.Method {
	const (
		reduceCycles = 45
		laneCycles   = 4 // for each operation of the epilogue, which waits for the one before
		mostSums     = 4 // with their factors, they fill the registers at LMUL 4
	)
	columnsOfB := j.B.Restate(func(t tensor.Tensor) tensor.Tensor { return t.Swap(j.rowAxis(), j.columnAxis()) })
	asItIs := !j.PackAhead && j.isFactor(j.B)
	if j.IsGo() || j.openK() || j.A.Strides.Last() != 1 || asItIs && columnsOfB[0].Strides.Last() != 1 {
		return tile.Method{}
	}
	lmul := min(j.LMUL(j.k()), j.Budget.Group(4))
	vectors := tensor.CeilDiv(j.k(), j.Lanes(lmul))
	if vectors > j.Arithmetic.LongestChain() {
		lmul = max(lmul/2, 1) // such a sum takes twice the accumulators
	}
	columns := min(j.n(), mostSums)
	rows := min(j.m(), mostSums/columns)
	tiles := j.batch() * tensor.CeilDiv(j.m(), rows) * tensor.CeilDiv(j.n(), columns)
	loads := float64(tensor.CeilDiv(j.k(), j.Lanes(lmul))*(rows+columns)) * (j.AccessCycles(lmul, 1) + 1)
	cycles := float64(tiles) * (loads + float64(rows*columns)*(reduceCycles+laneCycles*j.Epilogue.Cycles()))
	return tile.Method{Cycles: cycles, Build: func() {
		j.B = columnsOfB
		if !asItIs {
			j.B = tile.Space{j.copyMatrices(j.weightsBuffer(), j.Arithmetic.Weights(columnsOfB), j.k())}
		}
		j.Algorithm = "dot products"
		j.DescribeTile(rows, columns)
		axes := tile.EachOf(j.Out, j.rowAxis())
		axes = append(axes, tile.CutAlong(j.Out, j.rowAxis(), rows), tile.CutAlong(j.Out, j.columnAxis(), columns))
		body := func(s tile.Stage, at []tile.Tile) { j.dots(s, min(j.Lanes(lmul), j.k()), at) }
		j.Emit(tile.Nest{Name: "Dot", Tensors: j.tensors(), Axes: axes, Cycles: cycles, Body: body})
	}}
}

// dots computes a tile of dot products. B is over (batch..., n, k).
func (j job) dots(s tile.Stage, lanes int, at []tile.Tile) {
	batch, rows, columns := slices.Clip(tile.Starts(at[:j.rowAxis()])), at[j.rowAxis()], at[j.columnAxis()]
	products := func(v vector.Strip, sums *tile.Block, k vector.Scalar) {
		weights := make([]vector.Value, columns.Size)
		for r := range rows.Size {
			x := j.Arithmetic.Input(v, v.Load(s.At(j.A, append(batch, rows.Plus(r), k)...)))
			for c := range weights {
				if r == 0 {
					weights[c] = v.Load(s.At(j.B[0], append(batch, columns.Plus(c), k)...))
				}
				sums.Add(r*columns.Size+c, x, weights[c])
			}
		}
	}
	all := s.Lanes(lanes)
	sums := s.NewBlock(all, j.Arithmetic, rows.Size*columns.Size)
	sums.StartEmpty()
	wholeVectors := []tile.Span{{N: j.k() / lanes, A: lanes}}
	sums.Sum(wholeVectors, func(sums *tile.Block, k, _ vector.Scalar) { products(all, sums, k) })
	rest := j.k() % lanes
	if rest > 0 {
		products(all.First(rest), sums.First(rest), s.Int(j.k()-rest))
	}
	totals := make([]vector.Value, rows.Size*columns.Size)
	for i := range totals {
		totals[i] = all.ReduceAdd(sums.Result(i))
	}
	one := s.Lanes(1)
	for i, total := range totals {
		index := append(batch, rows.Plus(i/columns.Size), columns.Plus(i%columns.Size))
		j.finish(s, one, 1, func(int) vector.Value { return total }, func(int) []vector.Scalar { return index })
	}
}
