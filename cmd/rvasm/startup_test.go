package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
)

// Most runs of the assemblers are on small files, where the start of the process is most of the
// time, and every package in the binary adds its initialiser to that. What the initialisers allocate
// stands for their time here. If this fails, make the package's tables static data, or build them
// in a sync.OnceValue.
func TestLittleRunsBeforeMain(t *testing.T) {
	const (
		ourPackageBytes = 2 << 10  // a few errors or small maps; one regular expression takes more
		ourBytes        = 8 << 10  // all of our packages
		allBytes        = 80 << 10 // with the standard library, of which go/types and unicode take most
	)
	binary := filepath.Join(t.TempDir(), "rvasm.exe")
	asmtest.Go.Run(t, "build", "-o", binary, ".")
	cmd := exec.Command(binary, "version")
	cmd.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := cmd.CombinedOutput()
	require.NoError(t, err)

	var ours, all int
	for line := range strings.Lines(string(trace)) {
		var pkg string
		var start, duration float64
		var bytes int
		_, err := fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes", &pkg, &start, &duration, &bytes)
		if err != nil {
			continue
		}
		all += bytes
		assert.NotContains(t, pkg, "protobuf", "its initialiser reads the executable")
		if pkg == "main" || strings.HasPrefix(pkg, "github.com/rvasm/rvasm/") {
			ours += bytes
			assert.LessOrEqual(t, bytes, ourPackageBytes, "bytes that the initialiser of %s allocates", pkg)
		}
	}
	require.Positive(t, all, "the trace has no initialisers:\n%s", trace)
	assert.LessOrEqual(t, ours, ourBytes, "bytes that our initialisers allocate:\n%s", trace)
	assert.LessOrEqual(t, all, allBytes, "bytes that all initialisers allocate:\n%s", trace)
}
