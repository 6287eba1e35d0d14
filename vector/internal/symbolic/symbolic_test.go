package symbolic

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

func axis(t *Table, name string, least, most int64) Int {
	x, _ := t.New(name, model.Variable{Kind: model.Axis, Min: least, Max: most})
	return x
}

func TestNormalForm(t *testing.T) {
	table := NewTable(new(model.Model), nil)
	b, s, past := axis(table, "b", 1, 8), axis(table, "s", 1, 64), axis(table, "past", 0, 511)
	total := past.Add(s)
	for want, got := range map[string]Int{
		"768":         b.Mul(total).Times(768).Div(total.Mul(b)),
		"b + b*s":     s.Plus(1).Mul(b),
		"s":           total.Sub(Min(past, total)),
		"s + 1":       s.Times(2).Plus(1).CeilDiv(2),
		"past":        Min(past, Const(math.MaxInt64)),
		"0":           Less(b, Const(math.MinInt64)),
		"max(5, s)":   Min(Max(s, Const(5)), s.Plus(4)),
		"s - (s)/(2)": Max(s.Sub(s.Div(Const(2))), Const(0)),
	} {
		assert.Equal(t, want, got.String())
	}

	mask := axis(table, "mask", 1, 512)
	require.True(t, table.RequireEqual(total, mask, ""))
	assert.True(t, Same(mask.Sub(s), past))
	assert.True(t, AtMost(total, Const(512)))
	assert.False(t, table.RequireEqual(b, Const(4), ""), "it leaves one length of the range")
	assert.False(t, table.RequireAtMost(Const(9), b, ""))
}

// values returns those of the variables of m, whose first ones are the axes.
func values(m *model.Model, axes [3]int64) []int64 {
	all := append(make([]int64, tensor.FirstVariable), axes[:]...)
	for _, v := range m.Variables[len(axes):] {
		x, y := all[v.X], all[v.Y]
		quotient := int64(0)
		if y != 0 {
			quotient = x / y
		}
		all = append(all, map[model.VariableKind]int64{
			model.Constant: v.Value, model.Add: x + y, model.Mul: x * y, model.Div: quotient,
			model.Min: min(x, y), model.Max: max(x, y),
		}[v.Kind])
	}
	return all
}

// Each formula lies within its bounds, and its variable has its value, at lengths for which the conditions hold.
func TestRandomFormulas(t *testing.T) {
	type formula struct {
		Int
		value int64
	}
	for seed := range uint64(2000) {
		r, m := rand.New(rand.NewPCG(seed, 0)), new(model.Model)
		table := NewTable(m, nil)
		var axes [3]int64
		var formulas []formula
		for i := range axes {
			axes[i] = r.Int64N(6)
			least, most := r.Int64N(axes[i]+1), axes[i]+r.Int64N(4)
			formulas = append(formulas, formula{axis(table, "n", least, most), axes[i]})
		}
		for range 3 {
			k := r.Int64N(9) - 3
			formulas = append(formulas, formula{Const(k), k})
		}
		for range 25 {
			x, y := formulas[r.IntN(len(formulas))], formulas[r.IntN(len(formulas))]
			switch choice := r.IntN(8); {
			case choice == 0:
				formulas = append(formulas, formula{x.Add(y.Int), x.value + y.value})
			case choice == 1:
				formulas = append(formulas, formula{x.Sub(y.Int), x.value - y.value})
			case choice == 2:
				formulas = append(formulas, formula{x.Mul(y.Int), x.value * y.value})
			case choice == 3 && y.value != 0:
				formulas = append(formulas, formula{x.Div(y.Int), x.value / y.value})
			case choice == 4:
				formulas = append(formulas, formula{Min(x.Int, y.Int), min(x.value, y.value)})
			case choice == 5:
				formulas = append(formulas, formula{Max(x.Int, y.Int), max(x.value, y.value)})
			case x.value == y.value:
				table.RequireEqual(x.Int, y.Int, "")
			case x.value < y.value:
				table.RequireAtMost(x.Int, y.Int, "")
			}
		}
		variables := make([]tensor.Variable, len(formulas))
		for i, f := range formulas {
			variables[i] = table.variable(f.resolved())
		}
		all := values(m, axes)
		for i, f := range formulas {
			low, high := f.Bounds()
			require.True(t, low <= f.value && f.value <= high, "seed %d: %v is out of its bounds", seed, f.Int)
			require.Equal(t, f.value, all[variables[i]], "seed %d: %v", seed, f.Int)
		}
		for _, c := range m.Conditions {
			require.True(t, all[c.X] == all[c.Y] || c.Relation == model.AtMost && all[c.X] < all[c.Y], "seed %d", seed)
		}
	}
}
