package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/cost"
)

// table returns the rows as Markdown that also reads well on a terminal.
func table(rows []row) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	line := func(first string, cells func(i int, cpu cost.CPU) [3]string) {
		fmt.Fprintf(w, "| %s\t", first)
		for i, cpu := range cost.CPUs() {
			for _, cell := range cells(i, cpu) {
				fmt.Fprintf(w, "| %s\t", cell)
			}
		}
		fmt.Fprintln(w, "|")
	}
	line("Workload", func(_ int, cpu cost.CPU) [3]string { return [3]string{cpu.Name, "Best peer", "Gain"} })
	line("---", func(int, cost.CPU) [3]string { return [3]string{"--:", "--:", "--:"} })
	for _, r := range rows {
		line(r.name, func(i int, _ cost.CPU) [3]string {
			c := r.results[i]
			return [3]string{grouped(c.cycles), c.peer + " " + grouped(c.peerCycles), fmt.Sprintf("%.2fx", c.speedup())}
		})
	}
	line("geometric mean", func(i int, _ cost.CPU) [3]string {
		sum := 0.0
		for _, r := range rows {
			sum += math.Log(r.results[i].speedup())
		}
		return [3]string{2: fmt.Sprintf("%.2fx", math.Exp(sum/float64(len(rows))))}
	})
	w.Flush()
	return text.String()
}

// grouped returns n with commas between the thousands.
func grouped(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// chart draws a bar for each workload and CPU, with a line where the best peer is.
func chart(rows []row) string {
	const width, left, right, top, bar, gap = 760, 150, 60, 64, 11, 10
	colours := [...]string{"#0072b2", "#e69f00", "#009e73"}
	longest := 1.0
	for _, r := range rows {
		for _, c := range r.results {
			longest = max(longest, c.speedup())
		}
	}
	scale, pitch := (width-left-right)/longest, len(colours)*bar+gap
	bottom := top + len(rows)*pitch

	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d"`, width, bottom+24)
	svg.WriteString(` font-family="sans-serif" font-size="12">` + "\n")
	box := func(x, y int, width float64, height int, colour string) {
		fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/>`+"\n", x, y, width, height, colour)
	}
	label := func(x, y int, style, text string) {
		fmt.Fprintf(&svg, `<text x="%d" y="%d"%s>%s</text>`+"\n", x, y, style, text)
	}
	box(0, 0, width, bottom+24, "white")
	label(left, 22, ` font-size="14" font-weight="bold"`,
		"Modelled cycles of the best peer over rvasm's (longer is better)")
	for i, cpu := range cost.CPUs() {
		box(left+130*i, 36, bar, bar, colours[i])
		label(left+130*i+16, 46, "", cpu.Name)
	}
	even := left + int(scale)
	box(even, top-6, 1, bottom-top+6, "#555")
	label(even, bottom+14, ` text-anchor="middle"`, "best peer")
	for n, r := range rows {
		y := top + n*pitch
		label(left-8, y+20, ` text-anchor="end"`, r.name)
		for i, c := range r.results {
			box(left, y+i*bar, scale*c.speedup(), bar-1, colours[i])
			label(max(left+int(scale*c.speedup()), even)+4, y+i*bar+9, ` font-size="10"`,
				fmt.Sprintf("%.2fx", c.speedup()))
		}
	}
	return svg.String() + "</svg>\n"
}

// The table of a page lies between these lines.
const tableStart, tableEnd = "<!-- table: make bench -->\n", "<!-- end of table -->\n"

// rewrite replaces the table of a Markdown page, and the chart of the same name.
func rewrite(page string, rows []row) error {
	old, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(old), "\r\n", "\n"), tableStart)
	_, after, found := strings.Cut(rest, tableEnd)
	if !found {
		return fmt.Errorf("%s lacks the lines %q and %q", page, tableStart, tableEnd)
	}
	if err := writeText(strings.TrimSuffix(page, ".md")+".svg", chart(rows)); err != nil {
		return err
	}
	return writeText(page, before+tableStart+"\n"+table(rows)+"\n"+tableEnd+after)
}

func writeText(path, text string) error {
	return outfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// recordPath is the file, from the root of the checkout, with the figures that the tests hold the workloads to.
const recordPath = "vector/internal/bench/record.csv"

// record returns the text of that file.
func record(rows []row) string {
	text := "workload,cpu,cycles,charged\n"
	for _, r := range rows {
		for i, cpu := range cost.CPUs() {
			text += fmt.Sprintf("%s,%s,%d,%d\n", r.name, cpu.Name, r.results[i].cycles, r.results[i].charged)
		}
	}
	return text
}
