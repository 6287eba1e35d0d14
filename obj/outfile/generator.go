package outfile

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A Generator is a kind of output. [WriteDir] never replaces one kind by another.
type Generator string

// The generators.
const (
	Model     Generator = "rvasm model"
	Kernel    Generator = "rvasm kernel"
	Functions Generator = "the vector builder"
	Port      Generator = "rvasm port"
)

// Signature returns text for a comment that says whose output a set of files is. Put it within the first
// 256 bytes of one file: any file of a Go package, or the header of code for C.
// Output without a signature is told by the names of its files.
func (g Generator) Signature() string { return "Generator: " + string(g) + "." }

// indexName is the first file of each package that has code of the vector builder. It ends with the [List].
const indexName = "rvasm.go"

// portSuffix follows the stem that the names of a port's files share.
const portSuffix = "_port.go"

// generatorOf returns the generator of a whole output, of whose files it needs only the heads.
func generatorOf(files []File) Generator {
	for _, f := range files {
		for _, g := range []Generator{Model, Kernel, Functions, Port} {
			if bytes.Contains(head(f.Data), []byte(g.Signature())) {
				return g
			}
		}
	}
	switch {
	case has(files, indexName, "model.go", "plan.go", "weights.bin"):
		return Model
	case has(files, indexName, "kernel.go", "instance.go", "steps.go"):
		return Kernel
	case has(files, indexName):
		return Functions
	case slices.ContainsFunc(files, isHeader):
		return Kernel
	}
	return Port
}

// checkGenerator returns an error if the named file in dir is part of the output of another generator than g.
func checkGenerator(dir, name string, g Generator) error {
	output := outputWith(dir, name)
	if len(output) == 0 {
		return nil
	}
	owner := generatorOf(output)
	if owner == g {
		return nil
	}
	return fmt.Errorf("%s: this is output of %s, which %s will not overwrite; delete that output or write elsewhere",
		filepath.Join(dir, name), owner, g)
}

// outputWith returns the heads of the files that identify the output which the named file in dir is part of.
// It returns nil if there is no such output.
func outputWith(dir, name string) []File {
	if isGenerated(filepath.Join(dir, indexName)) {
		names := []string{indexName, guardName(indexName), "rvasm_other.go", "rvasm_riscv64.go", "rvasm_riscv64.s"}
		names = append(names, listedIn(filepath.Join(dir, indexName))...)
		if slices.Contains(names, name) {
			return heads(dir, names)
		}
	}
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	witnesses := []string{strings.TrimSuffix(name, portSuffix) + portSuffix}
	if extension == ".h" || extension == ".s" || extension == ".o" {
		witnesses = append(witnesses, stem+".h")
	}
	if portStem, ok := strings.CutSuffix(stem, "_riscv64"); ok {
		witnesses = append(witnesses, portStem+portSuffix)
	}
	files := heads(dir, witnesses)
	return slices.DeleteFunc(files, func(f File) bool { return !bytes.Contains(f.Data, []byte(Marker)) })
}

// heads returns the named files with their first bytes, and with none if they cannot be read.
func heads(dir string, names []string) []File {
	files := make([]File, len(names))
	for i, name := range names {
		data, _ := readHead(filepath.Join(dir, name))
		files[i] = File{Name: name, Data: data}
	}
	return files
}

// has reports whether files has each of the names.
func has(files []File, names ...string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(files, func(f File) bool { return f.Name == name }) {
			return false
		}
	}
	return true
}

func isHeader(f File) bool { return filepath.Ext(f.Name) == ".h" }
