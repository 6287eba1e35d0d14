// Demo compiles testdata/lenet.onnx to a Go package and classifies some digits
// with it: on this machine, and with vector instructions if QEMU is installed.
// Run it from the root of the checkout:
//
//	go run ./testdata/demo
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rvasm/rvasm/asmtest/qemu"
)

func main() {
	log.SetFlags(0)
	if err := demo(); err != nil {
		log.Fatal("demo: ", err)
	}
}

func demo() error {
	dir, err := os.MkdirTemp("", "rvasm-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := makeModule(dir); err != nil {
		return fmt.Errorf("%w (run this from the root of the checkout)", err)
	}
	err = run(".", nil, "go", "run", "./cmd/rvasm", "model", "-explain",
		"-pkg", "lenet", "-o", filepath.Join(dir, "lenet"), "testdata/lenet.onnx")
	if err != nil {
		return err
	}
	if err := run(dir, nil, "go", "run", "-tags", "demo", "."); err != nil {
		return err
	}
	emulator, err := qemu.System()
	if err != nil {
		fmt.Println("\nInstall qemu-user to run the RISC-V vector kernels on this machine too.")
		return nil
	}
	env := []string{"GOOS=linux", "GOARCH=riscv64", "QEMU_CPU=" + emulator.CPU(256)}
	return run(dir, env, "go", "run", "-tags", "demo", "-exec", emulator.Path, ".")
}

// makeModule copies the classifier into dir, with the checkout's own
// requirements, since those are downloaded already.
func makeModule(dir string) error {
	const classify = "testdata/demo/classify/"
	for _, name := range []string{"go.mod", "go.sum", classify + "main.go", classify + "digits.txt"} {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(name)), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func run(dir string, env []string, args ...string) error {
	fmt.Printf("\n$ %s\n", strings.Join(append(env, args...), " "))
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, os.Stdout, os.Stderr
	cmd.Env = append(append(os.Environ(), "GOWORK=off", "CGO_ENABLED=0"), env...)
	return cmd.Run()
}
