package conv

import (
	"cmp"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/target"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// PeakMulAdds is how many multiply-adds the commonest core does in a cycle, at the most.
const PeakMulAdds = 8

// MaxWinogradGrowth is the most times that Winograd's algorithm adds the size of the weights to
// what is packed: 36 places for the 4 taps of a 2x2 filter, each in 16 bits for a weight of 8.
const MaxWinogradGrowth = 18

// A Trade is one way to spend memory on speed.
type Trade struct {
	Growth int // the bytes by which the packed weights exceed those of the direct algorithm
	Cycles float64
}

// estimator returns a well-formed call as a job for the commonest core, whose methods must not be built.
func (c Conv) estimator(call op.Call) job {
	core := target.Cores()[0]
	s := c.slide(call)
	s.dropUnpooled()
	return s.job(tile.NewPlanner(nil, "", vector.Target{Dialect: core.Dialect, VLEN: core.VLEN}), tile.FullBudget)
}

// Trades estimates the ways to do a well-formed call on the commonest core. The
// first has no growth, and each after it has more, and is faster than the one before.
func (c Conv) Trades(call op.Call) []Trade {
	j := c.estimator(call)
	j.poolY, j.poolX = 1, 1 // a pool can always be done apart
	j.out = tensor.Dense(j.out.Type, j.resultShape()...)

	ways := j.winogradWays()
	if len(ways) == 0 {
		return []Trade{{}}
	}
	trades := []Trade{{0, tile.Cheapest(append(j.slidingWindows(), j.directSums()...)...).Cycles}}
	slices.SortStableFunc(ways, func(a, b winograd) int { return cmp.Compare(a.growth(), b.growth()) })
	for _, w := range ways {
		trade, last := Trade{w.growth(), w.cycles}, &trades[len(trades)-1]
		switch {
		case trade.Cycles >= last.Cycles:
		case trade.Growth <= last.Growth:
			last.Cycles = trade.Cycles
		default:
			trades = append(trades, trade)
		}
	}
	return trades
}
