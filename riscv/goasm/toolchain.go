package goasm

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rvasm/rvasm/obj/goobj"
	"github.com/rvasm/rvasm/riscv"
)

// A Toolchain is the Go distribution that will link an object, with the settings of the build.
type Toolchain struct {
	Root    string // GOROOT
	Target  *goobj.Target
	Profile riscv.Profile
}

// OpenToolchain returns the toolchain in root. getenv gives GOOS, GORISCV64 and GOEXPERIMENT.
func OpenToolchain(root string, getenv func(string) string) (*Toolchain, error) {
	version, err := readVersion(root)
	if err != nil {
		return nil, err
	}
	profile, err := riscv.ParseProfile(cmp.Or(getenv("GORISCV64"), riscv.RVA20U64.String()))
	if err != nil {
		return nil, err
	}
	goos := getenv("GOOS")
	if goos != "freebsd" && goos != "openbsd" { // Go's other ports to riscv64
		goos = "linux"
	}
	target, err := goobj.NewTarget(version, goos, profile.String(), getenv("GOEXPERIMENT"))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", root, err)
	}
	return &Toolchain{root, target, profile}, nil
}

func readVersion(root string) (string, error) {
	data, err := os.ReadFile(filepath.Join(root, "VERSION"))
	if err != nil {
		return "", fmt.Errorf("cannot tell which release of Go this is: %w", err)
	}
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line), nil
}

// FindToolchain returns the toolchain of the go command on PATH, with the
// settings of the environment and of go env -w.
func FindToolchain() (*Toolchain, error) {
	getenv := goEnv()
	root, err := findRoot(getenv)
	if err != nil {
		return nil, err
	}
	return OpenToolchain(root, getenv)
}

// findRoot asks the go command only if it must, since that takes longer than most assemblies.
func findRoot(getenv func(string) string) (string, error) {
	root := getenv("GOROOT")
	if root == "" {
		goCommand, err := exec.LookPath("go")
		if err == nil {
			goCommand, err = filepath.EvalSymlinks(goCommand)
		}
		if err != nil {
			return "", fmt.Errorf("an object is made for one release of Go, so put go on PATH or set GOROOT: %w", err)
		}
		root = filepath.Dir(filepath.Dir(goCommand))
	}
	wanted, _, _ := strings.Cut(getenv("GOTOOLCHAIN"), "+")
	if version, err := readVersion(root); err == nil && (wanted == version || !strings.HasPrefix(wanted, "go")) {
		return root, nil
	}
	out, err := exec.Command("go", "env", "GOROOT").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("go env GOROOT: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
}

// goEnv returns a function that looks a setting up as the go command does.
func goEnv() func(string) string {
	file := os.Getenv("GOENV")
	if dir, err := os.UserConfigDir(); file == "" && err == nil {
		file = filepath.Join(dir, "go", "env")
	}
	var saved []byte
	if file != "off" {
		saved, _ = os.ReadFile(file) // there is none before the first go env -w
	}
	return func(key string) string {
		inherited := os.Getenv(key)
		if inherited != "" {
			return inherited
		}
		for line := range strings.Lines(string(saved)) {
			if value, ok := strings.CutPrefix(line, key+"="); ok {
				return strings.TrimSpace(value)
			}
		}
		return ""
	}
}
