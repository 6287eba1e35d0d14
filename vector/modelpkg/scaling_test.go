package modelpkg_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// A growth adds about size nodes to the input x, of shape 4x8, and returns the outputs.
type growth func(n *modeltest.Net, x string, size int) []string

func chain(link func(n *modeltest.Net, x string) string) growth {
	return func(n *modeltest.Net, x string, size int) []string {
		for range size {
			x = link(n, x)
		}
		return []string{x}
	}
}

// fan makes size branches from x, and joins them by op, or else leaves each an output.
func fan(op string, attributes modeltest.With) growth {
	return func(n *modeltest.Net, x string, size int) (branches []string) {
		for range size {
			branches = append(branches, n.Op("MatMul", nil, x, n.Weights(8, 8, 8)))
		}
		if op == "" {
			return branches
		}
		return []string{n.Op(op, attributes, branches...)}
	}
}

// BenchmarkScaling shows whether the time for each node stays the same as a graph grows.
func BenchmarkScaling(b *testing.B) {
	for _, shape := range []struct {
		name string
		grow growth
	}{
		{"products", chain(func(n *modeltest.Net, x string) string {
			return n.Op("MatMul", nil, x, n.Weights(8, 8, 8))
		})},
		{"elementwise", chain(func(n *modeltest.Net, x string) string {
			return n.Op("Add", nil, n.Op("Abs", nil, x), x)
		})},
		{"views", chain(func(n *modeltest.Net, x string) string { return n.Op("Transpose", nil, x) })},
		{"outputs", fan("", nil)},
		{"sum", fan("Sum", nil)},
		{"concat", fan("Concat", modeltest.With{"axis": graph.Int(1)})},
		{"inputs", func(n *modeltest.Net, x string, size int) []string {
			for i := range size {
				x = n.Op("Add", nil, x, n.Input(fmt.Sprint("x", i), 4, 8))
			}
			return []string{x}
		}},
		{"skips", func(n *modeltest.Net, x string, size int) []string {
			kept := make([]string, size/2)
			for i := range kept {
				x = n.Op("Softmax", nil, x)
				kept[i] = x
			}
			for _, y := range kept {
				x = n.Op("Softmax", nil, n.Op("Add", nil, x, y))
			}
			return []string{x}
		}},
		{"distinct", func(n *modeltest.Net, x string, size int) []string {
			for i := range size {
				x = n.Op("Softmax", nil, n.Op("Mul", nil, x, n.Floats(nil, float32(i+2))))
			}
			return []string{x}
		}},
	} {
		for _, size := range []int{500, 5000} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				n := modeltest.NewNet(17, 1)
				g := n.Done(shape.grow(n, n.Input("x", 4, 8), size)...)
				b.ReportAllocs()
				for b.Loop() {
					_, err := build(b, "net", g).Files()
					require.NoError(b, err)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(g.Nodes)), "ns/node")
			})
		}
	}
}
