package workload

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// BuildRvasm builds the command and returns its path.
func BuildRvasm(b *testing.B) string {
	path := filepath.Join(b.TempDir(), "rvasm")
	build := exec.Command("go", "build", "-o", path, "github.com/rvasm/rvasm/cmd/rvasm")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return path
}

// A Runner is a command that assembles a program.
type Runner struct {
	Name    string
	Command func() *exec.Cmd
}

// Race runs the commands in turn, so that all meet the same load, and reports
// each one's median CPU time (user and system) and, if GNU time is installed, peak memory.
func Race(b *testing.B, runners ...Runner) {
	times := make([][]float64, len(runners))
	for b.Loop() {
		for i, r := range runners {
			state := run(b, r.Command())
			times[i] = append(times[i], (state.UserTime()+state.SystemTime()).Seconds()*1000)
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, r := range runners {
		slices.Sort(times[i])
		b.ReportMetric(times[i][len(times[i])/2], r.Name+"-ms")
		if mib, ok := peakMiB(b, r.Command()); ok {
			b.ReportMetric(mib, r.Name+"-MiB")
		}
	}
}

func run(b *testing.B, cmd *exec.Cmd) *os.ProcessState {
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return cmd.ProcessState
}

// peakMiB goes through GNU time, since a child of this process would inherit its peak.
func peakMiB(b *testing.B, cmd *exec.Cmd) (float64, bool) {
	gnuTime, err := exec.LookPath("time")
	if err != nil {
		return 0, false
	}
	report := filepath.Join(b.TempDir(), "peak")
	cmd.Args = append([]string{gnuTime, "-f", "%M", "-o", report, cmd.Path}, cmd.Args[1:]...)
	cmd.Path = gnuTime
	if cmd.Run() != nil {
		return 0, false // another system's time
	}
	text, _ := os.ReadFile(report)
	kib, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	return kib / 1024, err == nil
}
