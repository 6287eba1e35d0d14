package kernel

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/internal/centry"
)

// WriteC writes op for callers in C: as GNU assembly if path ends in .s, or as an
// ELF object if in .o, and beside that a header that ends in .h. The names of its
// functions start with name. They run only on machines with RVV 1.0.
func WriteC(path, name string, op Standalone) error {
	dir, file := filepath.Dir(path), filepath.Base(path)
	ext := filepath.Ext(file)
	if ext != ".s" && ext != ".o" {
		return fmt.Errorf("%s: the name must end in .s or .o", path)
	}
	s, err := buildStandalone(name, op, tunedVLENs()...)
	if err != nil {
		return err
	}
	k := centry.Kernel{Name: name, Programs: s.programs, Funcs: s.funcs}
	for _, t := range s.tensors {
		k.Tensors = append(k.Tensors, centry.Tensor{Name: t.Name, Shape: t.Shape, Strides: t.Strides, Packed: t.Packed, Dense: t.isDense(), Description: t.describe()})
	}
	assembly, err := k.Assembly()
	if err != nil {
		return err
	}
	header := outfile.File{Name: strings.TrimSuffix(file, ext) + ".h", Data: k.Header()}
	if ext == ".s" {
		return outfile.WriteDir(dir, []outfile.File{{Name: file, Data: assembly}, header})
	}
	object, err := centry.Object(file, assembly)
	if err != nil {
		return err
	}
	var data bytes.Buffer
	if err := object.Write(&data); err != nil {
		return err
	}
	return outfile.WriteDir(dir, []outfile.File{{Name: file, Data: data.Bytes(), Object: true}, header})
}
