package exec

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// FormatShape returns a shape as in "1x3x224x224".
func FormatShape(shape []int) string {
	if len(shape) == 0 {
		return "scalar"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", "x")
}

// Describe returns a port's shape in words, with its strides unless they are those of
// row-major order, and its type unless that is float32.
func (p *Program) Describe(port Port) string {
	text := FormatShape(port.Shape)
	if port.IsOpen() {
		text = p.formatRanges(port)
	}
	if !port.Tensor().IsDense() {
		text += fmt.Sprint(" with strides ", port.Strides)
	}
	if port.Type != vector.Float32 {
		text += fmt.Sprint(" of ", port.Type)
	}
	return text
}

// formatRanges returns an open shape as in "(1..8)x(..512)x768". An output's axes have no least length.
func (p *Program) formatRanges(port Port) string {
	axes := make([]string, len(port.Shape))
	for axis, most := range port.Shape {
		v := port.Length(axis)
		switch {
		case v == tensor.Fixed:
			axes[axis] = fmt.Sprint(most)
		case p.Variable(v).Kind == model.Axis:
			axes[axis] = fmt.Sprintf("(%d..%d)", p.Variable(v).Min, most)
		default:
			axes[axis] = fmt.Sprintf("(..%d)", most)
		}
	}
	return strings.Join(axes, "x")
}

// Words returns the runs of ASCII letters and digits in a tensor's name, of which identifiers are made.
func Words(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// Distinct returns the identifiers, with a number after each that is the same as an earlier one.
func Distinct(names []string) []string {
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	next := map[string]int{} // for each name that has been used, the least number that may be free
	distinct := make([]string, len(names))
	for i, name := range names {
		distinct[i] = name
		if next[name] == 0 {
			next[name] = 2
			continue
		}
		for taken[distinct[i]] {
			distinct[i] = fmt.Sprint(name, "_", next[name])
			next[name]++
		}
		taken[distinct[i]] = true
	}
	return distinct
}
