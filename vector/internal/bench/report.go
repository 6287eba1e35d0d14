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
)

// A table is a suite that has been measured.
type table struct {
	suite
	rows []row
}

// markdown returns text that also reads well on a terminal.
func (t table) markdown() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	line := func(first string, cells func(cpu int) [3]string) {
		fmt.Fprintf(w, "| %s\t", first)
		for cpu := range t.cpus {
			for _, cell := range cells(cpu) {
				fmt.Fprintf(w, "| %s\t", cell)
			}
		}
		fmt.Fprintln(w, "|")
	}
	line("Workload", func(cpu int) [3]string { return [3]string{t.cpus[cpu].Name, "Best peer", "Gain"} })
	line("---", func(int) [3]string { return [3]string{"--:", "--:", "--:"} })
	for _, r := range t.rows {
		line(r.name, func(cpu int) [3]string {
			c := r.results[cpu]
			return [3]string{grouped(c.ours), c.peer + " " + grouped(c.theirs), times(c.gain())}
		})
	}
	line("geometric mean", func(cpu int) [3]string { return [3]string{2: times(t.meanGain(cpu))} })
	w.Flush()
	return text.String()
}

func (t table) meanGain(cpu int) float64 {
	sum := 0.0
	for _, r := range t.rows {
		sum += math.Log(r.results[cpu].gain())
	}
	return math.Exp(sum / float64(len(t.rows)))
}

func times(gain float64) string { return fmt.Sprintf("%.2fx", gain) }

// grouped returns n with commas between the thousands.
func grouped(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// Each table of a page lies between these lines, of which the first has its name.
const tableStart, tableEnd = "<!-- table: %s -->\n", "<!-- end of table -->\n"

// rewrite replaces tables of a Markdown page. That of the whole models also gives the chart with the page's name.
func rewrite(page string, tables []table) error {
	old, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	text := strings.ReplaceAll(string(old), "\r\n", "\n")
	for _, t := range tables {
		start := fmt.Sprintf(tableStart, t.name)
		before, rest, _ := strings.Cut(text, start)
		_, after, found := strings.Cut(rest, tableEnd)
		if !found {
			return fmt.Errorf("%s lacks the lines %q and %q", page, start, tableEnd)
		}
		text = before + start + "\n" + t.markdown() + "\n" + tableEnd + after
	}
	if tables[0].charged {
		if err := writeText(strings.TrimSuffix(page, ".md")+".svg", tables[0].chart()); err != nil {
			return err
		}
	}
	return writeText(page, text)
}

func writeText(path, text string) error {
	return outfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// recordPath is the file, from the root of the checkout, with the figures that the tests hold the layers to.
const recordPath = "vector/internal/bench/record.csv"

// record returns the text of that file.
func record(tables []table) string {
	text := "workload,cpu,cycles,charged\n"
	for _, t := range tables {
		if t.charged {
			continue
		}
		for _, r := range t.rows {
			for i, c := range r.results {
				text += fmt.Sprintf("%s,%s,%d,%d\n", r.name, t.cpus[i].Name, c.cost.Cycles, c.cost.Charged)
			}
		}
	}
	return text
}
