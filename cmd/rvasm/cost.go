package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"text/tabwriter"

	"github.com/rvasm/rvasm/vector/cost"
	"github.com/rvasm/rvasm/vector/modelpkg"
)

var costCommand = &command{
	name:    "cost",
	summary: "count the instructions, modelled cycles and cache misses of each kernel of an ONNX model",
	usage:   "[-cpu CPU] [-shape INPUT=1,3,224,224]... [flags] MODEL.onnx",
	help: `Cost compiles a model as "rvasm model" does and runs it under QEMU. For each
kernel it prints the instructions, the cycles that llvm-mca's model of the CPU
gives them, the misses of two simulated caches, and the cycles with a charge
for those misses. For the c906 there is no model, and it only counts instructions.

It needs Linux, the go command, and Debian's qemu-user and llvm-22.`,
	example: "rvasm cost -cpu x280 -shape image=1,3,224,224 mobilenet.onnx",
	run:     runCost,
}

func runCost(c *command, args []string) error {
	var f graphFlags
	fs := c.flags()
	f.register(fs)
	name := fs.String("cpu", cost.CPUs()[0].Name, "the `core`: spacemit-x60, sifive-x280, sifive-p670 or c906")
	if err := c.parse(fs, args); err != nil {
		return err
	}
	cpu, err := cost.LookupCPU(*name)
	if err != nil {
		return usagef("%v", err)
	}
	if fs.NArg() != 1 {
		return usagef("need one model")
	}
	program, err := f.compileFile(fs.Arg(0))
	if err != nil {
		return err
	}
	return interruptibly(func(ctx context.Context) error {
		built, err := cost.Build(ctx, program, cpu)
		if err != nil {
			return err
		}
		defer built.Close()
		progress := newKernelProgress()
		costs, err := built.Kernels(ctx, cpu, progress.of("measuring"))
		progress.finish()
		if err != nil {
			return err
		}
		return printCosts(built.Summaries(cpu.Target()), cpu, costs)
	})
}

// interruptibly lets work clean up after itself when the user ends it.
func interruptibly(work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := work(ctx); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

func printCosts(kernels []modelpkg.Summary, cpu cost.CPU, costs []cost.Cost) error {
	var total cost.Cost
	for _, c := range costs {
		total = total.Plus(c)
	}
	heading := "cycles\tmul-adds/cycle\tL1 misses\tL2 misses\tcharged\tshare"
	figures := modelledFigures
	note := fmt.Sprintf("modelled for %s, VLEN %d", cpu.Name, cpu.VLEN)
	if !cpu.HasModel() {
		heading = "share"
		figures = countedFigures
		note = fmt.Sprintf("counted for %s, of which there is no cycle model", cpu.Name)
	}

	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "#\tkernel\toutput\talgorithm\tinstructions\tvector\t%s\tnodes\n", heading)
	var mulAdds int64
	for i, k := range kernels {
		mulAdds += k.MulAdds
		algorithm := cmp.Or(k.Algorithm, "-")
		if k.InGo {
			algorithm += ", in Go"
		}
		fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\t%s\n",
			i, k.Kind, k.Shape, algorithm, figures(costs[i], total, k.MulAdds), strings.Join(k.Nodes, ", "))
	}
	fmt.Fprintf(w, "\ttotal\t\t\t%s\t%s\n", figures(total, total, mulAdds), note)
	return w.Flush()
}

func modelledFigures(c, total cost.Cost, mulAdds int64) string {
	rate := "-"
	if mulAdds > 0 {
		rate = fmt.Sprintf("%.2f", float64(mulAdds)/float64(c.Cycles))
	}
	return fmt.Sprintf("%d\t%d\t%d\t%s\t%d\t%d\t%d\t%s",
		c.Instructions, c.Vector, c.Cycles, rate, c.L1Misses, c.L2Misses, c.Charged, percent(c.Charged, total.Charged))
}

func countedFigures(c, total cost.Cost, _ int64) string {
	return fmt.Sprintf("%d\t%d\t%s", c.Instructions, c.Vector, percent(c.Instructions, total.Instructions))
}

func percent(part, whole int64) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1)))
}
