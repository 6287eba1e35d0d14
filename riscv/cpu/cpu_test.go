package cpu

import (
	"encoding/binary"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
)

// A board is the hardware below a kernel.
type board uint8

const (
	noVectors board = iota // or none that this process may use
	hasRVV
	hasTHead
	hasOtherDraft // it refuses a vtype of RVV 1.0, and gets the known answer wrong
)

// TestDecide has what each kind of kernel reports on each kind of board.
func TestDecide(t *testing.T) {
	const thead, sifive, scalar, withV = 0x5b7, 0x489, 0b011, 0b111
	for _, c := range []struct {
		name         string
		board        board
		probe        vectorProbe
		want, tagged string // without and with the tag xtheadvector; empty if the tag is a false promise
	}{
		{"Linux 6.6 on a K1", hasRVV, vectorProbe{hwcapV: true, hwprobe: true, extensions: withV}, "rvv", "rvv"},
		{"a vendor's 6.1 on a K1, or QEMU 7.2", hasRVV, vectorProbe{hwcapV: true}, "rvv", "rvv"},
		{"Linux 6.14 on a C908", hasRVV,
			vectorProbe{hwcapV: true, hwprobe: true, vendor: thead, extensions: withV, knowsTHead: true}, "rvv", "rvv"},
		{"RVV 1.0 that the kernel does not announce", hasRVV, vectorProbe{}, "go", "go"},
		{"V in AT_HWCAP but not in hwprobe", hasRVV,
			vectorProbe{hwcapV: true, hwprobe: true, extensions: scalar}, "go", "go"},
		{"a device tree that mistakes RVV 1.0 for 0.7.1", hasRVV,
			vectorProbe{hwprobe: true, vendor: thead, knowsTHead: true, listsTHead: true}, "go", "go"},
		{"RVV 1.0 that prctl has turned off", noVectors,
			vectorProbe{disabled: true, hwprobe: true, vendor: thead, extensions: withV}, "go", "go"},

		{"a vendor's 5.10 on a C906 or C910", hasTHead, vectorProbe{hwcapV: true}, "xtheadvector", "xtheadvector"},
		{"a vendor's 6.6 that lists 0.7.1 as V", hasTHead,
			vectorProbe{hwcapV: true, hwprobe: true, vendor: thead, extensions: withV}, "xtheadvector", "xtheadvector"},
		{"a vendor's 6.6 that has it in AT_HWCAP alone", hasTHead,
			vectorProbe{hwcapV: true, hwprobe: true, vendor: thead, extensions: scalar},
			"xtheadvector", "xtheadvector"},
		{"Linux 6.14 on a C906", hasTHead,
			vectorProbe{hwprobe: true, vendor: thead, knowsTHead: true, listsTHead: true},
			"xtheadvector", "xtheadvector"},
		{"the same, turned off by prctl", noVectors,
			vectorProbe{disabled: true, hwprobe: true, vendor: thead, knowsTHead: true, listsTHead: true}, "go", "go"},
		{"Linux 6.14 on a C910, whose vectors it turns off", noVectors,
			vectorProbe{hwprobe: true, vendor: thead, extensions: scalar, knowsTHead: true}, "go", "go"},
		{"Linux 6.6 on a C906, whose vectors it does not know", noVectors,
			vectorProbe{hwprobe: true, vendor: thead, extensions: scalar}, "go", ""},
		{"QEMU 5.2", hasTHead, vectorProbe{}, "go", "xtheadvector"},
		{"another draft", hasOtherDraft, vectorProbe{hwcapV: true}, "go", "go"},

		{"Linux 6.6 on a U74", noVectors, vectorProbe{hwprobe: true, vendor: sifive, extensions: scalar}, "go", "go"},
		{"Linux 5.15 on a U74", noVectors, vectorProbe{}, "go", ""},
	} {
		for tagged, want := range map[bool]string{false: c.want, true: c.tagged} {
			if want != "" {
				c.probe.promisesTHead = tagged
				assert.Equal(t, want, decideOn(t, c.board, c.probe), "%s, tagged %v", c.name, tagged)
			}
		}
	}
}

