package modelrun

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector/graph"
)

// DataSets returns the folders test_data_set_N within dir, in order. If there are none, dir must be one such itself.
func DataSets(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var sets []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "test_data_set_") {
			sets = append(sets, filepath.Join(dir, entry.Name()))
		}
	}
	if len(sets) > 0 {
		slices.SortStableFunc(sets, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
		return sets, nil
	}
	isTensor := func(entry fs.DirEntry) bool { return entry.Name() == "input_0.pb" || entry.Name() == "output_0.pb" }
	if !slices.ContainsFunc(entries, isTensor) {
		return nil, fmt.Errorf("%s: the folder has neither test_data_set_0 nor input_0.pb", dir)
	}
	return []string{dir}, nil
}

// ReadDataSet reads the files input_N.pb and output_N.pb of a folder in the layout of ONNX's tests.
func ReadDataSet(dir string) (inputs, outputs []*graph.Tensor, err error) {
	inputs, err = readNumbered(dir, "input")
	if err == nil {
		outputs, err = readNumbered(dir, "output")
	}
	return inputs, outputs, err
}

func readNumbered(dir, role string) ([]*graph.Tensor, error) {
	var tensors []*graph.Tensor
	for {
		t, err := ReadFile(filepath.Join(dir, fmt.Sprintf("%s_%d.pb", role, len(tensors))))
		if errors.Is(err, fs.ErrNotExist) {
			return tensors, nil
		}
		if err != nil {
			return nil, err
		}
		tensors = append(tensors, t)
	}
}
