package graph

import (
	"cmp"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
)

const (
	// The filters that Winograd's algorithm transforms may add this part of a model's weights to
	// its memory, which leaves room for the arena within half as much again. A small model may add leastGrowth.
	growthShare = 0.2
	leastGrowth = 16 << 20

	// leastWinogradGain is the part of its time that Winograd's algorithm must save for a layer to stay out of chains.
	leastWinogradGain = 0.15
)

// An offer is one step toward the fastest way to do a convolution.
type offer struct {
	*task
	bytes int     // that its packed weights then take beyond the plain ones
	rate  float64 // the cycles that it saves for each byte more than the offer before it takes
}

// budgetWinograd shares the memory that transformed filters may take among the layers,
// first to those that gain most from it.
func (c *compiler) budgetWinograd() {
	var offers []offer
	weights, wanted := 0, 0
	for _, t := range c.tasks {
		constants, _ := t.touchedBytes()
		weights += constants
		if t.mayUseWinograd() {
			wanted += conv.MaxWinogradGrowth * constants
		}
	}
	budget := max(int(growthShare*float64(weights)), leastGrowth)
	if wanted <= budget {
		return
	}
	for _, t := range c.tasks {
		if t.mayUseWinograd() {
			offers = append(offers, t.offers()...)
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.rate, a.rate) })
	granted := map[*task]int{}
	for _, o := range offers {
		if o.bytes-granted[o.task] <= budget && o.bytes > granted[o.task] {
			budget -= o.bytes - granted[o.task]
			granted[o.task] = o.bytes
		}
	}
	for _, t := range c.tasks {
		if t.mayUseWinograd() {
			limited := t.op.(conv.Conv)
			limited.MaxGrowth, limited.Direct = granted[t], granted[t] == 0
			t.op = limited
		}
	}
}

// offers returns the ways to speed t up, by rising memory.
func (t *task) offers() (offers []offer) {
	trades := t.op.(conv.Conv).Trades(t.call())
	for i, trade := range trades[1:] {
		growth := trade.Growth - trades[i].Growth
		offers = append(offers, offer{t, trade.Growth, (trades[i].Cycles - trade.Cycles) / float64(growth)})
	}
	return offers
}

// prefersWinograd reports whether t is a convolution that gains more from that algorithm than it could from a chain.
func (t *task) prefersWinograd() bool {
	if !t.mayUseWinograd() {
		return false
	}
	trades := t.op.(conv.Conv).Trades(t.call())
	return trades[len(trades)-1].Cycles < (1-leastWinogradGain)*trades[0].Cycles
}
