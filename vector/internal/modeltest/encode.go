package modeltest

import (
	"maps"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/rvasm/rvasm/vector/graph"
)

// A Message is encoded protobuf. The field numbers in this file are those of onnx.proto.
type Message []byte

// Int appends an integer field.
func (m Message) Int(field protowire.Number, v int64) Message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

// Float appends a float field.
func (m Message) Float(field protowire.Number, v float32) Message {
	return protowire.AppendFixed32(protowire.AppendTag(m, field, protowire.Fixed32Type), math.Float32bits(v))
}

// Bytes appends a message or bytes.
func (m Message) Bytes(field protowire.Number, v []byte) Message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

// Text appends a field for each string.
func (m Message) Text(field protowire.Number, values ...string) Message {
	for _, v := range values {
		m = m.Bytes(field, []byte(v))
	}
	return m
}

// Encode returns g as an ONNX file, with any further initializers as they are given.
func Encode(g *graph.Graph, initializers ...Message) []byte {
	const irVersion = 8
	m := Message{}.Int(1, irVersion).Text(2, "rvasm").Bytes(7, encodeGraph(g, initializers...))
	for _, domain := range slices.Sorted(maps.Keys(g.Domains)) {
		m = m.Bytes(8, Message{}.Text(1, domain).Int(2, int64(g.Domains[domain])))
	}
	return m.Bytes(8, Message{}.Int(2, int64(g.Opset)))
}

func encodeGraph(g *graph.Graph, initializers ...Message) (body Message) {
	for _, n := range g.Nodes {
		node := Message{}.Text(1, n.Inputs...).Text(2, n.Outputs...).Text(3, n.Name).Text(4, n.Op)
		for _, name := range slices.Sorted(maps.Keys(n.Attributes)) {
			node = node.Bytes(5, encodeAttribute(name, n.Attributes[name]))
		}
		body = body.Bytes(1, node)
	}
	body = body.Text(2, "model")
	for _, name := range slices.Sorted(maps.Keys(g.Constants)) {
		body = body.Bytes(5, encodeTensor(name, g.Constants[name]))
	}
	for _, m := range initializers {
		body = body.Bytes(5, m)
	}
	for _, in := range g.Inputs {
		body = body.Bytes(11, encodeValue(in))
	}
	for _, name := range g.Outputs {
		body = body.Bytes(12, encodeValue(graph.Input{Name: name, Type: graph.Float32}))
	}
	return body
}

func encodeValue(v graph.Input) Message {
	tensor := Message{}.Int(1, int64(v.Type))
	if v.Shape != nil {
		var shape Message
		for axis, size := range v.Shape {
			var dim Message
			if v.Dims != nil && v.Dims[axis] != "" {
				dim = dim.Text(2, v.Dims[axis])
			} else if size > 0 {
				dim = Message{}.Int(1, int64(size))
			}
			shape = shape.Bytes(1, dim)
		}
		tensor = tensor.Bytes(2, shape)
	}
	return Message{}.Text(1, v.Name).Bytes(2, Message{}.Bytes(1, tensor))
}

// TensorHead returns a tensor without its elements.
func TensorHead(name string, elem graph.Type, shape ...int) (m Message) {
	for _, size := range shape {
		m = m.Int(1, int64(size))
	}
	return m.Int(2, int64(elem)).Text(8, name)
}

func encodeTensor(name string, t *graph.Tensor) Message {
	return TensorHead(name, t.Type, t.Shape...).Bytes(9, t.Data)
}

func encodeAttribute(name string, a graph.Attribute) Message {
	m := Message{}.Text(1, name)
	switch a := a.(type) {
	case graph.Float:
		return m.Float(2, float32(a)).Int(20, 1)
	case graph.Int:
		return m.Int(3, int64(a)).Int(20, 2)
	case graph.String:
		return m.Text(4, string(a)).Int(20, 3)
	case *graph.Tensor:
		return m.Bytes(5, encodeTensor("", a)).Int(20, 4)
	case *graph.Graph:
		return m.Bytes(6, encodeGraph(a)).Int(20, 5)
	case graph.Floats:
		for _, v := range a {
			m = m.Float(7, v)
		}
		return m.Int(20, 6)
	case graph.Ints:
		for _, v := range a {
			m = m.Int(8, v)
		}
		return m.Int(20, 7)
	case graph.Strings:
		return m.Text(9, a...).Int(20, 8)
	}
	return m.Int(20, 9) // tensors
}
