package modelrun

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/onnx"
)

// ReadFile reads a tensor from a file of NumPy's, or from one of ONNX's if the name ends in .pb.
func ReadFile(path string) (*graph.Tensor, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decode := DecodeNPY
	if filepath.Ext(path) == ".pb" {
		decode = onnx.DecodeTensor
	}
	t, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// FileNames returns a name that ends in .npy for each output. It has only the letters and digits of the output's own.
func FileNames(program *graph.Program) []string {
	var stems []string
	for _, port := range program.Outputs {
		stems = append(stems, cmp.Or(strings.ToLower(strings.Join(exec.Words(port.Name), "_")), "output"))
	}
	names := exec.Distinct(stems)
	for i := range names {
		names[i] += ".npy"
	}
	return names
}

// elemOf returns the type of t's elements as they are stored. It must have been widened.
func elemOf(t *graph.Tensor) vector.Elem {
	if t.Type == graph.Float64 {
		return vector.Float64
	}
	return t.Type.Elem()
}

// typeOf returns the type of a graph that is stored as e.
func typeOf(e vector.Elem) graph.Type {
	for _, n := range npyTypes {
		if n.typ.Size() == tensor.Size(e) && elemOf(&graph.Tensor{Type: n.typ}) == e {
			return n.typ
		}
	}
	return 0
}

// Convert returns t with another type. Floats are rounded to a narrower float,
// but it is an error if an integer or a bool cannot hold some value exactly.
func Convert(t *graph.Tensor, to graph.Type) (*graph.Tensor, error) {
	t = t.Widened()
	if t.Type == to {
		return t, nil
	}
	converted := &graph.Tensor{Type: to, Shape: t.Shape, Data: make([]byte, graph.Count(t.Shape)*to.Size())}
	from, elem := elemOf(t), elemOf(converted)
	for i := range graph.Count(t.Shape) {
		old := tensor.Decode(from, t.Data[i*t.Type.Size():])
		number := old.Convert(from, elem)
		if !elem.IsFloat() && number.Real(elem) != old.Real(from) {
			return nil, fmt.Errorf("it is %v, and element %d of the %v data is %v", to, i, t.Type, old.Real(from))
		}
		tensor.Encode(elem, converted.Data[i*to.Size():], number)
	}
	return converted, nil
}

// values returns the elements of t.
func values(t *graph.Tensor) []float64 {
	t = t.Widened()
	elem := elemOf(t)
	all := make([]float64, graph.Count(t.Shape))
	for i := range all {
		all[i] = tensor.Decode(elem, t.Data[i*t.Type.Size():]).Real(elem)
	}
	return all
}

// shownValues is how many elements a summary lists.
const shownValues = 10

// Summary describes t in two lines: its type, shape and range, and its first elements.
func Summary(t *graph.Tensor) string {
	text := fmt.Sprint(t.Type, " ", exec.FormatShape(t.Shape))
	all := values(t)
	format := func(x float64) string {
		if t.Type.Elem().IsFloat() {
			return strconv.FormatFloat(x, 'g', 5, 64)
		}
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	numbers := slices.DeleteFunc(slices.Clone(all), math.IsNaN)
	if len(numbers) > 1 {
		sum := 0.0
		for _, x := range numbers {
			sum += x
		}
		greatest := slices.Max(numbers)
		text += fmt.Sprintf(", least %s, mean %.5g, greatest %s at %v", format(slices.Min(numbers)),
			sum/float64(len(numbers)), format(greatest), indexOf(slices.Index(all, greatest), t.Shape))
	}
	if len(numbers) < len(all) {
		text += fmt.Sprintf(", %d NaN", len(all)-len(numbers))
	}
	var first []string
	for _, x := range all[:min(len(all), shownValues)] {
		first = append(first, format(x))
	}
	if len(all) > shownValues {
		first = append(first, "...")
	}
	return fmt.Sprintf("%s\n  [%s]", text, strings.Join(first, " "))
}

// indexOf returns the index of the element at an offset in row-major order.
func indexOf(offset int, shape []int) []int {
	index := make([]int, len(shape))
	for axis, n := range slices.Backward(shape) {
		index[axis] = offset % n
		offset /= n
	}
	return index
}

// A Difference is how far one tensor is from another of the same shape.
type Difference struct {
	Largest   float64 // infinite if one has a NaN or an infinity where the other has not
	Index     []int   // where that is
	Got, Want float64 // the elements there

	// RMS is the root mean square of the errors, as a part of that of the wanted elements.
	RMS float64

	// Outside counts the elements that are off by more than float32 may be: 1e-3 of the
	// element plus 1e-4 of its tensor's largest magnitude. Integers must be equal.
	Outside int
}

// Compare returns the difference between two tensors, or an error if their shapes differ.
func Compare(got, want *graph.Tensor) (Difference, error) {
	if !slices.Equal(got.Shape, want.Shape) {
		return Difference{}, fmt.Errorf("the shape is %v, and should be %v", got.Shape, want.Shape)
	}
	gotValues, wantValues := values(got), values(want)
	var magnitude, squares, errorSquares float64
	for _, w := range wantValues {
		if !math.IsNaN(w) && !math.IsInf(w, 0) {
			magnitude = max(magnitude, math.Abs(w))
			squares += w * w
		}
	}
	var d Difference
	for i, w := range wantValues {
		off := distance(gotValues[i], w)
		errorSquares += off * off
		if off > d.Largest {
			d.Largest, d.Index, d.Got, d.Want = off, indexOf(i, want.Shape), gotValues[i], w
		}
		tolerated := want.Type.Elem().IsFloat() && off <= 1e-3*math.Abs(w)+1e-4*magnitude && !math.IsInf(off, 0)
		if off > 0 && !tolerated {
			d.Outside++
		}
	}
	if errorSquares > 0 {
		d.RMS = math.Sqrt(errorSquares / squares)
	}
	return d, nil
}

func distance(x, y float64) float64 {
	switch {
	case x == y || math.IsNaN(x) && math.IsNaN(y):
		return 0
	case math.IsNaN(x - y):
		return math.Inf(1)
	}
	return math.Abs(x - y)
}

// String gives the largest error with its place, and the root mean square.
func (d Difference) String() string {
	if d.Largest == 0 {
		return "largest error 0"
	}
	return fmt.Sprintf("largest error %.3g at %v (%.6g for %.6g), %.2g of the root mean square",
		d.Largest, d.Index, d.Got, d.Want, d.RMS)
}
