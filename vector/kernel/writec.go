package kernel

import (
	"fmt"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/cobject"
)

// WriteC writes op for callers in C: as GNU assembly if path ends in .s, or as an
// ELF object if in .o, and beside that a header that ends in .h. The names of its
// functions start with name. They run only on machines with RVV 1.0.
func WriteC(path, name string, op Op) error { return Options{}.WriteC(path, name, op) }

// WriteC is like the function [WriteC]. The options may name machines of one dialect only.
func (o Options) WriteC(path, name string, op Op) error {
	if !cobject.IsPath(path) {
		return fmt.Errorf("%s: the name must end in .s or .o", path)
	}
	m, _, err := modelOf(op)
	if err != nil {
		return err
	}
	machines, err := exec.OneDialect(o.For...)
	if err != nil {
		return err
	}
	object, err := cobject.Build(name, m, cobject.Config{Generator: outfile.Kernel, Machines: machines})
	if err != nil {
		return err
	}
	return object.Write(path)
}
