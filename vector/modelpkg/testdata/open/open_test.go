package net

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const width = 1 << 15

// A call holds the arguments of Run. The state is streamed in place, and the outputs that vary are as long as can be.
type call struct {
	state []float32
	kept  [8]bool
	ones  [9]int8
}

func (c *call) run(m *Model, ids ...int64) error {
	mask := [8]bool{true, true, true, true, true, true, true, true}
	return m.Run(ids, mask[:len(ids)], c.state, c.state, c.kept[:], c.ones[:], nil)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func setLength(t *testing.T, m *Model, n int) {
	must(t, m.SetShape("input_ids", n))
	must(t, m.SetShape("mask", n))
}

func TestShapesAndLoops(t *testing.T) {
	for _, m := range []*Model{New(), New(Threads(2))} {
		t.Log("the plan is", m.instance.plan.name)
		c := &call{state: slices.Repeat([]float32{1}, width)}
		for _, want := range []struct {
			ids  []int64
			next float32
			kept int
		}{{[]int64{3, 2, 3}, 27, 2}, {[]int64{0}, 54, 1}, {[]int64{1, 0, 0, 0, 0, 0, 0, -1}, 54<<8 + 1<<7 + 8, 4}} {
			setLength(t, m, len(want.ids))
			clear(c.kept[:])
			must(t, c.run(m, want.ids...))
			if slices.Min(c.state) != want.next || slices.Max(c.state) != want.next {
				t.Errorf("the state after %v is %v, want %v", want.ids, c.state[0], want.next)
			}
			ones := int(want.ids[0])
			shapes := []Tensor{{"kept", []int{want.kept}, want.kept}, {"ones", []int{ones}, ones},
				{"nothing", []int{0, 3}, 0}}
			got := m.Outputs()[1:]
			if !reflect.DeepEqual(got, shapes) || slices.Index(c.kept[:], false) != want.kept {
				t.Errorf("the outputs are %v with %v, want %v", got, c.kept, shapes)
			}
		}
	}
	if Outputs()[2].Len != 9 || New().Inputs()[0].Len != 8 {
		t.Error("the shapes do not start at the largest")
	}
}

func TestNothingAllocates(t *testing.T) {
	m, c, ids, mask := New(), &call{state: make([]float32, width)}, []int64{1, 2}, make([]bool, 2)
	n := testing.AllocsPerRun(2, func() {
		setLength(t, m, 2)
		must(t, m.Run(ids, mask, c.state, c.state, c.kept[:], c.ones[:], nil))
	})
	if n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestErrors(t *testing.T) {
	m, c := New(), &call{state: make([]float32, width)}
	expect := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	expect(m.SetShape("input_ids", 9), `net: "input_ids" cannot have the shape [9]; it takes [1..8]`)
	expect(m.SetShape("input_ids", 0), "it takes [1..8]")
	expect(m.SetShape("state", 1, width), "it takes [32768]")
	expect(m.SetShape("next", width), `there is no input "next"`)
	expect(c.run(m, 1, 2), `"input_ids" has length 2, but its shape [8] needs 8`)
	must(t, m.SetShape("input_ids", 2))
	expect(c.run(m, 1, 2), `net: ids and mask differ in length (the shapes are "input_ids" [2], "mask" [8])`)
	setLength(t, m, 2)
	expect(c.run(m, 1, 9), `net: Gather "look": an index is out of range`)
	must(t, c.run(m, 1, 8))

	ids, mask, both := []int64{1, 2}, make([]bool, 2), make([]float32, width+1)
	expect(m.Run(ids, mask, both[1:], both[:width], c.kept[:], c.ones[:], nil), `output "next" overlaps "state"`)
	expect(m.Run(ids, mask, c.state, c.state, mask, c.ones[:], nil), `output "kept" overlaps "mask"`)
	expect(m.Run(ids, mask, c.state, c.state, c.kept[:], c.ones[:8], nil),
		`"ones" has length 8, but its shape [9] needs 9`)

	weights, err := os.ReadFile(WeightsFile)
	must(t, err)
	other := filepath.Join(t.TempDir(), "other")
	_, err = Open(other)
	expect(err, "other")
	must(t, os.WriteFile(other, append(weights, 0), 0o666))
	_, err = Open(other)
	expect(err, "other is not the file that was generated with this code")
}
