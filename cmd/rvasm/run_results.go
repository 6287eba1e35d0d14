package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/modelrun"
)

// roughTolerance is the part of its root mean square by which an output may be
// off if the model is quantised or runs in float16. Either rounds in whole steps.
const roughTolerance = 0.05

// compare prints the error of each output of a data set, and returns what is too far off.
func (r *modelRun) compare(set string, result modelrun.Result, wanted []*graph.Tensor) (wrong []error) {
	rough := result.Float32 != nil || r.program.IsQuantized()
	for i, port := range r.program.Outputs {
		place := fmt.Sprintf("%s: %q", set, port.Name)
		number := slices.Index(r.graph.Outputs, port.Name)
		if number < 0 || number >= len(wanted) {
			fmt.Printf("%s: %s\n", place, modelrun.Summary(result.Outputs[i]))
			printPrecisionCost(result, i)
			continue
		}
		d, err := modelrun.Compare(result.Outputs[i], wanted[number])
		if err != nil {
			wrong = append(wrong, fmt.Errorf("%s: %w", place, err))
			continue
		}
		fmt.Printf("%s: %v\n", place, d)
		printPrecisionCost(result, i)
		if d.Outside > 0 && !(rough && d.RMS <= roughTolerance) {
			count := graph.Count(wanted[number].Shape)
			wrong = append(wrong, fmt.Errorf("%s: %d of %d elements are out of tolerance", place, d.Outside, count))
		}
	}
	return wrong
}

// printPrecisionCost says how far float16 has moved an output, if it was used.
func printPrecisionCost(result modelrun.Result, output int) {
	if result.Float32 == nil {
		return
	}
	d, err := modelrun.Compare(result.Outputs[output], result.Float32[output])
	if err != nil {
		fmt.Println("  fp16 against float32:", err)
	} else {
		fmt.Println("  fp16 against float32:", d)
	}
}

// save writes the outputs into dir, unless that is empty. It overwrites none of the inputs.
func (r *modelRun) save(dir string, result modelrun.Result, inputs []string) error {
	if dir == "" {
		return nil
	}
	var paths []string
	for _, name := range modelrun.FileNames(r.program) {
		path := filepath.Join(dir, name)
		if slices.ContainsFunc(inputs, func(input string) bool { return sameFile(input, path) }) {
			return fmt.Errorf("%s: an output would overwrite this input; choose another folder", path)
		}
		paths = append(paths, path)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for i, path := range paths {
		err := outfile.Write(path, func(w io.Writer) error {
			_, err := w.Write(modelrun.EncodeNPY(result.Outputs[i]))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
