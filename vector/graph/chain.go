package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A chain is tasks that take turns at a few rows of their outputs, so that each finds its input in
// the cache. Each lags as far behind those before it as its window needs. A tensor that only the
// chain uses shrinks to a ring of the rows that are in use at one time.
type chain struct {
	links []link
	flows map[*buffer]*flow
	turns int // once it is adopted
}

// The axes of an image as windows see it, after that of the batch. A chain cuts the rows into bands.
const rowAxis, columnAxis, channelAxis = 1, 2, 3

// A link is a task of a chain.
type link struct {
	*task
	reaches []rowReach // of all that it reads by rows
	pace    int        // the rows of its output in each turn, relative to the other links
	lag     int        // in rows of its output
}

// A rowReach is a view with the rows of it that a row of its task's output needs.
type rowReach struct {
	view
	conv.Reach
}

// A flow is a buffer whose rows pass through a chain.
type flow struct {
	rows, pace int
	rowBytes   int  // that the links touch
	uses       int  // by the chain's links
	scattered  bool // a writer's rows are not those of the buffer, so no link can follow it

	// Of the links that write it, if there are any:
	written           bool
	leastLag, mostLag int

	// oldest is the first row that a link reads in the first turn, if the image had no top. Each turn moves it by pace.
	oldest int
}

// firstPace is that of a chain's first link. Each stride after that must divide what is left of it.
const firstPace = 64 * 9

// newLink returns t as a link, if it can work in bands.
func newLink(t *task) (_ link, ok bool) {
	banded, ok := t.op.(conv.Banded)
	if !ok || t.pinned {
		return link{}, false
	}
	image, operands, ok := banded.Reaches(t.call())
	l := link{task: t, reaches: []rowReach{{t.in[imageInput], image}}}
	for _, v := range t.operands {
		l.reaches = append(l.reaches, rowReach{v, operands})
	}
	return l, ok
}

// hasWholeRows reports whether the rows of the image v are those of its buffer, one after the other.
func (v view) hasWholeRows() bool {
	row := v.tensor().Slice(rowAxis, 0, 1, 1)
	low, high := row.Span()
	length := v.strides[rowAxis]
	return length*v.shape[rowAxis] == v.size && v.offset+low >= 0 && v.offset+high < length
}

// add appends a link, unless it cannot keep step with the chain.
func (ch *chain) add(l link) bool {
	l.pace = ch.paceFor(l)
	if l.pace == 0 {
		return false
	}
	for _, r := range l.reaches {
		f := ch.flows[r.buffer]
		if f == nil || !f.written {
			continue
		}
		if !f.takes(r.view, l.pace*r.Stride) {
			return false
		}
		ahead := f.mostLag + r.Extent - r.Pad - r.Stride // the rows that it needs beyond those written
		l.lag = max(l.lag, tensor.CeilDiv(max(ahead, 0), r.Stride))
	}
	for _, v := range l.in[weightsInput:] {
		if ch.flows[v.buffer] != nil {
			return false
		}
	}
	ch.noteFlows(l)
	ch.links = append(ch.links, l)
	return true
}

// paceFor returns the pace at which l keeps step with a buffer that it
// shares with the chain, or else with a link that has as many rows. Otherwise it is 0.
func (ch *chain) paceFor(l link) int {
	if len(ch.links) == 0 {
		return firstPace
	}
	for _, r := range l.reaches {
		f := ch.flows[r.buffer]
		if f != nil && f.pace%r.Stride == 0 && f.rows == r.shape[rowAxis] {
			return f.pace / r.Stride
		}
	}
	for _, other := range ch.links {
		if other.out[0].shape[rowAxis] == l.out[0].shape[rowAxis] {
			return other.pace
		}
	}
	return 0
}

// takes reports whether a view of f's buffer can go through it at a pace.
func (f *flow) takes(v view, pace int) bool {
	return !f.scattered && f.pace == pace && f.rows == v.shape[rowAxis] && v.hasWholeRows()
}

