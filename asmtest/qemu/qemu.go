// Package qemu finds releases of qemu-riscv64, and knows how each spells a machine.
//
// Beside the system's own, it looks for programs named qemu-riscv64-5, qemu-riscv64-10 and
// qemu-riscv64-11, on PATH and in the folder rvasm of the user's cache. The script fetch.sh puts them there.
package qemu

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// An Emulator is an installed qemu-riscv64.
type Emulator struct {
	Path         string
	Major, Minor int // its release
}

// System returns the emulator that is installed under the usual name.
func System() (Emulator, error) {
	if e, ok := find(anyRelease, "qemu-riscv64", "qemu-riscv64-static"); ok {
		return e, nil
	}
	return Emulator{}, errors.New("cannot find qemu-riscv64 in PATH; install Debian's qemu-user")
}

// Recent returns an emulator of release 10 or later.
func Recent() (Emulator, error) {
	recent := func(e Emulator) bool { return e.Major >= 10 }
	if e, ok := find(recent, "qemu-riscv64", "qemu-riscv64-10", "qemu-riscv64-11"); ok {
		return e, nil
	}
	return Emulator{}, errors.New("cannot find QEMU 10 or later; run `make tools` in rvasm's checkout")
}

// THead returns an emulator of release 5.2, which runs RVV 0.7.1.
func THead() (Emulator, error) {
	draft := func(e Emulator) bool { return e.Major == 5 && e.Minor == 2 }
	if e, ok := find(draft, "qemu-riscv64-5", "qemu-riscv64", "qemu-riscv64-static"); ok {
		return e, nil
	}
	return Emulator{}, errors.New("cannot find QEMU 5.2, which runs RVV 0.7.1; run `make tools` in rvasm's checkout")
}

func anyRelease(Emulator) bool { return true }

// find returns the first program with one of the names that suits.
func find(suits func(Emulator) bool, names ...string) (Emulator, bool) {
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err != nil {
			cache, _ := os.UserCacheDir() // without one, the path is relative and is refused below
			path = filepath.Join(cache, "rvasm", name)
		}
		if e, ok := identify(path); ok && suits(e) {
			return e, true
		}
	}
	return Emulator{}, false
}

// identified has the Emulator at each path that has been asked for its release.
var identified sync.Map

func identify(path string) (Emulator, bool) {
	if known, ok := identified.Load(path); ok {
		return known.(Emulator), true
	}
	if !filepath.IsAbs(path) {
		return Emulator{}, false
	}
	banner, err := exec.Command(path, "--version").Output()
	if err != nil {
		return Emulator{}, false
	}
	e := Emulator{Path: path}
	if _, err := fmt.Sscanf(string(banner), "qemu-riscv64 version %d.%d", &e.Major, &e.Minor); err != nil {
		return Emulator{}, false
	}
	identified.Store(path, e)
	return e, true
}

func (e Emulator) atLeast(major, minor int) bool {
	return e.Major > major || e.Major == major && e.Minor >= minor
}

// HasHWProbe reports whether the emulator answers Linux's riscv_hwprobe, and so announces its extensions.
func (e Emulator) HasHWProbe() bool { return e.atLeast(8, 1) }

// fillAgnostic fills agnostic elements with ones, so that code which leans on them fails.
const fillAgnostic = "rvv_ta_all_1s=true,rvv_ma_all_1s=true"

// CPU returns the -cpu flag for a machine with RVV 1.0 at that VLEN, or without vectors for 0.
// It also has float16, Zba, Zbb, Zbc, Zbs and scalar cryptography.
func (e Emulator) CPU(vlen int) string {
	scalar, vector := "rv64,zk=true,zks=true,zfh=true", ",zvfh=true"
	if !e.atLeast(8, 2) {
		scalar, vector = "rv64,zk=true,zks=true,Zfh=true", ""
	}
	if vlen == 0 {
		return scalar + ",v=false"
	}
	return fmt.Sprintf("%s,v=true,vlen=%d,elen=64,vext_spec=v1.0%s,%s", scalar, vlen, vector, fillAgnostic)
}

// RecentCPU returns the -cpu flag of a [Recent] emulator for a machine with all
// the extensions that it knows, which grants the shortest vl that the specification allows.
func RecentCPU(vlen int) string {
	return fmt.Sprintf("max,vlen=%d,rvv_vl_half_avl=true,%s", vlen, fillAgnostic)
}

// THeadEnv belongs in the environment of a Go program under the [THead] emulator. That
// ignores MADV_DONTNEED, after which Go would hand out used memory as if it were zero.
const THeadEnv = "GODEBUG=madvdontneed=0"

// THeadCPU returns the -cpu flag of the [THead] emulator for a machine with RVV 0.7.1. VLEN is 128 or 256.
func THeadCPU(vlen int) string {
	return fmt.Sprintf("rv64,x-v=true,vlen=%d,elen=64,vext_spec=v0.7.1", vlen)
}
