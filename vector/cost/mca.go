package cost

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/vector/internal/trial"
)

// batchSize is how many pieces go to one llvm-mca, whose time grows with the square of its input.
const batchSize = 24

// simulate returns the cycles of each piece of code.
func simulate(ctx context.Context, mca string, cpu CPU, pieces [][]uint32) ([]int, error) {
	batches := slices.Collect(slices.Chunk(pieces, batchSize))
	cycles, errs := make([][]int, len(batches)), make([]error, len(batches))
	var running sync.WaitGroup
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, batch := range batches {
		turns <- struct{}{}
		running.Go(func() {
			cycles[i], errs[i] = simulateBatch(ctx, mca, cpu, batch)
			<-turns
		})
	}
	running.Wait()
	return slices.Concat(cycles...), cmp.Or(errs...)
}

func simulateBatch(ctx context.Context, mca string, cpu CPU, pieces [][]uint32) (cycles []int, err error) {
	source, err := listing(pieces)
	if err != nil {
		return nil, err
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, mca, "-mtriple=riscv64", "-mcpu="+cpu.Name, "-mattr=+zfh,+zvfh",
		"-iterations=1", "-call-latency=1", "-all-views=false", "-summary-view")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(source), &stderr
	report, err := cmd.Output()
	if err != nil {
		return nil, trial.ToolError(mca, err, stderr.String())
	}
	for line := range strings.Lines(string(report)) {
		if rest, ok := strings.CutPrefix(line, "Total Cycles:"); ok {
			if n, err := strconv.Atoi(strings.TrimSpace(rest)); err == nil {
				cycles = append(cycles, n)
			}
		}
	}
	if len(cycles) != len(pieces) {
		err := fmt.Errorf("it modelled %d of %d pieces of code", len(cycles), len(pieces))
		return nil, trial.ToolError(mca, err, stderr.String())
	}
	return cycles, nil
}

// listing returns the pieces as assembly, each a region of its own for llvm-mca.
func listing(pieces [][]uint32) (text []byte, err error) {
	isa, err := tracedISA()
	if err != nil {
		return nil, err
	}
	for _, piece := range pieces {
		text = append(text, "# LLVM-MCA-BEGIN\n"...)
		for _, word := range piece {
			p, err := decode(word, isa)
			if err != nil {
				return nil, err
			}
			text = append(gnu.AppendInst(text, p, "0"), '\n')
		}
		text = append(text, "# LLVM-MCA-END\n"...)
	}
	return text, nil
}
