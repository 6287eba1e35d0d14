package cost

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/target"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/trial"
	"github.com/rvasm/rvasm/vector/modelpkg"
)

// A Program is a model built for linux/riscv64, in a temporary folder.
type Program struct {
	*modelpkg.Model
	built  *trial.Program
	tracer *tracer
}

//go:embed main.go.txt
var mainSource string

// Build generates the package for a model and compiles it with the go command. It can then be
// measured on the given cores, or on any if there are none. Close the result after use.
func Build(ctx context.Context, program *graph.Program, cpus ...CPU) (*Program, error) {
	t, noTracer := findTracer()
	_, noGo := trial.FindGo()
	if err := errors.Join(noTracer, noGo); err != nil {
		return nil, err
	}
	options := trial.Options{Main: mainSource}
	for _, cpu := range cpus {
		options.For = append(options.For, cpu.core().Name)
	}
	if len(cpus) == 0 {
		options.For = []string{vector.RVV1.String(), vector.THead.String()}
	}
	built, err := trial.Build(ctx, program, options)
	if err != nil {
		return nil, err
	}
	t.dir = built.Dir
	err = t.locate(built.Path())
	random := rand.New(rand.NewPCG(1, 2))
	for i, port := range program.Inputs {
		err = errors.Join(err, built.SetInput(i, sampleInput(port, random)))
	}
	if err != nil {
		return nil, errors.Join(err, built.Close())
	}
	return &Program{built.Model, built, t}, nil
}

// sampleInput returns data for an input: floats from 0 to 1, and bytes like those of a picture. Wider
// integers are 1, which is valid as an index and as a length, and as a mask leaves nothing out.
func sampleInput(port model.Port, random *rand.Rand) []byte {
	size := tensor.Size(port.Type)
	data := make([]byte, port.Count()*size)
	for i := 0; i < len(data); i += size {
		number := tensor.Int(1)
		if port.Type.IsFloat() {
			number = tensor.Float(random.Float64())
		} else if port.Type.IsInteger() && size == 1 {
			number = tensor.Int(random.Int64())
		}
		tensor.Encode(port.Type, data[i:], number)
	}
	return data
}

// Close removes the program's folder.
func (p *Program) Close() error { return p.built.Close() }

// Run returns the cost of one call of the model's Run, on one thread and at the largest shapes. The caches start empty.
func (p *Program) Run(ctx context.Context, cpu CPU) (Cost, error) {
	costs, err := p.measure(ctx, cpu, []string{"whole", "1"}, []int{0}, func(int) {})
	if err != nil {
		return Cost{}, err
	}
	return costs[0], nil
}

// Kernels returns the cost of each kernel of such a run. Each finds the caches as those before it
// have left them. If progress is not nil, it is told how many of the kernels are done.
func (p *Program) Kernels(ctx context.Context, cpu CPU, progress func(done, total int)) ([]Cost, error) {
	kernels := p.Summaries(cpu.Target())
	links := make([]model.Kernel, len(kernels))
	for i, k := range kernels {
		links[i].Chain = k.Chain
	}
	var owners, same []int // of each region: the kernels of a chain have one for each turn
	for i := range model.Turns(links) {
		owners, same = append(owners, i), append(same, kernels[i].Same)
	}
	regions, err := p.measure(ctx, cpu, []string{"kernels", fmt.Sprint(len(kernels))}, same, func(done int) {
		if progress != nil {
			progress(done*len(kernels)/len(same), len(kernels))
		}
	})
	if err != nil {
		return nil, err
	}
	costs := make([]Cost, len(kernels))
	for i, cost := range regions {
		costs[owners[i]] = costs[owners[i]].Plus(cost)
	}
	return costs, nil
}

// measure runs the program with some arguments. Its regions run the same code where same has the same number.
func (p *Program) measure(ctx context.Context, cpu CPU, args []string, same []int, progress func(int)) ([]Cost, error) {
	follower := &follower{cpu: cpu, executable: p.built.Path(), snapshot: filepath.Join(p.built.Dir, "snapshot")}
	var costs []Cost
	priced := map[[2]int64]Cost{} // by their code and their number of instructions, which then run alike
	err := p.tracer.trace(ctx, cpu, args, follower.follow, func(r *region) (err error) {
		key := [2]int64{int64(same[min(len(costs), len(same)-1)]), r.instructions}
		cost, known := priced[key]
		if !known {
			cost, err = p.tracer.price(ctx, cpu, r)
			priced[key] = cost
		}
		costs = append(costs, follower.charge(cost))
		progress(len(costs))
		return errors.Join(err, follower.err)
	})
	if err == nil && len(costs) != len(same) {
		err = fmt.Errorf("QEMU's log has %d of the %d parts that ran; it may have a format that rvasm does not know",
			len(costs), len(same))
	}
	return costs, err
}

// A follower counts the misses of a program's regions, on the cores that have a model.
type follower struct {
	cpu                  CPU
	executable, snapshot string
	replay               *replay // made at the first block, when the program has written its snapshot
	err                  error
}

func (f *follower) follow(b *block) {
	if f.replay == nil && f.err == nil && f.cpu.HasModel() {
		var memory *image
		memory, f.err = readImage(f.executable, f.snapshot)
		f.replay = newReplay(memory, f.cpu.VLEN, f.cpu.core().Caches)
	}
	if f.replay != nil && f.err == nil {
		f.err = f.replay.run(b)
	}
}

// charge adds to a region's cost its misses, and starts counting anew.
func (f *follower) charge(cost Cost) Cost {
	if f.replay == nil {
		return cost
	}
	caches := f.cpu.core().Caches
	cost.L1Misses, cost.L2Misses = f.replay.endRegion()
	cost.Charged = cost.Cycles + cost.L1Misses*int64(caches.L1MissCycles) + cost.L2Misses*int64(caches.L2MissCycles)
	return cost
}

func (cpu CPU) core() *target.Core { return target.TunedFor(cpu.Dialect, cpu.VLEN) }
