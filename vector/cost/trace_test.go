package cost

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLogLeavesOutWhatDidNotRunAndTheScheduler(t *testing.T) {
	const mark, check, yield, back, loop = 0x100, 0x200, 0x300, 0x400, 0x500
	code := map[int][]string{
		mark: {"00008067"}, check: {"010db303", "00236663"}, yield: {"e42a", "000002ef"}, back: {"6522", "ff5ff06f"},
		loop: {"0d2572d7", "0205e407", "0505", "fe051ae3"},
	}
	var log strings.Builder
	run := func(blocks ...int) {
		for _, address := range blocks {
			if code[address] != nil {
				log.WriteString("----------------\nIN: main.f\nPriv: 0; Virt: 0\n")
				for _, bits := range code[address] {
					fmt.Fprintf(&log, "0x%016x:  %s          op\n", address, bits)
				}
				delete(code, address)
			}
			fmt.Fprintf(&log, "Trace 0: 0x7f00 [0/%x/0/0] main.f\n", address)
		}
	}
	run(loop, mark, check, yield, back, check, loop, loop)
	log.WriteString("Stopped execution of TB chain before 0x7f00 [500] main.f\n")
	run(loop, mark, loop, mark, mark)

	var got [][2]int64
	require.NoError(t, readLog(strings.NewReader(log.String()), mark, nil, func(r *region) error {
		got = append(got, [2]int64{r.instructions, r.vector})
		return nil
	}))
	assert.Equal(t, [][2]int64{{2 + 2*4, 2 * 2}, {0, 0}}, got)
	err := readLog(strings.NewReader("Trace 0: 0x7f00 [0/1/0/0]\n"), mark, nil, nil)
	assert.ErrorContains(t, err, "does not give the code")
}

// With a model in which an instruction takes as many cycles as its bits say, the answer is known.
func TestWindowsAddUp(t *testing.T) {
	sum := func(pieces [][]uint32) (cycles []int, _ error) {
		for _, piece := range pieces {
			total := 0
			for _, word := range piece {
				total += int(word)
			}
			cycles = append(cycles, total)
		}
		return cycles, nil
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		blocks int
		slack  float64
	}{{1, 0}, {40, 0.02}} {
		blocks := make([]*block, c.blocks)
		for i := range blocks {
			blocks[i] = &block{id: uint32(i)}
			for range 1 + rng.IntN(30) {
				blocks[i].add(uint32(1 + i%5))
			}
		}
		r, want := newRegion(), 0.0
		for range 20_000 {
			b := blocks[rng.IntN(len(blocks))]
			r.add(b)
			want += float64(len(b.code)) * float64(b.code[0])
		}
		r.cut()
		got, err := r.cycles(sum)
		require.NoError(t, err)
		assert.InDelta(t, want, got, c.slack*want)
		assert.LessOrEqual(t, len(r.samples()), maxSamples)
	}
}
