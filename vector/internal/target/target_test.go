package target_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/target"
)

func TestTunedFor(t *testing.T) {
	for vlen, name := range map[int]string{128: "p670", 256: "x60", 512: "x280", 4096: "x280"} {
		assert.Equal(t, name, target.TunedFor(target.RVV1, vlen).Name)
		assert.Equal(t, name, target.TunedFor(target.Go, vlen).Name, "a VLEN alone means RVV 1.0")
		assert.Equal(t, "c906", target.TunedFor(target.THead, vlen).Name)
	}
	assert.Equal(t, "x60", target.TunedFor(target.Go, 0).Name)
}

func TestEachCoreIsComplete(t *testing.T) {
	for _, core := range target.Cores() {
		found, _ := target.LookupCore(core.Name)
		assert.Same(t, core, found)
		for as, row := range riscv.Insts() {
			require.Positive(t, core.Timing(target.ClassOf(as), 1).Latency, "%s on the %s", row.Name, core.Name)
		}
		mulAdd := core.Timing(target.FloatMulAdd, 4)
		assert.EqualValues(t, core.MulAddLatency, mulAdd.Latency)
		assert.EqualValues(t, core.MulAddCycles, mulAdd.Busy/4)
		assert.EqualValues(t, core.AccessCycles, core.Timing(target.UnitStride, 4).Busy/4)
		assert.EqualValues(t, core.LeastAccessCycles, core.Timing(target.UnitStride, 1).Busy)
		assert.EqualValues(t, core.StridedCycles, core.Timing(target.Strided, 4).Busy/4)
	}
}

func TestClassOf(t *testing.T) {
	for class, names := range map[target.Class]string{
		target.Scalar:      "addi vsetvli th.vsetvli sw",
		target.ScalarLoad:  "lw flw",
		target.ScalarFloat: "fadd.s fmv.w.x",
		target.UnitStride:  "vle8.v vse32.v th.vle.v th.vsb.v",
		target.Strided:     "vlse32.v vlseg2e8.v vluxei32.v th.vlxe.v th.vsse.v",
		target.FloatMulAdd: "vfmacc.vf th.vfmacc.vf",
		target.Float:       "vfmv.f.s vfmv.s.f vmflt.vv",
		target.Reduction:   "vredsum.vs vwredsum.vs vfredmax.vs",
	} {
		for name := range strings.FieldsSeq(names) {
			assert.Equal(t, class, target.ClassOf(riscv.LookupGNU(name)), name)
		}
	}
}

// TestX60AgreesWithLLVM compares how long an instruction of each arithmetic class holds its unit.
func TestX60AgreesWithLLVM(t *testing.T) {
	instructions := []string{
		"vadd.vv v8, v16, v24", "vmax.vv v8, v16, v24", "vsadd.vv v8, v16, v24", "vmacc.vx v8, a1, v16",
		"vwmacc.vx v8, a1, v16", "vwadd.wv v8, v16, v24", "vnclip.wi v8, v16, 0", "vsext.vf2 v8, v16",
		"vsmul.vx v8, v16, a1", "vdiv.vv v8, v16, v24", "vrgather.vv v8, v16, v24",
		"vfadd.vv v8, v16, v24", "vfmacc.vf v8, f1, v16", "vfwmacc.vf v8, f1, v16", "vfwadd.vv v8, v16, v24",
		"vfcvt.x.f.v v8, v16", "vfwcvt.f.f.v v8, v16", "vfncvt.f.f.w v8, v16",
	}
	core, _ := target.LookupCore("x60")
	// The columns are micro-operations, latency and reciprocal throughput.
	line := regexp.MustCompile(`(?m)^ \d+ +\d+ +(\d+)\.00 .* (v\w+\.\S+)`)
	for _, lmul := range []int{1, 2, 4} {
		file := filepath.Join(t.TempDir(), "body.s")
		source := fmt.Sprintf("vsetvli a0, a0, e16, m%d, ta, ma\n%s\n", lmul, strings.Join(instructions, "\n"))
		require.NoError(t, os.WriteFile(file, []byte(source), 0o666))
		report := asmtest.LLVMMCA.Run(t, "-mtriple=riscv64", "-mcpu="+core.MCAName, "-all-views=false",
			"-instruction-info", file)
		rows := line.FindAllStringSubmatch(report, -1)
		require.Len(t, rows, len(instructions))
		for _, row := range rows {
			timing := core.Timing(target.ClassOf(riscv.LookupGNU(row[2])), lmul)
			want, _ := strconv.Atoi(row[1])
			assert.InEpsilon(t, want, timing.Busy, 0.1, "%s at LMUL %d", row[2], lmul)
		}
	}
}
