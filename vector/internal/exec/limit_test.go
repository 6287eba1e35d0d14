package exec

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

func TestTooMuchCodeIsRefusedFromASample(t *testing.T) {
	const kernels = 100
	m := new(model.Model)
	for i := range kernels {
		call := op.Call{Op: elementwise.Map{}, Expr: expr.Const(vector.Float32, tensor.Float(float64(i)))}
		call.Out = []tensor.Tensor{tensor.Dense(vector.Float32, 4)}
		m.Kernels = append(m.Kernels, model.Kernel{Call: call, Out: []model.Ref{{}}, Same: i})
	}
	build := func(size int) (built int, err error) {
		sink := func(*vector.Func, bool) (int, error) {
			built++
			return size, nil
		}
		_, err = Build("net", m, Options{Machines: []vector.Target{{}}, NewSink: func(Target) Sink { return sink }})
		return built, err
	}
	built, err := build(maxCode / kernels)
	assert.NoError(t, err)
	assert.Equal(t, kernels, built)
	built, err = build(maxCode/kernels + 1)
	assert.ErrorContains(t, err, "the limit is 48 MiB")
	assert.Equal(t, kindSamples, built)
}

func TestDistinctNames(t *testing.T) {
	assert.Equal(t, []string{"x", "x_3", "x_2", "y", "x_4"}, Distinct([]string{"x", "x", "x_2", "y", "x"}))
}
