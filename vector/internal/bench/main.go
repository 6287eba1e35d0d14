// Bench measures the workloads of docs/performance.md and prints them beside the best of other libraries.
//
//	go run ./vector/internal/bench [-write docs/performance.md] [WORKLOAD...]
package main

import (
	"context"
	_ "embed"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector/cost"
)

func main() {
	page := flag.String("write", "", "rewrite the table in this Markdown `file`, the chart beside it, and "+recordPath)
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, *page, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, page string, names []string) error {
	chosen := workloads()
	for _, name := range names {
		if !slices.ContainsFunc(chosen, func(w workload) bool { return w.name == name }) {
			return fmt.Errorf("there is no workload %q", name)
		}
	}
	if len(names) > 0 {
		if page != "" {
			return errors.New("-write needs all the workloads")
		}
		chosen = slices.DeleteFunc(chosen, func(w workload) bool { return !slices.Contains(names, w.name) })
	}
	var rows []row
	for _, w := range chosen {
		fmt.Fprintln(os.Stderr, "measuring", w.name)
		r, err := measure(ctx, w)
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		rows = append(rows, r)
	}
	fmt.Print(table(rows))
	if page == "" {
		return nil
	}
	return errors.Join(rewrite(page, rows), writeText(recordPath, record(rows)))
}

// A row is one workload on each of [cost.CPUs].
type row struct {
	name    string
	results []result
}

// A result is rvasm's cycles, and those of the best other library.
type result struct {
	cycles, peerCycles int64
	peer               string
	charged            int64 // rvasm's cycles with the charge for its misses
}

func (r result) speedup() float64 { return float64(r.peerCycles) / float64(r.cycles) }

func measure(ctx context.Context, w workload) (row, error) {
	program, err := w.compile()
	if err != nil {
		return row{}, err
	}
	built, err := cost.Build(ctx, program, cost.CPUs()...)
	if err != nil {
		return row{}, err
	}
	defer built.Close()
	measured := row{name: w.name}
	for _, cpu := range cost.CPUs() {
		r, err := bestPeer(w.name, cpu)
		if err != nil {
			return row{}, err
		}
		c, err := built.Run(ctx, cpu)
		if err != nil {
			return row{}, err
		}
		r.cycles = c.Cycles
		r.charged = c.Charged
		measured.results = append(measured.results, r)
	}
	return measured, nil
}

//go:embed peers.csv
var peers string

func bestPeer(workload string, cpu cost.CPU) (best result, err error) {
	reader := csv.NewReader(strings.NewReader(peers))
	reader.Comment = '#'
	records, err := reader.ReadAll()
	if err != nil {
		return best, err
	}
	i := slices.IndexFunc(records, func(r []string) bool { return r[0] == workload && r[1] == cpu.Name })
	if i < 0 {
		return best, fmt.Errorf("peers.csv has no figures for %s", cpu.Name)
	}
	for column := 2; column < len(records[i]); column++ {
		if records[i][column] == "" {
			continue
		}
		cycles, err := strconv.ParseInt(records[i][column], 10, 64)
		if err != nil {
			return best, err
		}
		if best.peer == "" || cycles < best.peerCycles {
			best = result{peer: records[0][column], peerCycles: cycles}
		}
	}
	return best, nil
}
