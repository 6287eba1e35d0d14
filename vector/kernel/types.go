package kernel

import (
	"cmp"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// Types are the element types of a kernel's tensors. The zero Types is float32 throughout.
//
// The bias has the type of the sums: int32 for integers, whose sums are exact, and otherwise
// that of In. The epilogue and its operands are always float32.
type Types struct {
	// In is that of A or of the image: Float32, Float16, Int8 or Uint8.
	In vector.Elem

	// Weights is that of B or of the weights. It is In by default, and Int8 for a Uint8 In.
	Weights vector.Elem

	// Out is that of the output, by default that of the sums. A float becomes an integer
	// by rounding to the nearest, of two the even one, and saturating.
	Out vector.Elem

	// InZero is taken from each integer of In, and is what its padding holds.
	InZero int
}

func (t Types) in() tensor.Type { return cmp.Or(t.In, vector.Float32) }

func (t Types) weights() tensor.Type {
	if t.In == vector.Uint8 {
		return cmp.Or(t.Weights, vector.Int8)
	}
	return cmp.Or(t.Weights, t.in())
}

func (t Types) arithmetic() tile.Products { return tile.Products{Zero: t.InZero}.For(t.in()) }

func (t Types) out() tensor.Type { return cmp.Or(t.Out, t.arithmetic().Sum) }

// complete gives a call its bias, if it has one, and its epilogue over results of the given shape.
func (t Types) complete(c op.Call, bias bool, e Epilogue, results []int) op.Call {
	sum := t.arithmetic().Sum
	if bias {
		columns := tensor.Dense(sum, results[len(results)-1])
		columns.Constant = c.In[1].Constant
		c.In = append(c.In, columns)
	}
	for _, strides := range e.Operands {
		c.Operands = append(c.Operands, tensor.Tensor{Type: vector.Float32, Shape: results, Strides: strides})
	}
	c.Expr = e.Expr
	types := make([]tensor.Type, len(e.Operands))
	for i := range types {
		types[i] = vector.Float32
	}
	if e.Expr.Check(types) != nil {
		return c // its check will tell
	}
	value := expr.Result(sum)
	if e.Expr != nil {
		value = e.Expr.After(expr.Convert(vector.Float32, value))
	}
	if sum == vector.Float16 && e.Expr.IsExactInHalf() {
		value = value.InHalf()
	}
	if t.out().IsInteger() {
		c.Expr = expr.Saturate(t.out(), value)
	} else {
		c.Expr = expr.Convert(t.out(), value)
	}
	return c
}
