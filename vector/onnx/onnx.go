// Package onnx reads ONNX models into graphs.
package onnx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rvasm/rvasm/vector/graph"
)

// MaxBytes limits the size of a model's file, and the memory that its constants take.
const MaxBytes = 600 << 20

// ReadFile reads the model at path. External data may lie only within the model's folder.
func ReadFile(path string) (*graph.Graph, error) { return ReadFileWithin(path, MaxBytes) }

// A SizeError says that a model's file or its constants take more bytes than the limit.
type SizeError struct{ Limit int }

func (e *SizeError) Error() string {
	return fmt.Sprintf("the model exceeds the limit of %d bytes", e.Limit)
}

// ReadFileWithin is like [ReadFile] with a limit lower than [MaxBytes], for a process that is short of memory.
func ReadFileWithin(path string, limit int) (*graph.Graph, error) {
	limit = min(limit, MaxBytes)
	data, err := readLimited(path, limit)
	if err != nil {
		return nil, err
	}
	g, err := decode(data, confined(filepath.Dir(path)), limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return g, nil
}

func readLimited(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", path)
	}
	if err := checkFormat(path, f); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if info.Size() > int64(limit) {
		return nil, fmt.Errorf("%s: %w", path, &SizeError{limit})
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	return data, err
}

// A confined is a folder out of which neither ".." nor a symbolic link leads.
type confined string

func (dir confined) Open(name string) (fs.File, error) {
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// Opening a named pipe would wait for ever.
	if info, err := root.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%q is not a regular file", name)
	}
	return root.FS().Open(name)
}

var errLFS = errors.New(`the file is a Git LFS pointer, not the data itself; run "git lfs pull"`)

const lfsPrefix = "version https://git-lfs"

// Decode reads a model from memory. It looks for external data in folder, which may be nil.
func Decode(data []byte, folder fs.FS) (*graph.Graph, error) { return decode(data, folder, MaxBytes) }

func decode(data []byte, folder fs.FS, limit int) (*graph.Graph, error) {
	if bytes.HasPrefix(data, []byte(lfsPrefix)) {
		return nil, errLFS
	}
	if err := checkFormat("", bytes.NewReader(data)); err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return nil, errors.New("the file is empty")
	}
	d := &decoder{folder: folder, limit: limit}
	g := d.model(data)
	switch {
	case data[0] != irVersionTag && (d.err != nil || g.Constants == nil):
		return nil, errors.New("not an ONNX model")
	case d.err != nil:
		return nil, d.err
	case g.Constants == nil:
		return nil, errors.New("the file has no graph: it is truncated, or not an ONNX model")
	case g.Opset == 0:
		return nil, errors.New("the file names no standard opset: it is truncated, or older than opset 6")
	}
	return g, nil
}

// irVersionTag is the first byte of a model as protobuf libraries write it.
const irVersionTag = 0x08

// Field numbers, from onnx.proto.
const (
	modelGraph, modelOpset    = 7, 8
	opsetDomain, opsetVersion = 1, 2

	graphNode, graphInitializer, graphInput, graphOutput, graphSparse = 1, 5, 11, 12, 15

	nodeInput, nodeOutput, nodeName, nodeOp, nodeAttribute, nodeDomain = 1, 2, 3, 4, 5, 7

	attrName, attrStrings, attrType                                             = 1, 9, 20
	attrFloat, attrInt, attrString, attrTensor, attrGraph, attrFloats, attrInts = 2, 3, 4, 5, 6, 7, 8

	valueName, valueType                        = 1, 2
	typeTensor, tensorTypeElem, tensorTypeShape = 1, 1, 2
	shapeDim, dimValue, dimName                 = 1, 1, 2
)

func isStandard(domain string) bool { return domain == "" || domain == "ai.onnx" }

func (d *decoder) model(m message) *graph.Graph {
	g := new(graph.Graph)
	for f := range d.fields(m) {
		switch f.number {
		case modelGraph:
			d.graph(g, d.bytes(f))
		case modelOpset:
			d.opset(g, d.bytes(f))
		}
	}
	return g
}

func (d *decoder) opset(g *graph.Graph, m message) {
	domain := d.text(d.last(m, opsetDomain))
	version := clamp(int64(d.last(m, opsetVersion).value))
	if isStandard(domain) {
		g.Opset = version
		return
	}
	if g.Domains == nil {
		g.Domains = map[string]int{}
	}
	g.Domains[domain] = version
}

