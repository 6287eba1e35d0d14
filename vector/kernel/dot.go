package kernel

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// byDots runs the lanes along K and adds them up at the end. It pays when K is
// long and N is too small to fill a vector, or B's columns are what is adjacent.
func (g gemm) byDots(p *planner) method {
	const reduceCycles = 45
	rank, lmul := len(g.Batch), min(p.lmul(g.K), 4)
	if g.A.last() != 1 || !g.ConstB && g.B[rank] != 1 || p.target.IsGo() {
		return method{}
	}
	columns := min(g.N, 4)
	rows := min(g.M, 4/columns)
	tiles := product(g.Batch...) * ceilDiv(g.M, rows) * ceilDiv(g.N, columns)
	perTile := float64(ceilDiv(g.K, p.lanes(lmul))*(rows+columns))*(accessCycles(lmul, 1)+1) + float64(rows*columns)*(reduceCycles+g.Epilogue.cycles())
	cycles := float64(tiles) * perTile
	return method{cycles, func() {
		columnsOfB := append(slices.Clone(g.B[:rank]), g.B.last(), g.B[rank])
		if g.ConstB {
			g.b, columnsOfB = p.copyMatrices(&p.Pack, Packed, g.b, columnsOfB, g.Batch, g.N, g.K)
		}
		p.Algorithm = "dot products"
		p.describeTile(rows, columns)
		p.Run = append(p.Run, p.step(nest{
			name: "Dot", out: g.out, in: g.buffers(), axes: append(eachOf(g.Batch), cut(g.M, rows), cut(g.N, columns)), cycles: cycles,
			body: func(s stage, at []tile) { g.dotTile(s, min(p.lanes(lmul), g.K), columnsOfB, at) },
		}))
	}}
}

func (g gemm) dotTile(s stage, lanes int, columnsOfB Strides, at []tile) {
	rank := len(g.Batch)
	batch, rows, columns := slices.Clip(starts(at[:rank])), at[rank], at[rank+1]
	all := s.Lanes(lanes)
	sums := make([]vector.VecVar, rows.size*columns.size)
	for i := range sums {
		sums[i] = all.Var(all.Splat(vector.Float32, vector.Const(0)))
	}
	s.over(cut(g.K, lanes), s.Int(0), func(k tile) {
		v := all.First(k.size)
		b := make([]vector.Value, columns.size)
		for i := range rows.size {
			a := v.Load(g.A.at(s.in[0], append(batch, rows.Plus(i), k.Scalar)...))
			for j := range b {
				if b[j] == nil {
					b[j] = v.Load(columnsOfB.at(s.in[1], append(batch, columns.Plus(j), k.Scalar)...))
				}
				sum := sums[i*columns.size+j]
				v.Set(sum, v.MulAdd(a, b[j], sum))
			}
		}
	})
	totals := make([]vector.Value, len(sums))
	for i, sum := range sums {
		totals[i] = all.ReduceAdd(sum)
	}
	one := s.Lanes(1)
	for i, total := range totals {
		index := append(batch, rows.Plus(i/columns.size), columns.Plus(i%columns.size))
		if g.Bias {
			total = one.Add(total, g.biasAt(s, one, index))
		}
		g.store(s, one, total, index)
	}
}
