package exectest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/gosource"
)

// built holds the programs of some jobs, and all their functions.
type built struct {
	jobs     []Job
	programs []*exec.Program
	parts    map[exec.Target]*part
}

// A part holds the functions of all jobs for one target.
type part struct {
	text  *gosource.Part
	progs obj.Link
	names []string
}

func (p *part) add(f *vector.Func, inGo bool) (size int, err error) {
	p.names = append(p.names, f.Name())
	if !inGo {
		if err := f.Progs(&p.progs, p.progs.Lookup("."+f.Name())); err != nil {
			return 0, err
		}
	}
	return p.text.Add(f, inGo)
}

func build(t *testing.T, jobs []Job, machines ...vector.Target) *built {
	b := &built{jobs: jobs, parts: map[exec.Target]*part{}}
	newSink := func(target exec.Target) exec.Sink {
		if b.parts[target] == nil {
			b.parts[target] = &part{text: gosource.NewPart()}
		}
		return b.parts[target].add
	}
	for i, job := range jobs {
		if i > 0 && job.Model == jobs[i-1].Model && job.Built == nil {
			b.programs = append(b.programs, b.programs[i-1])
			continue
		}
		name := fmt.Sprint("case", i)
		p, err := exec.Build(name, job.Model, exec.Options{Machines: machines, NewSink: newSink, Prefix: name})
		require.NoError(t, err, "case %d: %s", i, job.Label)
		b.programs = append(b.programs, p)
		for _, v := range p.Variants {
			if job.Built != nil {
				job.Built(v)
			}
		}
	}
	return b
}

func remoteDir() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "remote")
}

const serving = "package remote\n\nimport \"testing\"\n\nfunc TestJobs(t *testing.T) { Serve(t) }\n"

// overlay returns the flag that adds to package remote the functions, and a test that serves them.
func (b *built) overlay(t *testing.T) string {
	texts := map[string]string{"serve_test.go": serving}
	for target, p := range b.parts {
		files := p.text.Files("remote", "kernels_"+strings.ToLower(target.Name()), !target.IsGo())
		files[0].Data = append(files[0].Data, "\nfunc init() {\n"...)
		for _, name := range p.names {
			files[0].Data = fmt.Appendf(files[0].Data, "Funcs[%q] = %[1]s\n", name)
		}
		files[0].Data = append(files[0].Data, "}\n"...)
		for _, f := range files {
			texts[f.Name] = string(f.Data)
		}
	}
	dir := asmtest.WriteFiles(t, texts)
	replace := map[string]string{}
	for name := range texts {
		replace[filepath.Join(remoteDir(), name)] = filepath.Join(dir, name)
	}
	data, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	require.NoError(t, err)
	path := filepath.Join(dir, "overlay.json")
	require.NoError(t, os.WriteFile(path, data, 0o666))
	return "-overlay=" + path
}

func (b *built) hostProgram(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "remote.exe")
	cmd := asmtest.Go.Command(t, "test", "-c", "-vet=off", "-o", program, b.overlay(t))
	cmd.Dir = remoteDir()
	asmtest.Output(t, cmd)
	return program
}

// emulatedProgram also checks that go tool asm makes of the functions' text what rvasm makes of their Progs.
func (b *built) emulatedProgram(t *testing.T) string {
	for _, p := range b.parts {
		if len(p.progs.Text) > 0 {
			asmtest.CompareProgs(t, &p.progs, "")
		}
	}
	return asmtest.BuildTest(t, remoteDir(), "-vet=off", b.overlay(t))
}