func (ch *chain) noteFlows(l link) {
	flowOf := func(v view, pace int) *flow {
		if ch.flows[v.buffer] == nil {
			ch.flows[v.buffer] = &flow{rows: v.shape[rowAxis], pace: pace}
		}
		f := ch.flows[v.buffer]
		f.uses++
		f.rowBytes = min(f.rowBytes+v.count()/v.shape[rowAxis]*tensor.Size(v.elem), v.bytes()/f.rows)
		return f
	}
	for _, r := range l.reaches {
		if r.varies(rowAxis) {
			f := flowOf(r.view, l.pace*r.Stride)
			f.oldest = min(f.oldest, -l.lag*r.Stride-r.Pad)
		}
	}
	f := flowOf(l.out[0], l.pace)
	if !f.written {
		f.written, f.leastLag = true, l.lag
	}
	f.scattered = !f.takes(l.out[0], l.pace)
	f.leastLag, f.mostLag = min(f.leastLag, l.lag), max(f.mostLag, l.lag)
	f.oldest = min(f.oldest, -l.lag)
}

// indexOf returns which link t is.
func (ch *chain) indexOf(t *task) int {
	return slices.IndexFunc(ch.links, func(l link) bool { return l.task == t })
}

// A cut gives the links of a chain their rows in each turn: pace/unit times height.
type cut struct{ unit, height int }

func (c cut) rows(pace int) int { return pace / c.unit * c.height }

// thinnest returns the cut with the fewest rows in a turn.
func (ch *chain) thinnest() cut {
	unit := firstPace
	for _, l := range ch.links {
		for rest := l.pace; rest != 0; {
			unit, rest = rest, unit%rest
		}
	}
	return cut{unit, 1}
}

// countTurns returns how many it takes until each link has done its last row.
func (ch *chain) countTurns(c cut) int {
	turns := 0
	for _, l := range ch.links {
		turns = max(turns, tensor.CeilDiv(l.out[0].shape[rowAxis]+l.lag, c.rows(l.pace)))
	}
	return turns
}

// ring returns the rows of a written flow that are in use during one turn.
func (f *flow) ring(c cut) tile.Ring {
	kept := -f.leastLag - f.oldest // from earlier turns
	if kept == 0 {
		return tile.Ring{Band: tile.Band{Rows: c.rows(f.pace), Lag: f.leastLag}}
	}
	return tile.Ring{Band: tile.Band{Rows: c.rows(f.pace) + kept}, Rolls: true}
}

// rings returns those of the buffers that nothing outside the chain uses, given how often each buffer is used in all.
func (ch *chain) rings(c cut, uses map[*buffer]int) map[*buffer]tile.Ring {
	rings := map[*buffer]tile.Ring{}
	for b, f := range ch.flows {
		if f.written && !f.scattered && b.inArena() && f.uses == uses[b] && f.ring(c).Rows < f.rows {
			rings[b] = f.ring(c)
		}
	}
	return rings
}

// adopt makes the tasks work in bands.
func (ch *chain) adopt(c cut, uses map[*buffer]int) {
	ch.turns = ch.countTurns(c)
	rings := ch.rings(c, uses)
	for b, ring := range rings {
		b.ring = ringMemory{elements: b.size / ch.flows[b].rows * ring.Rows, forOneTurn: !ring.Rolls}
	}
	for _, l := range ch.links {
		bands := conv.Bands{Image: rings[l.in[imageInput].buffer], Out: rings[l.out[0].buffer]}
		bands.Band = tile.Band{Rows: c.rows(l.pace), Lag: l.lag}
		for i, v := range l.operands {
			bands.Operands[i] = rings[v.buffer]
		}
		l.op, l.chain = l.op.(conv.Banded).InBands(bands), ch
	}
}

// A ringMemory is what a buffer takes of the arena if a chain keeps only a ring of its rows.
type ringMemory struct {
	elements   int
	forOneTurn bool // no row outlives the turn that writes it
}
