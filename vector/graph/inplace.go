package graph

import (
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
)

// A streaming model takes its state as inputs and gives the next state as outputs. This file lets the
// caller pass one slice for both. Nothing says which output continues which input, so any may continue any
// of its type and shape. No later pass may move a write of an output ahead of a read of an input.

// A kin is the inputs and the outputs of one type and shape, by their numbers.
type kin struct {
	inputs, outputs []int
	readers         int // the tasks that read its inputs, and have no turn yet
}

// maxKin bounds the inputs and the outputs of a kin, since each pair is listed. More are grouped in their order.
const maxKin = 128

// allowInPlace lists for each output the inputs whose slice it may be. In a model that can have a state beside
// its data, it makes that all of its kin. Any other model stays as it is, since a copy would only slow it down.
func (c *compiler) allowInPlace() {
	kins := c.kins()
	canHaveState := len(c.program.Inputs) > 1 && len(c.program.Outputs) > 1
	if canHaveState && len(kins) > 0 {
		c.writeOutputsLate(kins)
	}
	turns := c.portTurns()
	for _, k := range kins {
		for _, out := range k.outputs {
			safe := slices.DeleteFunc(slices.Clone(k.inputs), func(in int) bool { return c.overwrites(turns, out, in) })
			if canHaveState && len(safe) < len(k.inputs) {
				c.writeOutputLast(out)
				safe = k.inputs
			}
			if len(safe) > 0 {
				c.program.Outputs[out].InPlace = safe
			}
		}
	}
}

// kins returns those that have both inputs and outputs.
func (c *compiler) kins() (kins []*kin) {
	key := func(p model.Port) string { return fmt.Sprint(p.Type, p.Shape) }
	inputs, filling := map[string][]int{}, map[string]*kin{}
	for i, p := range c.program.Inputs {
		inputs[key(p)] = append(inputs[key(p)], i)
	}
	for i, p := range c.program.Outputs {
		k, rest := filling[key(p)], inputs[key(p)]
		if k == nil || len(k.outputs) == maxKin {
			if len(rest) == 0 {
				continue
			}
			k = &kin{inputs: rest[:min(len(rest), maxKin)]}
			filling[key(p)], inputs[key(p)] = k, rest[len(k.inputs):]
			kins = append(kins, k)
		}
		k.outputs = append(k.outputs, i)
	}
	return kins
}

// portTurns has the number of the last task that reads each input, and of the first that writes each output.
type portTurns struct{ lastRead, firstWrite []int }

func (c *compiler) portTurns() portTurns {
	turns := portTurns{
		lastRead:   slices.Repeat([]int{-1}, len(c.program.Inputs)),
		firstWrite: slices.Repeat([]int{len(c.tasks)}, len(c.program.Outputs)),
	}
	for i, t := range c.tasks {
		for _, in := range portsIn(model.InputSpace, t.reads()) {
			turns.lastRead[in] = i
		}
		for _, out := range portsIn(model.OutputSpace, t.out) {
			turns.firstWrite[out] = min(turns.firstWrite[out], i)
		}
	}
	return turns
}

// portsIn returns the numbers of the inputs, or of the outputs, that are among the views.
func portsIn(space model.Space, views []view) (ports []int) {
	for _, v := range views {
		if v.place.Space == space {
			ports = append(ports, v.place.Index)
		}
	}
	return ports
}

// overwrites reports whether an output, if it lay in an input's memory, could spoil what is still to be read there.
func (c *compiler) overwrites(turns portTurns, out, in int) bool {
	read, write := turns.lastRead[in], turns.firstWrite[out]
	if read != write {
		return read > write
	}
	t := c.tasks[read]
	for i, v := range t.reads() {
		if v.place.Space != model.InputSpace || v.place.Index != in {
			continue
		}
		early := i < len(t.in) && t.op.Traits().Inputs[i].Early
		v.buffer = t.out[0].buffer
		if !early && !(t.isMap() && v.equal(t.out[0])) {
			return true
		}
	}
	return false
}

// writeOutputLast has the tasks write an output to the arena, and copies it from there when all else is done.
func (c *compiler) writeOutputLast(out int) {
	staged := c.outputs[out]
	final := staged
	final.buffer = &buffer{elem: staged.elem, size: staged.size, place: staged.place}
	staged.place = model.Ref{Space: model.ArenaSpace}
	c.schedule(copyTask(final, staged))
}

// writeOutputsLate holds each task that writes an output back until the inputs of its kin
// have been read, as far as those reads do not depend on it. The other tasks keep their order.
func (c *compiler) writeOutputsLate(kins []*kin) {
	kinOfInput, kinOfOutput := map[int]*kin{}, map[int]*kin{}
	for _, k := range kins {
		for _, in := range k.inputs {
			kinOfInput[in] = k
		}
		for _, out := range k.outputs {
			kinOfOutput[out] = k
		}
	}
	kinsAmong := func(ports []int, of map[int]*kin) (list []*kin) {
		for _, port := range ports {
			if of[port] != nil && !slices.Contains(list, of[port]) {
				list = append(list, of[port])
			}
		}
		return list
	}
	reads, writes := make([][]*kin, len(c.tasks)), make([][]*kin, len(c.tasks))
	for i, t := range c.tasks {
		reads[i] = kinsAmong(portsIn(model.InputSpace, t.reads()), kinOfInput)
		writes[i] = kinsAmong(portsIn(model.OutputSpace, t.out), kinOfOutput)
		for _, k := range reads[i] {
			k.readers++
		}
	}
	harmless := func(i int) bool {
		return !slices.ContainsFunc(writes[i], func(k *kin) bool {
			return k.readers > 1 || k.readers == 1 && !slices.Contains(reads[i], k)
		})
	}
	c.reorder(func(ready []int) int {
		choice := max(slices.IndexFunc(ready, harmless), 0)
		for _, k := range reads[ready[choice]] {
			k.readers--
		}
		return choice
	})
}

// reorder gives the tasks new turns. For each, choose gets the old numbers of those
// that could run, in order, and returns the place of one in that list.
func (c *compiler) reorder(choose func(ready []int) int) {
	waits, followers := c.dependences()
	ready := slices.DeleteFunc(upTo(len(c.tasks)), func(i int) bool { return waits[i] > 0 })
	var order []*task
	for len(ready) > 0 {
		choice := choose(ready)
		next := ready[choice]
		ready = slices.Delete(ready, choice, choice+1)
		c.tasks[next].position = len(order)
		order = append(order, c.tasks[next])
		for _, i := range followers[next] {
			waits[i]--
			if waits[i] == 0 {
				place, _ := slices.BinarySearch(ready, i)
				ready = slices.Insert(ready, place, i)
			}
		}
	}
	c.tasks = order
}

// dependences returns for each task how many others it waits for, and which wait for it. The writers
// of a buffer keep their order. Any task may need a variable, so none passes one that writes a variable.
func (c *compiler) dependences() (waits []int, followers [][]int) {
	waits, followers = make([]int, len(c.tasks)), make([][]int, len(c.tasks))
	variables := new(buffer) // stands for all of them
	lastWriter := map[*buffer]int{}
	for i, t := range c.tasks {
		for _, v := range slices.Concat(t.reads(), t.out, []view{{buffer: variables}}) {
			if writer, ok := lastWriter[v.buffer]; ok {
				waits[i]++
				followers[writer] = append(followers[writer], i)
			}
		}
		for _, v := range t.out {
			lastWriter[v.buffer] = i
			if v.place.Space == model.VariableSpace {
				lastWriter[variables] = i
			}
		}
	}
	return waits, followers
}
