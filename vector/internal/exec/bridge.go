package exec

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// buildCall is op.Build, but also takes the float32 descriptors of package kernel.
func buildCall(pkg *vector.Package, name string, c op.Call, t vector.Target) (*tile.Plan, error) {
	type descriptor interface {
		Build(*vector.Package, string, vector.Target) (*tile.Plan, error)
	}
	if d, ok := c.Op.(descriptor); ok {
		return d.Build(pkg, name, t)
	}
	return op.Build(pkg, name, c, t)
}
