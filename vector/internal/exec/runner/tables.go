package runner

import (
	"hash/crc32"

	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

var operators = [...]byte{
	model.Add: '+', model.Sub: '-', model.Mul: '*', model.Div: '/', model.Min: '<', model.Max: '>',
}

// programOf returns the runner's tables for all that does not depend on the machine.
func programOf(p *exec.Program) *program {
	t := &program{
		name:      p.Name,
		ports:     portsOf(p, p.Ports),
		packPorts: portsOf(p, p.PackPorts),
		variables: make([]int64, p.VariableCount()),
	}
	for i, v := range p.Variables {
		number := int(tensor.FirstVariable) + i
		switch v.Kind {
		case model.Axis, model.Written:
			t.variables[number] = v.Max
		case model.Constant:
			t.variables[number] = v.Value
		case model.Fault:
			t.faults = append(t.faults, fault{number, v.Message})
		default:
			t.formulas = append(t.formulas, formula{number, int(v.X), operators[v.Kind], int(v.Y)})
		}
	}
	for _, c := range p.Conditions {
		t.conditions = append(t.conditions, condition{int(c.X), int(c.Y), c.Relation == model.AtMost, c.Message})
	}
	return t
}

func portsOf(p *exec.Program, ports []exec.Port) []port {
	var list []port
	for _, from := range ports {
		to := port{
			name:    from.Name,
			shape:   from.Shape,
			size:    tensor.Size(from.Type),
			length:  from.Len(),
			output:  from.Output,
			inPlace: from.InPlace,
		}
		for axis, number := range from.Open {
			if number != tensor.Fixed {
				v := p.Variable(number)
				to.open = append(to.open, openAxis{axis, int(number), int(v.Min), v.Kind == model.Written})
			}
		}
		list = append(list, to)
	}
	return list
}

// weightsOf describes a file that holds the header and then the program's weights.
func weightsOf(p *exec.Program, header []byte) *weightsFile {
	w := &weightsFile{
		header:   int64(len(header)),
		bytes:    int64(len(header) + len(p.Weights)),
		checksum: crc32.Update(crc32.ChecksumIEEE(header), crc32.IEEETable, p.Weights),
	}
	for _, e := range p.Resident {
		w.resident = append(w.resident, extent{e.Offset, e.Offset, e.Bytes, e.ElementSize})
	}
	return w
}

// stage lays the sources of a packing one after another in the staging buffer.
func stage(sources []exec.Extent) []extent {
	var staged []extent
	for _, e := range sources {
		staged = append(staged, extent{e.Offset, exec.AlignToLine(reach(staged)), e.Bytes, e.ElementSize})
	}
	return staged
}

// A Place is an offset in one of an instance's buffers.
type Place struct{ index, offset int }

// placeOf returns where p points, given the sources that are staged meanwhile.
func placeOf(p exec.Pointer, staged []extent) Place {
	switch p.Buffer {
	case exec.Packed:
		return Place{packedBuffer, p.Offset}
	case exec.Resident:
		return Place{residentBuffer, p.Offset}
	case exec.Variables:
		return Place{variablesBuffer, p.Offset}
	case exec.Source:
		return Place{stagingBuffer, staged[p.Index].to + p.Offset}
	case exec.Argument:
		return Place{firstArgument + p.Index, p.Offset}
	}
	return Place{arenaBuffer, p.Offset}
}