// maxDepth limits how deeply graphs nest.
const maxDepth = 16

func (d *decoder) graph(g *graph.Graph, m message) {
	d.depth++
	if d.depth > maxDepth {
		d.fail("graphs nest deeper than the limit of %d", maxDepth)
	}
	defer func() { d.depth-- }()
	g.Constants = map[string]*graph.Tensor{}
	var inputs []graph.Input
	for f := range d.fields(m) {
		switch f.number {
		case graphNode:
			d.nodes++
			if d.nodes > graph.MaxNodes {
				d.fail("the nodes exceed the limit of %d", graph.MaxNodes)
			}
			g.Nodes = append(g.Nodes, d.node(d.bytes(f)))
		case graphInitializer:
			name, t := d.tensor(d.bytes(f))
			g.Constants[name] = t
		case graphInput:
			inputs = append(inputs, d.input(d.bytes(f)))
		case graphOutput:
			g.Outputs = append(g.Outputs, d.text(d.last(d.bytes(f), valueName)))
		case graphSparse:
			d.fail("sparse initializers are not supported")
		}
	}
	// Older exporters list each initializer as an input too.
	for _, in := range inputs {
		if g.Constants[in.Name] == nil {
			g.Inputs = append(g.Inputs, in)
		}
	}
}

func (d *decoder) input(m message) graph.Input {
	tensor := d.last(d.last(m, valueType).data, typeTensor).data
	in := graph.Input{Name: d.text(d.last(m, valueName)), Type: graph.Type(d.last(tensor, tensorTypeElem).value)}
	shape := d.last(tensor, tensorTypeShape)
	if shape.number == 0 {
		return in
	}
	in.Shape = []int{}
	var names []string
	for f := range d.fields(shape.data) {
		if f.number != shapeDim {
			continue
		}
		// Some exporters write an open dimension as -1 or as a huge number.
		size := d.last(f.data, dimValue).value
		if size >= 1<<62 {
			size = 0
		}
		in.Shape = append(in.Shape, clamp(int64(size)))
		names = append(names, d.text(d.last(f.data, dimName)))
	}
	if cmp.Or(names...) != "" {
		in.Dims = names
	}
	return in
}

func (d *decoder) node(m message) graph.Node {
	var n graph.Node
	var domain string
	for f := range d.fields(m) {
		switch f.number {
		case nodeInput:
			n.Inputs = append(n.Inputs, d.text(f))
		case nodeOutput:
			n.Outputs = append(n.Outputs, d.text(f))
		case nodeName:
			n.Name = d.text(f)
		case nodeOp:
			n.Op = d.text(f)
		case nodeDomain:
			domain = d.text(f)
		case nodeAttribute:
			if n.Attributes == nil {
				n.Attributes = map[string]graph.Attribute{}
			}
			name, a := d.attribute(d.bytes(f))
			n.Attributes[name] = a
		}
	}
	if !isStandard(domain) {
		n.Op = domain + "." + n.Op
	}
	return n
}

func (d *decoder) attribute(m message) (name string, _ graph.Attribute) {
	// Each type of attribute is numbered one less than the field that holds it.
	holder, found := 0, 0
	for f := range d.fields(m) {
		switch f.number {
		case attrName:
			name = d.text(f)
		case attrType:
			holder = clamp(int64(f.value)) + 1
		case attrFloat, attrInt, attrString, attrTensor, attrGraph, attrFloats, attrInts, attrStrings:
			found = f.number
		}
	}
	switch cmp.Or(holder, found) {
	case attrFloat:
		return name, graph.Float(float32Of(d.last(m, attrFloat).value))
	case attrInt:
		return name, graph.Int(d.last(m, attrInt).value)
	case attrString:
		return name, graph.String(d.text(d.last(m, attrString)))
	case attrTensor:
		_, t := d.tensor(d.last(m, attrTensor).data)
		return name, t
	case attrGraph:
		g := new(graph.Graph)
		d.graph(g, d.last(m, attrGraph).data)
		return name, g
	case attrFloats:
		return name, graph.Floats(d.floats(m, attrFloats))
	case attrInts:
		return name, graph.Ints(d.ints(m, attrInts))
	case attrStrings:
		return name, graph.Strings(d.texts(m, attrStrings))
	}
	return name, nil
}

// clamp keeps a number from the file within an int on any host, and beyond every limit if it was.
func clamp(v int64) int { return int(min(max(v, -1), 1<<31-2)) }
