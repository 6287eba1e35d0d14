// Package trial builds a model's Go package together with a main function, in a temporary
// folder, and runs that program on this machine or under QEMU.
package trial

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/asmtest/qemu"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec/gosource"
	"github.com/rvasm/rvasm/vector/modelpkg"
)

// Options say what [Build] makes.
type Options struct {
	// Main is a file of package main. It may use all that the generated package declares, and also
	// readArguments, which returns the memory for Run's slices, and runArguments, which calls Run with that.
	Main string

	// For names the cores of the machines under QEMU. If there are none, the program is for this machine.
	For []string

	Progress func(done, total int) // of the kernels; may be nil
}

// A Program is a built model in its folder, which is also where it runs.
type Program struct {
	*modelpkg.Model
	Dir string
}

// helpers joins the main function. It takes the arguments of Run.
const helpers = `package main

import (
	"fmt"
	"os"
	"unsafe"
)

func must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

var argumentMemory []*memory

// readArguments returns the inputs from their files, and room for the outputs.
func readArguments(m *Model) (args [][]byte) {
	for i, p := range m.instance.ports {
		room := allocate(p.length * p.size)
		argumentMemory = append(argumentMemory, room)
		args = append(args, room.data[:p.length*p.size])
		if !p.output {
			data, err := os.ReadFile(fmt.Sprint("input", i))
			must(err)
			copy(args[i], data)
		}
	}
	return args
}

func sliceOf[T any](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data))/unsafe.Sizeof(*new(T)))
}

func runArguments(m *Model, args [][]byte) error { return m.Run(%s) }
`

// FindGo returns the path of the go command.
func FindGo() (string, error) { return FindTool("Go 1.26 or later", "go") }

// FindTool returns the path of the first of the programs that is installed. The error says to install from.
func FindTool(from string, names ...string) (string, error) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("cannot find %s in PATH; install %s", names[0], from)
}

// ToolError adds to err the end of what the tool printed.
func ToolError(tool string, err error, output string) error {
	const shown = 1000
	return fmt.Errorf("%s: %w\n%s", tool, err, strings.TrimSpace(output[max(len(output)-shown, 0):]))
}

// Build generates the package and compiles it with the go command. Close the result after use.
func Build(ctx context.Context, program *graph.Program, options Options) (*Program, error) {
	goTool, err := FindGo()
	if err != nil {
		return nil, err
	}
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	// The program holds this path. A name of fixed length gives it the same layout each time.
	p := &Program{Dir: filepath.Join(temp, "rvasm-"+rand.Text())}
	if err := os.Mkdir(p.Dir, 0o700); err != nil {
		return nil, err
	}
	err = p.generate(program, options)
	if err == nil {
		err = p.compile(ctx, goTool, len(options.For) > 0)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Program) generate(program *graph.Program, options Options) (err error) {
	generate := modelpkg.Options{For: options.For, Weights: filepath.Join(p.Dir, "weights"), Progress: options.Progress}
	if len(options.For) == 0 {
		generate.For = []string{vector.MachineTarget().Dialect.String()}
	}
	p.Model, err = generate.Build("main", program)
	if err != nil {
		return err
	}
	var args strings.Builder
	for i, port := range slices.Concat(program.Inputs, program.Outputs) {
		fmt.Fprintf(&args, "sliceOf[%s](args[%d]), ", gosource.ElementType(port.Type), i)
	}
	return errors.Join(
		p.Write(p.Dir),
		p.writeFile("go.mod", []byte("module model\n\ngo 1.26\n")),
		p.writeFile("helpers.go", fmt.Appendf(nil, helpers, &args)),
		p.writeFile("main.go", []byte(options.Main)))
}

func (p *Program) writeFile(name string, data []byte) error {
	return os.WriteFile(filepath.Join(p.Dir, name), data, 0o666)
}

// SetInput gives input i its little-endian bytes for the runs that follow.
func (p *Program) SetInput(i int, data []byte) error {
	return p.writeFile(fmt.Sprint("input", i), data)
}

func (p *Program) compile(ctx context.Context, goTool string, emulated bool) error {
	cmd := exec.CommandContext(ctx, goTool, "build", "-o", p.Path())
	cmd.Dir = p.Dir
	// A GOFLAGS that is not empty overrides the user's settings, which may ask for purego or strip the symbols.
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GO111MODULE=on", "GOFLAGS=-trimpath -buildvcs=false")
	if emulated {
		// The tags promise what the older releases of QEMU have and do not announce.
		cmd.Args = append(cmd.Args, "-tags=zvfh,xtheadvector")
		cmd.Env = append(cmd.Env, "GOOS=linux", "GOARCH=riscv64", "GORISCV64=rva20u64")
	} else {
		cmd.Env = append(cmd.Env, "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return ToolError("go build", err, string(output))
	}
	return nil
}

// Path returns that of the executable.
func (p *Program) Path() string { return filepath.Join(p.Dir, "model.exe") }

// Close removes the program's folder.
func (p *Program) Close() error { return os.RemoveAll(p.Dir) }

// Emulate returns the command that starts QEMU as the given machine. The arguments end with a program and its own.
func Emulate(ctx context.Context, machine vector.Target, args ...string) (*exec.Cmd, error) {
	emulator, err := qemu.System()
	cpu := emulator.CPU(machine.VLEN)
	if machine.Dialect == vector.THead {
		emulator, err = qemu.THead()
		cpu = qemu.THeadCPU(machine.VLEN)
	}
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, emulator.Path, append([]string{"-cpu", cpu}, args...)...)
	// QEMU 7.2 loses the vector registers over a signal. What QEMU 5.2 needs does the others no harm.
	cmd.Env = []string{qemu.THeadEnv + ",asyncpreemptoff=1"}
	return cmd, nil
}
