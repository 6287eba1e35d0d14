package expr

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// KeepsSize reports whether e's value is about as large as what it reads, or else bounded,
// as that of an activation or a residual sum is. Float16 can then hold it where it holds those.
func (e *Expr) KeepsSize() bool {
	const modest = 256 // a constant of which neither it nor its reciprocal is larger
	return !slices.ContainsFunc(e.Nodes(), func(node *Expr) bool {
		size := math.Abs(node.Value.Float)
		switch {
		case node.Kind == KindConst:
			return size != 0 && !(1.0/modest <= size && size <= modest)
		case node.Kind == KindMul:
			return node.Args[0] == node.Args[1]
		}
		return len(node.Args) > 0 && !kinds[node.Kind].keepsSize
	})
}

// WorksInHalf reports whether e is all float32, and keeps its size, and each of its nodes takes float16 too.
func (e *Expr) WorksInHalf() bool {
	return e.KeepsSize() && !slices.ContainsFunc(e.Nodes(), func(node *Expr) bool {
		return node.Type != vector.Float32 || len(node.Args) > 0 && !node.Kind.Accepts(vector.Float16)
	})
}

// InHalf returns e computed in float16. It must be an expression that [Expr.WorksInHalf],
// whose leaves have been replaced by float16 ones that are converted to float32.
func (e *Expr) InHalf() *Expr {
	done := map[*Expr]*Expr{}
	for _, node := range e.Nodes() {
		switch {
		case node.Kind == KindConvert:
			done[node] = node.Args[0]
		case len(node.Args) == 0:
			done[node] = Convert(vector.Float16, node)
		default:
			var args []*Expr
			for _, arg := range node.Args {
				args = append(args, done[arg])
			}
			done[node] = New(node.Kind, args...)
		}
	}
	return done[e]
}

// IsExactInHalf reports whether e reads only the result,
// and gives the same in float16 as in float32 where that is float16.
func (e *Expr) IsExactInHalf() bool {
	return !slices.ContainsFunc(e.Nodes(), func(node *Expr) bool {
		switch node.Kind {
		case KindResult, KindRelu, KindMin, KindMax, KindNeg, KindAbs:
			return false
		case KindConst:
			return tensor.Float(node.Value.Float).Fit(vector.Float16) != node.Value
		}
		return true
	})
}
