package main

import (
	"context"
	_ "embed"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector/cost"
	"github.com/rvasm/rvasm/vector/graph"
)

// A suite is the workloads of one table.
type suite struct {
	name      string
	workloads []workload
	cpus      []cost.CPU
	charged   bool // its figures include the charge for cache misses
}

// A workload is a model with the options that it is compiled with.
type workload struct {
	name    string
	graph   func() (*graph.Graph, error)
	options graph.Options
}

func (w workload) compile() (*graph.Program, error) {
	g, err := w.graph()
	if err != nil {
		return nil, err
	}
	return graph.Compile(g, w.options)
}

// inHalf returns w computed in float16.
func (w workload) inHalf() workload {
	w.name = "fp16-" + w.name
	w.options.Half = true
	return w
}

// A row is one workload on each core of its suite.
type row struct {
	name    string
	results []result
}

// A result has the figure that the suite compares, for rvasm and for the best other library.
type result struct {
	ours, theirs int64
	peer         string
	cost         cost.Cost // rvasm's
}

func (r result) gain() float64 { return float64(r.theirs) / float64(r.ours) }

func (s suite) measure(ctx context.Context, w workload) (row, error) {
	program, err := w.compile()
	if err != nil {
		return row{}, err
	}
	built, err := cost.Build(ctx, program, s.cpus...)
	if err != nil {
		return row{}, err
	}
	defer built.Close()
	measured := row{name: w.name}
	for _, cpu := range s.cpus {
		r, err := s.bestPeer(w.name, cpu)
		if err != nil {
			return row{}, err
		}
		r.cost, err = built.Run(ctx, cpu)
		if err != nil {
			return row{}, err
		}
		r.ours = r.cost.Cycles
		if s.charged {
			r.ours = r.cost.Charged
		}
		measured.results = append(measured.results, r)
	}
	return measured, nil
}

var (
	//go:embed peers.csv
	peerCycles string

	//go:embed peers_charged.csv
	peerCharges string
)

func (s suite) bestPeer(workload string, cpu cost.CPU) (best result, err error) {
	const firstPeer = 2 // the column after those of the workload and the core
	text := peerCycles
	if s.charged {
		text = peerCharges
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comment = '#'
	records, err := reader.ReadAll()
	if err != nil {
		return best, err
	}
	i := slices.IndexFunc(records, func(r []string) bool { return r[0] == workload && r[1] == cpu.Name })
	if i < 0 {
		return best, fmt.Errorf("no peer has a figure for %s", cpu.Name)
	}
	for column := firstPeer; column < len(records[i]); column++ {
		if records[i][column] == "" {
			continue
		}
		figure, err := strconv.ParseInt(records[i][column], 10, 64)
		if err != nil {
			return best, err
		}
		if best.peer == "" || figure < best.theirs {
			best = result{peer: records[0][column], theirs: figure}
		}
	}
	return best, nil
}
