package kernel

import (
	"reflect"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	plans "github.com/rvasm/rvasm/vector/internal/tile"
)

// A Bridge lets a float32 descriptor stand in a call.
type Bridge struct {
	op.Op
	Descriptor Op
	Repack     bool // its weights are computed, so each run must pack them
}

// Traits names the kernel.
func (b Bridge) Traits() op.Traits {
	return op.Traits{Name: strings.ToLower(reflect.TypeOf(b.Descriptor).Name())}
}

// Build is the function [Build], with a plan that counts bytes.
func (b Bridge) Build(pkg *vector.Package, name string, t vector.Target) (*plans.Plan, error) {
	old, err := Build(pkg, name, b.Descriptor, t)
	if err != nil {
		return nil, err
	}
	packedAt := 4 * roundUp(old.Scratch, lineSize)
	convert := func(steps []Step) (list []plans.Step) {
		for _, s := range steps {
			step := plans.Step{Func: s.Func, Lo: s.Lo, Hi: s.Hi, Grain: s.Grain, Cycles: s.Cycles}
			for _, arg := range s.Args {
				place := tensor.Place{Buffer: tensor.Buffer(arg.Kind), Index: arg.Index, Offset: 4 * arg.Offset}
				if b.Repack && arg.Kind == Packed {
					place.Buffer = tensor.Scratch
					place.Offset += packedAt
				}
				step.Args = append(step.Args, plans.Pointer{Place: place, Type: vector.Float32})
			}
			list = append(list, step)
		}
		return list
	}
	p := &plans.Plan{Pack: convert(old.Pack), Run: convert(old.Run), Packed: 4 * old.Packed, Scratch: 4 * old.Scratch}
	p.Algorithm, p.Tile, p.MulAdds, p.Cycles = old.Algorithm, old.Tile, old.MulAdds, old.Cycles
	if b.Repack {
		p.Pack, p.Run = nil, slices.Concat(p.Pack, p.Run)
		p.Packed, p.Scratch = 0, packedAt+p.Packed
	}
	return p, nil
}

// callOf returns a valid descriptor as a call.
func callOf(descriptor Standalone) (op.Call, error) {
	if _, err := Build(vector.NewPackage("kernel"), "check", descriptor, vector.Target{}); err != nil {
		return op.Call{}, err
	}
	var tensors []tensor.Tensor
	for _, t := range descriptor.tensors() {
		tensors = append(tensors, t.tensor())
	}
	last := len(tensors) - 1
	return op.Call{Op: Bridge{Descriptor: descriptor}, Operands: tensors[:last], Out: tensors[last:]}, nil
}
