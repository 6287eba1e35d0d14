package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/target"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

const (
	// maxLinks bounds a chain, which keeps the search for chains linear.
	maxLinks = 40

	// turnShare is the part of the second cache that one turn of a chain may fill.
	turnShare = 0.7

	// stepCycles is the price of one more step. It is more than a call takes, since threads must meet after it.
	stepCycles = 400

	// bandedLoss is how much longer a kernel takes in bands, where its tiles are one row high and cannot span rows.
	bandedLoss = 0.02
)

// A segment is tasks that run as one chain, or a single task that runs alone.
type segment struct {
	tasks  int
	cut    cut
	cycles float64 // that the caches add to it and to all the tasks after it
}

// A chainer chooses chains by what they save in misses in some caches.
type chainer struct {
	target.Caches
	links []link // each task's, with no task if it cannot work in bands
	uses  map[*buffer]int
}

// formChains cuts the tasks into the segments with which the caches miss least.
func (c *compiler) formChains() {
	ch := chainer{Caches: c.caches, links: make([]link, len(c.tasks)), uses: countUses(c.tasks)}
	for i, t := range c.tasks {
		if l, ok := newLink(t); ok && !t.prefersWinograd() && !c.mayOverwriteInput(t) {
			ch.links[i] = l
		}
	}
	best := make([]segment, len(c.tasks)+1) // that starts at each task
	for i, t := range slices.Backward(c.tasks) {
		best[i] = segment{tasks: 1, cycles: ch.aloneCycles(t) + best[i+1].cycles}
		ch.grow(i, func(links *chain) {
			n := len(links.links)
			cut, cycles := ch.bestCut(links)
			if n > 1 && cycles+best[i+n].cycles < best[i].cycles {
				best[i] = segment{n, cut, cycles + best[i+n].cycles}
			}
		})
	}
	for i := 0; i < len(c.tasks); i += best[i].tasks {
		ch.grow(i, func(links *chain) {
			if best[i].tasks > 1 && len(links.links) == best[i].tasks {
				adopted := *links
				adopted.adopt(best[i].cut, ch.uses)
			}
		})
	}
}

// mayOverwriteInput reports whether t writes an output that the caller may give the slice of an input.
// A chain would start on it before all of that has been read.
func (c *compiler) mayOverwriteInput(t *task) bool {
	place := t.out[0].place
	return place.Space == model.OutputSpace && len(c.program.Outputs[place.Index].InPlace) > 0
}

// grow adds one task after the other to a chain, from the given one for as long as they fit, and visits it after each.
func (c chainer) grow(first int, visit func(*chain)) {
	ch := &chain{flows: map[*buffer]*flow{}}
	for _, l := range c.links[first:min(first+maxLinks, len(c.links))] {
		if l.task == nil || !ch.add(l) {
			return
		}
		visit(ch)
	}
}

// touchedBytes returns the size of what t reads and writes: of the constants, and of the rest.
func (t *task) touchedBytes() (constants, others int) {
	for _, v := range append(t.reads(), t.out...) {
		bytes := v.stored().count() * tensor.Size(v.elem)
		if v.isConstant() {
			constants += bytes
		} else {
			others += bytes
		}
	}
	return constants, others
}

// memoryCycles returns what it costs to pass some bytes of whole tensors through
// the second cache, during work that touches so many bytes in all.
func (c chainer) memoryCycles(bytes, touched int) float64 {
	const neighbours = 1.5 // a tensor must also outlast some of the work before or after
	lost := tile.Evicted(neighbours*float64(touched), float64(c.L2Bytes))
	return lost * float64(bytes) / float64(c.LineBytes) * float64(c.L2MissCycles)
}

func (c chainer) aloneCycles(t *task) float64 {
	constants, tensors := t.touchedBytes()
	return c.memoryCycles(tensors, constants+tensors)
}

// bestCut returns the cut with the most rows that fit in the cache together, and what the chain then costs.
func (c chainer) bestCut(ch *chain) (best cut, least float64) {
	least = tile.Never()
	for cut := ch.thinnest(); ch.countTurns(cut) > 1; cut.height += 1 + cut.height/4 {
		cycles, fits := c.chainCycles(ch, cut)
		if !fits {
			break
		}
		if cycles < least {
			best, least = cut, cycles
		}
		if cut.rows(firstPace) >= ch.links[0].out[0].shape[rowAxis] {
			break
		}
	}
	return best, least
}

func (c chainer) chainCycles(ch *chain, cut cut) (cycles float64, fits bool) {
	var (
		rolling, passing []int // the bytes that each buffer has in use during a turn
		whole            int   // those of the buffers that are no rings
		again            int   // those that each turn reads once more: weights, and the rows that bands share
	)
	rings := ch.rings(cut, c.uses)
	for b, f := range ch.flows {
		rows := f.ring(cut).Rows
		inUse := min(b.bytes(), f.rowBytes*rows)
		ring, isRing := rings[b]
		if isRing && !ring.Rolls {
			passing = append(passing, inUse)
		} else {
			rolling = append(rolling, inUse)
		}
		if !isRing {
			whole += min(b.bytes(), f.rowBytes*f.rows)
		}
	}
	weights := 0
	for _, l := range ch.links {
		constants, _ := l.touchedBytes()
		image := l.reaches[0]
		weights += constants
		again += max(image.Extent-image.Stride, 0) * image.count() / image.shape[rowAxis] * tensor.Size(image.elem)
		cycles += bandedLoss * float64(l.op.Work(l.call())) / conv.PeakMulAdds
	}
	// Rings that hold nothing between turns share their memory. As a rule two are in use at a time.
	slices.Sort(passing)
	inTurn := weights + sum(rolling) + sum(passing[max(len(passing)-2, 0):])
	perTurn := float64((weights+again)/c.LineBytes*c.L1MissCycles + stepCycles*len(ch.links))
	cycles += perTurn*float64(ch.countTurns(cut)-1) + c.memoryCycles(whole, whole+inTurn)
	return cycles, float64(inTurn) <= turnShare*float64(c.L2Bytes)
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}
