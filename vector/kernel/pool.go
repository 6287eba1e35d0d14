package kernel

import (
	"cmp"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// A PoolKind says how a [Pool] combines the taps of a window.
type PoolKind uint8

// The kinds of pooling.
const (
	MaxPool PoolKind = iota
	AveragePool
)

// Pool is 2-D pooling. Its inputs are the image and then the epilogue's operands.
type Pool struct {
	Kind            PoolKind
	Batch, Channels int
	Y, X            Window

	// An average divides by the number of taps inside the image, widened by
	// CountY and CountX pixels of padding before and after it.
	CountY, CountX [2]int

	In, Out  Strides  // over (n, y, x, c)
	Epilogue Epilogue // over (n, y, x, c)
}

func (pool Pool) asConv() conv {
	return conv{pool: &pool, out: output, image: Buffer{Kind: Input}, operands: inputs(1, len(pool.Epilogue.Operands)), Conv: Conv{
		Batch: pool.Batch, InChannels: pool.Channels, OutChannels: pool.Channels, Groups: pool.Channels,
		Y: pool.Y, X: pool.X, In: pool.In, Out: pool.Out, Epilogue: pool.Epilogue, PoolY: 1, PoolX: 1,
	}}
}

func (pool Pool) plan(p *planner) {
	c := pool.asConv()
	if p.require(pool.Kind <= AveragePool, "%d is no kind of pooling", pool.Kind) && c.requireImages(p) {
		p.buildBest(c.methods(p)...)
	}
}

// counted returns how many taps of output o an average divides by along one axis.
func counted(w Window, padding [2]int, o int) int {
	return w.tapsWithin(o, -padding[0], w.In+padding[1]).len()
}

// withShares returns an average that will see its padding as pixels, with an epilogue
// that corrects for those which do not count, from a table for each axis.
func (c conv) withShares(p *planner) conv {
	corrected := Result()
	c.Epilogue.Operands, c.operands = slices.Clone(c.Epilogue.Operands), slices.Clone(c.operands)
	for _, a := range []struct {
		Window
		padding [2]int
		strides Strides
	}{{c.Y, c.pool.CountY, Strides{0, 1, 0, 0}}, {c.X, c.pool.CountX, Strides{0, 0, 1, 0}}} {
		table := p.reserve(Scratch, a.Out)
		p.Run = append(p.Run, p.step(nest{name: "Share", out: table, axes: []axis{each(a.Out)}, cycles: 80 * float64(a.Out), body: func(s stage, at []tile) {
			firstFrom := func(i int) vector.Scalar { // as in tapsWithin
				return at[0].Times(-a.Stride).Plus(i + a.Pad).Max(vector.Const(0)).Plus(a.Dilation - 1).Div(vector.Const(a.Dilation)).Min(vector.Const(a.Size))
			}
			taps := firstFrom(a.In + a.padding[1]).Sub(firstFrom(-a.padding[0]))
			s.Store(s.out.From(at[0]), s.Int(a.Size).Convert(vector.Float32).Div(taps.Convert(vector.Float32)))
		}}))
		corrected = Mul(corrected, Operand(len(c.operands)))
		c.Epilogue.Operands, c.operands = append(c.Epilogue.Operands, a.strides), append(c.operands, table)
	}
	c.Epilogue.Expr = cmp.Or(c.Epilogue.Expr, Result()).Substitute(func(leaf *Expr) *Expr {
		if leaf.Kind == ExprResult {
			return corrected
		}
		return leaf
	})
	return c
}

// sameAlong returns whether two outputs along an axis can share their code.
func (c conv) sameAlong(axis int) func(o, p int) bool {
	w := [...]Window{axisY: c.Y, axisX: c.X}[axis]
	if c.pool == nil || c.pool.Kind == MaxPool {
		return w.sameTaps
	}
	padding := [...][2]int{axisY: c.pool.CountY, axisX: c.pool.CountX}[axis]
	return func(o, p int) bool { return w.sameTaps(o, p) && counted(w, padding, o) == counted(w, padding, p) }
}

// identity returns what a window starts from.
func (c conv) identity() float32 {
	if c.pool != nil && c.pool.Kind == MaxPool {
		return float32(math.Inf(-1))
	}
	return 0
}

// fold takes one more tap into a window's value, which is nil before the first.
func (c conv) fold(v vector.Strip, value, x, weight vector.Value) vector.Value {
	switch {
	case c.pool == nil && value == nil:
		return v.Mul(x, weight)
	case c.pool == nil:
		return v.MulAdd(weight, x, value)
	case value == nil && c.pool.Kind == AveragePool:
		return x
	case value == nil:
		return v.Max(x, vector.Const(c.identity()))
	case c.pool.Kind == MaxPool:
		return v.Max(value, x)
	}
	return v.Add(value, x)
}

// conclude returns the result of the window of output (y, x), given its value after the last tap.
func (c conv) conclude(v vector.Strip, value vector.Value, y, x int) vector.Value {
	if value == nil {
		value = v.Splat(vector.Float32, vector.Const(c.identity()))
	}
	if c.pool == nil || c.pool.Kind == MaxPool {
		return value
	}
	return v.Mul(value, vector.Const(1/float64(counted(c.Y, c.pool.CountY, y)*counted(c.X, c.pool.CountX, x))))
}
