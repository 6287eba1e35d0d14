package net

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// floatArguments returns the samples with their type.
func floatArguments() (args [][]float32) {
	for _, arg := range sampleArguments() {
		args = append(args, arg.([]float32))
	}
	return args
}

func TestDescriptions(t *testing.T) {
	Inputs()[1].Shape[0] = 0
	got, want := Inputs()[1], Tensor{"func", []int{16, 1, 1}, 16}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("input 1 is %v, want %v", got, want)
	}
	name := Inputs()[0].Name
	if name != "a\"`*/\n//go:generate x\r\u2028\xff%s{{.}}\\" {
		t.Errorf("input 0 is named %q", name)
	}
	outputs := Outputs()
	if len(outputs) != 2 || outputs[0].Len != 16*48*48 {
		t.Errorf("the outputs are %v", outputs)
	}
}

func TestBadArguments(t *testing.T) {
	m, a := New(), floatArguments()
	for want, err := range map[string]error{
		`"func" has length 15, but its shape [16 1 1] needs 16`: m.Run(a[0], a[1][1:], a[2], a[3]),
		"has length 0":    m.Run(a[0], a[1], nil, a[3]),
		`overlaps "func"`: m.Run(a[0], a[1], a[2], a[1]),
		`overlaps "t`:     m.Run(a[0], a[1], a[2], a[2][len(a[2])-16:]),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	adjacent := make([]float32, 32)
	if err := m.Run(a[0], adjacent[:16], a[2], adjacent[16:]); err != nil {
		t.Error(err)
	}
}

func TestRunAllocatesNothing(t *testing.T) {
	a := floatArguments()
	for _, m := range []*Model{New(), New(Threads(2))} {
		n := testing.AllocsPerRun(5, func() { m.Run(a[0], a[1], a[2], a[3]) })
		if n != 0 {
			t.Errorf("%v allocations on %d threads", n, m.instance.threads)
		}
	}
}

func TestAlignmentAndSharing(t *testing.T) {
	m := New()
	own, cloned := m.instance.buffers, m.Clone().instance.buffers
	if cloned[packedBuffer] != own[packedBuffer] || cloned[arenaBuffer] == own[arenaBuffer] {
		t.Error("a clone must share the weights and nothing else")
	}
	if (uintptr(cloned[packedBuffer].data)|uintptr(cloned[arenaBuffer].data))%64 != 0 {
		t.Error("the buffers do not start a cache line")
	}
}

func TestThreadsEnd(t *testing.T) {
	before := runtime.NumGoroutine()
	m := New(Threads(3))
	if m.instance.team == nil || m.instance.team.phases[0].helpers != 2 {
		t.Fatal("three threads are not in use")
	}
	for range 3 {
		compareModels(t, m, New(), within(0))
	}
	// A goroutine is counted for a moment after its last statement.
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("goroutines outlive the run")
		}
	}
}

func TestConcurrentRuns(t *testing.T) {
	m := New(Threads(2))
	want := floatArguments()
	if err := m.Run(want[0], want[1], want[2], want[3]); err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	for _, instance := range []*Model{m, m, m.Clone(), m.Clone(Threads(1))} {
		running.Go(func() {
			a := floatArguments()
			if err := instance.Run(a[0], a[1], a[2], a[3]); err != nil || !slices.Equal(a[2], want[2]) {
				t.Errorf("a run went wrong: %v", err)
			}
		})
	}
	running.Wait()
}
