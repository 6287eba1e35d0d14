package optest

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/plan9"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/optest/runner"
	"github.com/stretchr/testify/require"
)

func runnerDir() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "runner")
}

// overlay returns the flag that adds the declarations, the assembly and a test that serves the functions to package runner.
func overlay(t *testing.T, pkg *vector.Package, imports []string, decls, assembly string) string {
	var funcs, source strings.Builder
	for _, f := range pkg.Funcs() {
		fmt.Fprintf(&funcs, "%q: %[1]s,\n", f.Name())
	}
	source.WriteString("package runner\n")
	for _, path := range imports {
		fmt.Fprintf(&source, "import %q\n", path)
	}
	files := map[string]string{
		"kernels.go":      source.String() + decls,
		"kernels_test.go": "package runner\nimport \"testing\"\nfunc TestJobs(t *testing.T) { Serve(t, map[string]any{\n" + funcs.String() + "}) }\n",
	}
	if assembly != "" {
		files["kernels.s"] = assembly
	}
	dir, replace := asmtest.WriteFiles(t, files), map[string]string{}
	for name := range files {
		replace[filepath.Join(runnerDir(), name)] = filepath.Join(dir, name)
	}
	data, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	require.NoError(t, err)
	path := filepath.Join(dir, "overlay.json")
	require.NoError(t, os.WriteFile(path, data, 0o666))
	return "-overlay=" + path
}

// BuildRVV returns a program that runs jobs with the RVV form of the package's functions, and no other.
// It checks that go tool asm makes of their text what rvasm makes of their Progs.
func BuildRVV(t *testing.T, pkg *vector.Package) string {
	ctxt := new(obj.Link)
	var decls strings.Builder
	for _, f := range pkg.Funcs() {
		require.NoError(t, f.Progs(ctxt, ctxt.Lookup("."+f.Name())))
		fmt.Fprintf(&decls, "func %s%s\n", f.Name(), f.Signature())
	}
	asmtest.CompareProgs(t, ctxt, "")
	assembly, err := plan9.Printer{Stock: 26}.File(ctxt)
	require.NoError(t, err)
	return asmtest.BuildTest(t, runnerDir(), "-vet=off", overlay(t, pkg, nil, decls.String(), string(assembly)))
}

func runOnHost(t *testing.T, pkg *vector.Package, jobs []runner.Job) [][][]byte {
	var decls strings.Builder
	imports := map[string]bool{}
	for _, f := range pkg.Funcs() {
		decl, needs, err := f.Go(f.Name())
		require.NoError(t, err)
		decls.WriteString(decl)
		for _, path := range needs {
			imports[path] = true
		}
	}
	program := filepath.Join(t.TempDir(), "runner.exe")
	build := asmtest.Go.Command(t, "test", "-c", "-vet=off", "-o", program, overlay(t, pkg, slices.Sorted(maps.Keys(imports)), decls.String(), ""))
	build.Dir = runnerDir()
	asmtest.Output(t, build)
	return run(t, exec.CommandContext(t.Context(), program), jobs)
}

func run(t *testing.T, cmd *exec.Cmd, jobs []runner.Job) (outputs [][][]byte) {
	var request bytes.Buffer
	require.NoError(t, gob.NewEncoder(&request).Encode(jobs))
	reply := filepath.Join(t.TempDir(), "outputs")
	cmd.Stdin, cmd.Env = &request, append(cmd.Environ(), runner.ReplyVariable+"="+reply)
	asmtest.Output(t, cmd)
	data, err := os.ReadFile(reply)
	require.NoError(t, err)
	require.NoError(t, gob.NewDecoder(bytes.NewReader(data)).Decode(&outputs))
	return outputs
}
