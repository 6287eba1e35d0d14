package asmtest

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/rvasm/rvasm/asmtest/qemu"
)

// A CPU is a linux/riscv64 machine that qemu-user emulates.
type CPU struct {
	// VLEN is the bits in a vector register, from 128 to 1024, or 0 for no vector extension.
	VLEN int
	Kind Kind
}

// A Kind is a family of machines, each with a QEMU of its own.
type Kind uint8

// The kinds.
const (
	// Plain has RVV 1.0 with float16, under the system's QEMU. One as old as 7.2 has no
	// hwprobe, so that a generated package uses float16 only with the build tag zvfh.
	Plain Kind = iota

	// Recent has hwprobe, Zvbb, Zvfh and vector cryptography, under QEMU 10 or later.
	// It grants the shortest vl that the specification allows.
	Recent

	// THead has RVV 0.7.1 at VLEN 128 or 256, under QEMU 5.2. That does not announce
	// its vectors, so a generated package needs the build tag xtheadvector.
	THead
)

// CPUs returns a [Plain] machine without vectors and one for each VLEN.
func CPUs() []CPU { return []CPU{{}, {VLEN: 128}, {VLEN: 256}, {VLEN: 512}, {VLEN: 1024}} }

// RecentCPU returns a [Recent] machine with VLEN 256.
func RecentCPU() CPU { return CPU{VLEN: 256, Kind: Recent} }

// THeadCPU returns a [THead] machine with VLEN 128, as the C906 and C910 have.
func THeadCPU() CPU { return CPU{VLEN: 128, Kind: THead} }

// AllCPUs returns [CPUs], [RecentCPU] and [THeadCPU]. Give each a subtest, which is skipped if its QEMU is missing.
func AllCPUs() []CPU { return append(CPUs(), RecentCPU(), THeadCPU()) }

// String returns a name that suits a subtest.
func (c CPU) String() string {
	if c.VLEN == 0 {
		return "novector"
	}
	return fmt.Sprint([...]string{Plain: "vlen", Recent: "recent", THead: "thead"}[c.Kind], c.VLEN)
}

// Backend returns what a generated package's Backend should give on c.
func (c CPU) Backend() string {
	switch {
	case c.VLEN == 0:
		return "go"
	case c.Kind == THead:
		return "xtheadvector"
	}
	return "rvv"
}

// BuildFlags returns the flags for [Build] with which a generated package finds c's vectors.
func (c CPU) BuildFlags() []string {
	if c.Kind == THead {
		return []string{"-tags=xtheadvector"}
	}
	return nil
}

// Model returns the value of the -cpu flag, as c's QEMU spells it. Agnostic
// elements are filled with ones, so that code which leans on them fails.
func (c CPU) Model() string {
	switch c.Kind {
	case Recent:
		return qemu.RecentCPU(c.VLEN)
	case THead:
		return qemu.THeadCPU(c.VLEN)
	}
	system, _ := qemu.System() // if there is none, any spelling will do
	return system.CPU(c.VLEN)
}

// Emulator returns the QEMU that runs c. If it is missing, the test ends as by [Missing].
func (c CPU) Emulator(t testing.TB) qemu.Emulator {
	t.Helper()
	find := [...]func() (qemu.Emulator, error){Plain: qemu.System, Recent: qemu.Recent, THead: qemu.THead}[c.Kind]
	emulator, err := find()
	if err != nil {
		Missing(t, fmt.Sprintf("the emulator for %v (%v)", c, err))
	}
	return emulator
}

// Command returns the command that runs a linux/riscv64 program on c. Its environment has
// the VLEN in ASMTEST_VLEN and [CPU.Backend] in ASMTEST_BACKEND, so that a test can
// assert that vector code ran, and finds the C library of Debian's cross compiler.
func (c CPU) Command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), c.Emulator(t).Path, append([]string{program}, args...)...)
	cmd.Env = append(os.Environ(),
		"QEMU_CPU="+c.Model(),
		"QEMU_LD_PREFIX=/usr/riscv64-linux-gnu",
		fmt.Sprint("ASMTEST_VLEN=", c.VLEN),
		"ASMTEST_BACKEND="+c.Backend())
	if c.Kind == THead {
		cmd.Env = append(cmd.Env, qemu.THeadEnv)
	}
	return cmd
}

// Run runs a linux/riscv64 program on c as by [Output].
func (c CPU) Run(t testing.TB, program string, args ...string) string {
	t.Helper()
	return Output(t, c.Command(t, program, args...))
}
