package main

import (
	"fmt"
	"strings"
)

// chart draws the gain of each workload on the first core as a bar, with a line where the best peer is.
func (t table) chart() string {
	const width, left, right, top, bar, pitch = 720, 130, 130, 48, 18, 26
	longest := 1.0
	for _, r := range t.rows {
		longest = max(longest, r.results[0].gain())
	}
	scale := (width - left - right) / longest
	bottom := top + len(t.rows)*pitch
	height := bottom + pitch

	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d"`, width, height)
	svg.WriteString(` font-family="sans-serif" font-size="12">` + "\n")
	box := func(x, y, width, height int, colour string) {
		fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n", x, y, width, height, colour)
	}
	label := func(x, y int, style, text string) {
		fmt.Fprintf(&svg, `<text x="%d" y="%d"%s>%s</text>`+"\n", x, y, style, text)
	}
	box(0, 0, width, height, "white")
	title := "The best peer's modelled cost over rvasm's, on " + t.cpus[0].Name
	label(left, pitch, ` font-size="14" font-weight="bold"`, title)
	for i, r := range t.rows {
		const gap, baseline = 8, 13
		c, y := r.results[0], top+i*pitch
		length := int(scale * c.gain())
		label(left-gap, y+baseline, ` text-anchor="end"`, r.name)
		box(left, y, length, bar, "#0072b2")
		label(left+length+gap, y+baseline, "", times(c.gain())+" "+c.peer)
	}
	even := left + int(scale)
	box(even, top, 2, bottom-top, "#e69f00")
	label(even, bottom+bar, ` text-anchor="middle"`, "as fast as the peer")
	return svg.String() + "</svg>\n"
}
