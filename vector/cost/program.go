package cost

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/asmtest/qemu"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/modelpkg"
)

// A Program is a model built for linux/riscv64, in a temporary folder.
type Program struct {
	*modelpkg.Model
	*tracer
	program *graph.Program
	dir     string
}

// wholeRun stands for Run where the driver takes the number of a kernel.
const wholeRun = -1

// driver joins the generated package. No kernel branches on its data, so zeros do as inputs.
const driver = `package main

import (
	"os"
	"strconv"
)

//go:noinline
func mark() {}

func main() {
	if Backend() == "go" {
		println("the package has no vector code for the emulated machine")
		os.Exit(1)
	}
	m := New()
	%s
	for _, part := range os.Args[1:] {
		run := func() {
			if err := m.Run(%s); err != nil {
				panic(err)
			}
		}
		if i, _ := strconv.Atoi(part); i >= 0 {
			k := &m.instance
			copy(k.arguments(), []buffer{%s})
			steps := k.plan.kernels()[i]
			run = func() { k.buffers.run(steps) }
		}
		mark()
		run()
		mark()
	}
}
`

// Build generates the package for a model and compiles it with the go command. Close the result after use.
func Build(ctx context.Context, program *graph.Program) (*Program, error) {
	t, noTracer := findTracer()
	goTool, noGo := findTool("Go 1.26 or later", "go")
	if err := errors.Join(noTracer, noGo); err != nil {
		return nil, err
	}
	model, err := modelpkg.Build("main", program, nil)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "rvasm-cost")
	if err != nil {
		return nil, err
	}
	p := &Program{Model: model, program: program, dir: dir, tracer: t}
	if err = p.compile(ctx, goTool); err == nil {
		err = p.locate(p.path())
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// Close removes the program's folder.
func (p *Program) Close() error { return os.RemoveAll(p.dir) }

func (p *Program) path() string { return filepath.Join(p.dir, "model") }

func (p *Program) compile(ctx context.Context, goTool string) error {
	files, err := p.Files()
	if err != nil {
		return err
	}
	var decls, args, buffers strings.Builder
	for i := range len(p.program.Inputs) + len(p.program.Outputs) {
		fmt.Fprintf(&decls, "a%d := make([]float32, theProgram.ports[%[1]d].length)\n", i)
		fmt.Fprintf(&args, "a%d, ", i)
		fmt.Fprintf(&buffers, "bufferOf(a%d), ", i)
	}
	files = append(files,
		outfile.File{Name: "go.mod", Data: []byte("module model\n\ngo 1.26\n")},
		outfile.File{Name: "driver.go", Data: fmt.Appendf(nil, driver, &decls, &args, &buffers)})
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(p.dir, f.Name), f.Data, 0o666); err != nil {
			return err
		}
	}
	// A GOFLAGS that is not empty overrides the user's settings, which may ask for purego or strip the symbols.
	// The tags promise what the older releases of QEMU have and do not announce.
	cmd := exec.CommandContext(ctx, goTool, "build", "-tags=zvfh,xtheadvector", "-o", p.path())
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), "GOOS=linux", "GOARCH=riscv64", "GORISCV64=rva20u64", "CGO_ENABLED=0",
		"GOWORK=off", "GO111MODULE=on", "GOFLAGS=-trimpath -buildvcs=false")
	if output, err := cmd.CombinedOutput(); err != nil {
		return toolError("go build", err, string(output))
	}
	return nil
}

// locate finds the code to trace. That leaves out the Go runtime, which runs at
// no fixed times, and the decoding of the weights, which would only fill the log.
func (t *tracer) locate(executable string) error {
	t.executable = executable
	f, err := elf.Open(t.executable)
	if err != nil {
		return err
	}
	defer f.Close()
	symbols, err := f.Symbols()
	if err != nil {
		return err
	}
	slices.SortFunc(symbols, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	var ranges []string
	var start uint64
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) != elf.STT_FUNC {
			continue
		}
		name, ours := strings.CutPrefix(s.Name, "main.")
		if !ours || slices.Contains([]string{"newModel", "decodeWeights"}, name) {
			start = 0
			continue
		}
		if name == "mark" {
			t.mark = s.Value
		}
		if start == 0 {
			start, ranges = s.Value, append(ranges, "")
		}
		ranges[len(ranges)-1] = fmt.Sprintf("%#x+%#x", start, s.Value+s.Size-start)
	}
	t.filter = strings.Join(ranges, ",")
	return nil
}

// trace runs the parts, and calls visit with what each executed.
func (t *tracer) trace(ctx context.Context, cpu CPU, parts []int, visit func(*region) error) error {
	emulator, model, err := t.emulator(cpu)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(ctx, emulator, "-cpu", model,
		"-d", "in_asm,exec,nochain", "-dfilter", t.filter, "-D", "/dev/stdout", t.executable)
	for _, part := range parts {
		cmd.Args = append(cmd.Args, strconv.Itoa(part))
	}
	// QEMU 7.2 loses the vector registers over a signal. What QEMU 5.2 needs does the others no harm.
	var stderr strings.Builder
	cmd.Env, cmd.Stderr = []string{qemu.THeadEnv + ",asyncpreemptoff=1"}, &stderr
	log, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	unread := readLog(log, t.mark, visit)
	if unread != nil {
		stop()
	}
	if err := cmd.Wait(); err != nil && unread == nil {
		return toolError("qemu-riscv64", err, stderr.String())
	}
	return unread
}