func decideOn(t *testing.T, b board, p vectorProbe) string {
	p.tryRVV = func() int {
		assert.NotEqual(t, noVectors, b, "a vector instruction traps")
		return map[board]int{hasRVV: 256}[b]
	}
	p.tryTHead = func() int {
		assert.Contains(t, []board{hasTHead, hasOtherDraft}, b, "RVV 0.7.1 runs on other hardware")
		return map[board]int{hasTHead: 128}[b]
	}
	vlen, theadVLEN, _ := p.decide()
	return map[[2]int]string{{0, 0}: "go", {256, 0}: "rvv", {0, 128}: "xtheadvector"}[[2]int{vlen, theadVLEN}]
}

func TestScalarExtensionsNeedNoVectors(t *testing.T) {
	_, _, extensions := vectorProbe{disabled: true, hwprobe: true, extensions: ^uint64(0)}.decide()
	for bit, name := range strings.Fields(listed) {
		isVector := name == "v" || strings.HasPrefix(name, "zv")
		assert.Equal(t, !isVector, extensions>>bit&1 != 0, name)
	}
}

func TestMask(t *testing.T) {
	require.Len(t, strings.Fields(listed), 64)
	assert.EqualValues(t, 1<<53|1<<54, Mask(riscv.ExtZvfbfmin), "Zvfbfwma implies it")
	assert.EqualValues(t, 1<<30|1<<31, Mask(riscv.ExtZvfhmin))
	assert.EqualValues(t, 1<<17|1<<19, Mask(riscv.ExtZvkb))
	assert.EqualValues(t, 1<<22|1<<23, Mask(riscv.ExtZvknha, riscv.ExtZvknhb))
	assert.EqualValues(t, 1<<48, Mask(riscv.ExtZawrs))
	assert.Zero(t, Mask(riscv.ExtQ))
}

func TestWordsAreWhatTheirCommentsSay(t *testing.T) {
	_, text := Source()
	isa, err := riscv.ParseISA("rv64gc_xtheadvector")
	require.NoError(t, err)
	words := regexp.MustCompile(`WORD\t\$0x(\w+) // (.*)`).FindAllStringSubmatch(text, -1)
	require.NotEmpty(t, words)
	for _, match := range words {
		word, _ := strconv.ParseUint(match[1], 16, 32)
		var p obj.Prog
		require.True(t, riscv.Decode(&p, binary.LittleEndian.AppendUint32(nil, uint32(word)), isa))
		assert.Equal(t, strings.Fields(match[2]), strings.Fields(string(gnu.AppendInst(nil, &p, ""))))
	}
}

// TestDetect runs itself on each emulated machine.
func TestDetect(t *testing.T) {
	if os.Getenv("ASMTEST_BACKEND") != "" {
		m := Detect()
		backend := "rvv"
		if m.THead {
			backend = "xtheadvector"
		} else if m.VLEN == 0 {
			backend = "go"
		}
		fmt.Println(backend, m.VLEN, m.Extensions&Mask(riscv.ExtZvfh) != 0)
		return
	}
	plain, tagged := asmtest.BuildTest(t, "."), asmtest.BuildTest(t, ".", "-tags=zvfh,xtheadvector")
	expect := func(cpu asmtest.CPU, program, want string) {
		t.Run(cpu.String(), func(t *testing.T) {
			assert.Equal(t, want+"\nPASS\n", cpu.Run(t, program, "-test.run=TestDetect"))
		})
	}
	rvv := asmtest.CPU{VLEN: 512}
	expect(asmtest.CPU{}, plain, "go 0 false")
	expect(rvv, plain, fmt.Sprint("rvv 512 ", rvv.Emulator(t).HasHWProbe()))
	expect(rvv, tagged, "rvv 512 true")
	expect(asmtest.RecentCPU(), plain, "rvv 256 true")
	expect(asmtest.RecentCPU(), tagged, "rvv 256 true")
	expect(asmtest.THeadCPU(), plain, "go 0 false")
	expect(asmtest.THeadCPU(), tagged, "xtheadvector 128 false")
}
