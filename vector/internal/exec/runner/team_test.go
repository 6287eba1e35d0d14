package runner

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A ledger makes steps that count their units, and check that all units before them have been done.
type ledger struct {
	t    *testing.T
	done atomic.Int64
}

// step returns one that expects so many units to be done before it, and perTurn more for each turn of its loop.
func (l *ledger) step(kernel, units int, cycles int64, before, perTurn int) step {
	return step{kernel, 3, 3 + units, 7, cycles, nil, func(b *buffers, lo, hi int) {
		first := int64(before)
		if perTurn > 0 {
			first += int64(perTurn) * *b.variable(loopCounter)
		}
		assert.LessOrEqual(l.t, hi-lo, 7, "a call must keep to the grain")
		done := l.done.Add(int64(hi - lo))
		assert.True(l.t, done-int64(hi-lo) >= first && done <= first+int64(units), "a step is out of turn")
	}}
}

func TestTeamsKeepTheOrderOfStepsAndTurns(t *testing.T) {
	const length = 2 // the variable with the number of turns
	random := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		l, turns := &ledger{t: t}, random.IntN(5)
		head, first, second, tail := 1+random.IntN(40), 1+random.IntN(40), 1+random.IntN(40), 1+random.IntN(40)
		cycles := func() int64 { return random.Int64N(10 * chunkCycles) }
		perTurn := first + second
		body := []step{l.step(1, first, cycles(), head, perTurn), l.step(1, second, cycles(), head+first, perTurn)}
		p := &plan{run: []step{
			l.step(0, head, cycles(), 0, 0),
			{kernel: 1, loop: &loop{4, length, body}},
			l.step(1, tail, cycles(), head+turns*perTurn, 0),
		}}
		k := new(instance)
		k.init(&program{variables: []int64{0, 0, int64(turns)}}, p, allocate)
		for threads := 1; threads <= 4; threads++ {
			l.done.Store(0)
			k.threads = threads
			k.runOnce(p.run)
			require.EqualValues(t, head+turns*perTurn+tail, l.done.Load())
		}

		kernels := p.kernels()
		assert.Len(t, kernels, 2)
		assert.Len(t, slices.Concat(kernels...), len(p.run))
	}
}
