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

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/cost"
	"github.com/rvasm/rvasm/vector/graph"
)

var costCommand = &command{
	name:    "cost",
	summary: "count the instructions and modelled cycles of each kernel of an ONNX model",
	usage:   "[-cpu CPU] [-shape INPUT=1,3,224,224]... MODEL.onnx",
	help: `Cost compiles a model as "rvasm model" does, runs each kernel under QEMU, and
prints its instructions and the cycles that llvm-mca's model of the CPU gives
them. That model has no caches, so a board takes longer.

It needs Linux, the go command, and Debian's qemu-user and llvm-22.`,
	example: "rvasm cost -cpu sifive-x280 -shape image=1,3,224,224 mobilenet.onnx",
	run:     runCost,
}

func runCost(c *command, args []string) error {
	f := modelFlags{options: graph.Options{Shapes: map[string][]int{}}}
	fs := c.flags()
	name := fs.String("cpu", cost.CPUs()[0].Name, "the `core`: spacemit-x60, sifive-x280 or sifive-p670")
	fs.Func("shape", "fix an input's open dimensions, as `INPUT=1,3,224,224`; may be repeated", f.addShape)
	fs.BoolVar(&f.options.Direct, "direct", false, "never convolve by Winograd's algorithm")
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
	program, err := f.compile(fs.Arg(0))
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	built, err := cost.Build(ctx, program)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer built.Close()
	progress, finish := kernelProgress("measuring")
	costs, err := built.Kernels(ctx, cpu, progress)
	if finish(); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return printCosts(built, cpu, costs)
}

func printCosts(built *cost.Program, cpu cost.CPU, costs []cost.Cost) error {
	var total cost.Cost
	for _, c := range costs {
		total = cost.Cost{Instructions: total.Instructions + c.Instructions, Vector: total.Vector + c.Vector, Cycles: total.Cycles + c.Cycles}
	}
	figures := func(c cost.Cost, mulAdds int64) string {
		rate := "-"
		if mulAdds > 0 {
			rate = fmt.Sprintf("%.2f", float64(mulAdds)/float64(c.Cycles))
		}
		return fmt.Sprintf("%d\t%d\t%d\t%.1f%%\t%s", c.Instructions, c.Vector, c.Cycles, 100*float64(c.Cycles)/float64(max(total.Cycles, 1)), rate)
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "#\tkernel\toutput\talgorithm\tinstructions\tvector\tcycles\tshare\tmul-adds/cycle\tnodes")
	var mulAdds int64
	for i, k := range built.Summaries(vector.Target{VLEN: cpu.VLEN, Dialect: cpu.Dialect}) {
		mulAdds += k.MulAdds
		fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\t%s\n", i, k.Kind, k.Shape, cmp.Or(k.Algorithm, "-"),
			figures(costs[i], k.MulAdds), strings.Join(k.Nodes, ", "))
	}
	fmt.Fprintf(w, "\ttotal\t\t\t%s\tmodelled for %s, VLEN %d\n", figures(total, mulAdds), cpu.Name, cpu.VLEN)
	return w.Flush()
}
