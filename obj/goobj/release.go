package goobj

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A release holds all that differs between the objects of Go's releases.
type release struct {
	minor int // 26 for Go 1.26

	// experiments lists all of them in the order of the header. A + marks those on by default.
	experiments string
	// abiPackages may name a calling convention, as in ·f<ABIInternal>(SB).
	abiPackages string
	// builtins are the runtime's symbols that assembly may use whatever the linker's
	// rules for linknames say, because it refers to them by number.
	builtins []builtin

	textAddrReloc   uint16 // R_DWTXTADDR_U4
	abiWrapperFlag  uint8
	allAreLinknames bool
	gccResponseFile bool
}

type builtin struct {
	name  string
	index uint32
}

const abiPackages126 = "runtime reflect syscall internal/bytealg internal/chacha8rand " +
	"internal/runtime/syscall/linux internal/runtime/syscall/windows internal/runtime/startlinetest"

var releases = [...]release{{
	minor: 26,
	experiments: "fieldtrack preemptibleloops staticlockranking boringcrypto +regabiwrappers +regabiargs " +
		"heapminimum512kib arenas cgocheck2 loopvar newinliner +dwarf5 jsonv2 +greenteagc +randomizedheapbase64 " +
		"runtimefreegc sizespecializedmalloc goroutineleakprofile simd runtimesecret",
	abiPackages: abiPackages126,
	builtins: []builtin{
		{"runtime.writeBarrier", 121}, {"runtime.riscv64HasZbb", 216},
		{"runtime.morestack", 227}, {"runtime.morestackc", 228}, {"runtime.morestack_noctxt", 229},
	},
	textAddrReloc:   103,
	abiWrapperFlag:  0x20,
	allAreLinknames: true,
}, {
	minor: 27,
	experiments: "fieldtrack preemptibleloops staticlockranking boringcrypto +regabiwrappers +regabiargs " +
		"heapminimum512kib arenas cgocheck2 loopvar newinliner +dwarf5 +jsonv2 +greenteagc +randomizedheapbase64 " +
		"runtimefreegc +sizespecializedmalloc simd runtimesecret mapsplitgroup",
	abiPackages: abiPackages126 + " internal/runtime/maps",
	builtins: []builtin{
		{"runtime.writeBarrier", 121}, {"runtime.riscv64HasZbb", 225},
		{"runtime.morestack", 244}, {"runtime.morestackc", 245}, {"runtime.morestack_noctxt", 246},
		{"runtime.tls_g", 262},
	},
	textAddrReloc:   106,
	abiWrapperFlag:  0x40,
	gccResponseFile: true,
}}

//go:embed builtins
var builtinLists embed.FS

// builtinNames lists all the symbols that the compiler refers to by number, in that order.
func (r *release) builtinNames() []string {
	list, _ := builtinLists.ReadFile(fmt.Sprintf("builtins/go1.%d.txt", r.minor)) // a test sees that it is there
	return strings.FieldsFunc(string(list), func(c rune) bool { return c == '\n' || c == '\r' })
}

// findRelease returns the release of a version such as go1.26.8 or go1.27rc1.
func findRelease(version string) (*release, error) {
	for i := range releases {
		rest, ok := strings.CutPrefix(version, "go1."+strconv.Itoa(releases[i].minor))
		if ok && (rest == "" || rest[0] < '0' || rest[0] > '9') && !strings.Contains(rest, "devel") {
			return &releases[i], nil
		}
	}
	return nil, fmt.Errorf("unsupported Go version %q: this rvasm knows the objects of Go 1.%d to 1.%d",
		version, releases[0].minor, releases[len(releases)-1].minor)
}

// A Target is the toolchain that will link an object. The linker refuses an
// object that was made for any other.
type Target struct {
	release     *release
	version     string
	goos        string
	profile     string
	experiments []string
}

// NewTarget returns the target for a Go version, such as go1.26.8, and the values
// of GOOS, GORISCV64 and GOEXPERIMENT.
func NewTarget(version, goos, goriscv64, goexperiment string) (*Target, error) {
	r, err := findRelease(version)
	if err != nil {
		return nil, err
	}
	experiments, err := r.enabled(goexperiment)
	if err != nil {
		return nil, err
	}
	return &Target{r, version, goos, goriscv64, experiments}, nil
}

// enabled returns the experiments that are on under a value of GOEXPERIMENT.
func (r *release) enabled(goexperiment string) ([]string, error) {
	names := strings.Fields(r.experiments)
	on := make([]bool, len(names))
	for i := range names {
		names[i], on[i] = strings.CutPrefix(names[i], "+")
	}
	for setting := range strings.SplitSeq(goexperiment, ",") {
		name, off := strings.CutPrefix(setting, "no")
		i := slices.Index(names, name)
		switch {
		case setting == "none":
			clear(on)
		case i >= 0:
			on[i] = !off
		case setting != "" && name != "regabi":
			return nil, fmt.Errorf("unknown GOEXPERIMENT %s for Go 1.%d", name, r.minor)
		}
	}
	var list []string
	for i, name := range names {
		// riscv64 cannot turn the register ABI off.
		if on[i] || strings.HasPrefix(name, "regabi") {
			list = append(list, name)
		}
	}
	return list, nil
}

// Minor returns 26 for Go 1.26, and so on.
func (t *Target) Minor() int { return t.release.minor }

// Version returns the version that the target was made with.
func (t *Target) Version() string { return t.version }

// Experiments returns the names of the experiments that are on.
func (t *Target) Experiments() []string { return slices.Clone(t.experiments) }

// AllowsABISelectors reports whether the package's assembly may name calling conventions.
func (t *Target) AllowsABISelectors(pkg string) bool {
	return slices.Contains(strings.Fields(t.release.abiPackages), pkg)
}

// QuotesResponseFiles reports whether the go command writes @files with a
// shell's quoting, and not one argument to a line.
func (t *Target) QuotesResponseFiles() bool { return t.release.gccResponseFile }

func (t *Target) header() string {
	return headerPrefix + t.goos + " riscv64 " + t.version + " GORISCV64=" + t.profile +
		" X:" + strings.Join(t.experiments, ",") + "\n!\n"
}
