package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// largeSource is about the size whose assembly fills the 4 MiB at which the collector would first run.
	largeSource = 256 << 10
	// firstCollection is the size of the heap at which it runs instead.
	firstCollection = 192 << 20
	// laterGrowth is by how many percent the heap may grow between later collections.
	laterGrowth = 25
)

// collectLate puts off the first garbage collection until the heap is large.
// Nearly all that an assembly allocates stays in use, so an earlier one would gain nothing.
func collectLate() {
	debug.SetGCPercent(-1)
	limit := debug.SetMemoryLimit(firstCollection)
	runtime.AddCleanup(new([4]*byte), func(limit int64) {
		debug.SetGCPercent(laterGrowth)
		debug.SetMemoryLimit(limit)
	}, limit)
}

// totalSize returns the bytes in the files at paths, as far as that is known before they are read.
func totalSize(paths []string) (size int64) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return size
}
