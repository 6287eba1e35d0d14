package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// With equal scores, each query gives the mean of the values that it sees. These are 1, 2, 3 and 4.
func TestAttentionHidesKeys(t *testing.T) {
	for _, c := range []struct {
		name       string
		attributes with
		mask       *graph.Tensor
		length     int
		want       []float32
	}{
		{"padding", nil, nil, 3, []float32{2, 2}},
		{"only padding", nil, nil, 0, []float32{0, 0}},
		{"causal, up to the padding", with{"is_causal": graph.Int(1)}, nil, 3, []float32{1.5, 2}},
		{"a short mask", nil, of(false, true, true), 4, []float32{2.5, 2.5}},
		{"under a cap", with{"softcap": graph.Float(1)}, of[float32](-3e38, -1e4, 0, 0), 4, []float32{3.5, 3.5}},
	} {
		n := modeltest.NewNet(24, 1)
		queries, values, mask := n.Floats([]int{1, 1, 2, 1}, 0, 0), n.Input("values", 1, 1, 4, 1), ""
		if c.mask != nil {
			mask = n.Constant(c.mask)
		}
		y := n.Op("Attention", c.attributes, queries, values, values, mask, "", "", n.Ints(c.length))
		assert.NoError(t, modeltest.Compare(run(compile(t, n.Done(y)), []float32{1, 2, 3, 4}), c.want), c.name)
	}
}

func TestLongAttentionStoresNoScoresAndNoCausalMask(t *testing.T) {
	const positions = 4096
	n := modeltest.NewNet(23, 1)
	x := n.Input("x", 1, positions, 128)
	attributes := with{"is_causal": graph.Int(1), "q_num_heads": graph.Int(2), "kv_num_heads": graph.Int(2)}
	p := compile(t, n.Done(n.Op("Attention", attributes, x, x, x)))
	assert.Equal(t, "Attention", kinds(p))
	assert.Less(t, p.Arena+len(p.Weights), 16*positions)
}

func TestEinsumForms(t *testing.T) {
	x := []float32{1, 2, 3, 4}
	for equation, want := range map[string][]float32{
		"ba":          {1, 3, 2, 4},
		"ii":          {5},
		"...":         x,
		"...i->i":     {4, 6},
		"ij,jk":       {7, 10, 15, 22},
		"...i,...i":   {5, 25},
		"ij,ji,ii->i": {7, 88},
	} {
		n := modeltest.NewNet(17, 1)
		inputs := []string{n.Input("x", 2, 2)}
		for _, r := range equation {
			if r == ',' {
				inputs = append(inputs, "x")
			}
		}
		y := n.Op("Einsum", with{"equation": graph.String(equation)}, inputs...)
		assert.Equal(t, want, run(compile(t, n.Done(y)), x), equation)
	}
}

func TestBadSequenceNodesAreRefused(t *testing.T) {
	einsum := func(equation string) step {
		return func(n *net, x string) string { return n.Op("Einsum", with{"equation": graph.String(equation)}, x, x) }
	}
	for message, build := range map[string]step{
		"has 1 terms for 2 inputs":       einsum("abcd"),
		`term "abc" does not fit`:        einsum("abcd,abc"),
		"only letters and one ellipsis":  einsum("a...,..b..."),
		"or no input has it":             einsum("abcd,abcd->z"),
		"the axes named 'a'":             einsum("abcd,baad"),
		`differ along the axes named "b`: einsum("abcd,efbg->cd"),
		"2 heads of queries do not fit 3": func(n *net, x string) string {
			return n.Op("Attention", nil, x, n.Weights(1, 1, 3, 3, 4), n.Weights(1, 1, 3, 3, 4))
		},
		"both past_key and past_value": func(n *net, x string) string { return n.Op("Attention", nil, x, x, x, "", x) },
		"does not broadcast to [1 2 3 3]": func(n *net, x string) string {
			return n.Op("Attention", nil, x, x, x, n.Weights(1, 5, 1, 3, 3))
		},
		"cannot turn 3 of 4 features": func(n *net, x string) string {
			return n.Op("RotaryEmbedding", with{"rotary_embedding_dim": graph.Int(3)}, x, x, x)
		},
	} {
		n := modeltest.NewNet(24, 1)
		_, err := graph.Compile(n.Done(build(n, n.Input("x", 1, 2, 3, 4))), graph.Options{})
		assert.ErrorContains(t, err, message)
	}
}
