package main

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"
)

// A kernelProgress keeps a count on the terminal, once a second has passed.
type kernelProgress struct {
	onTerminal bool
	next       time.Time
	width      int // of the text that stands there
}

func newKernelProgress() *kernelProgress {
	return &kernelProgress{onTerminal: term.IsTerminal(int(os.Stderr.Fd())), next: time.Now().Add(time.Second)}
}

func (p *kernelProgress) update(doing string, done, total int) {
	const interval = 100 * time.Millisecond
	if !p.onTerminal || time.Now().Before(p.next) {
		return
	}
	text := fmt.Sprintf("%s kernels: %d of %d", doing, done, total)
	p.width = max(p.width, len(text))
	fmt.Fprintf(os.Stderr, "\r%-*s", p.width, text)
	p.next = time.Now().Add(interval)
}

// of returns update for one kind of work.
func (p *kernelProgress) of(doing string) func(done, total int) {
	return func(done, total int) { p.update(doing, done, total) }
}

// finish clears the count away.
func (p *kernelProgress) finish() {
	if p.width > 0 {
		fmt.Fprintf(os.Stderr, "\r%*s\r", p.width, "")
		p.width = 0
	}
}
