// Bench measures the workloads of docs/performance.md and prints them beside the best of other libraries.
//
//	go run ./vector/internal/bench [-models DIR] [-write docs/performance.md] [WORKLOAD...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
)

func main() {
	page := flag.String("write", "", "rewrite the tables in this Markdown `file`, the chart beside it, and "+recordPath)
	models := flag.String("models", "", "measure whole models too, and read the public ones from this `folder`")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, *page, *models, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, page, models string, names []string) error {
	if page != "" && len(names) > 0 {
		return errors.New("-write needs all the workloads")
	}
	suites := layerSuites()
	if models != "" {
		suites = append(modelSuites(models), suites...)
	}
	suites, err := choose(suites, names)
	if err != nil {
		return err
	}
	var tables []table
	for _, s := range suites {
		t := table{suite: s}
		for _, w := range s.workloads {
			fmt.Fprintln(os.Stderr, "measuring", w.name)
			r, err := s.measure(ctx, w)
			if err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
			t.rows = append(t.rows, r)
		}
		fmt.Println(t.markdown())
		tables = append(tables, t)
	}
	if page == "" {
		return nil
	}
	return errors.Join(rewrite(page, tables), writeText(recordPath, record(tables)))
}

// choose keeps only the workloads with the given names, if there are any.
func choose(suites []suite, names []string) ([]suite, error) {
	if len(names) == 0 {
		return suites, nil
	}
	var found []string
	for i, s := range suites {
		suites[i].workloads = nil
		for _, w := range s.workloads {
			if slices.Contains(names, w.name) {
				suites[i].workloads = append(suites[i].workloads, w)
				found = append(found, w.name)
			}
		}
	}
	for _, name := range names {
		if !slices.Contains(found, name) {
			return nil, fmt.Errorf("there is no workload %q", name)
		}
	}
	return slices.DeleteFunc(suites, func(s suite) bool { return len(s.workloads) == 0 }), nil
}
