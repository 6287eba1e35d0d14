package gopkg

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/vector"
)

func TestLimitOfPart(t *testing.T) {
	part := NewPart("p")
	part.assembly = make([]byte, maxPartBytes)
	assert.ErrorContains(t, part.Add(vector.NewPackage("p").FuncFor(vector.Target{}, "f()")), "exceeds the limit of 48 MiB")
}
