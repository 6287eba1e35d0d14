// This program prints four sizes in bytes: its growth at the most within New and after it, the size
// to which the collector lets garbage grow, and its growth at the most while it abandons instances.
package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"check/net"
)

func status(field string) (bytes int) {
	text, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(text), field+":")
	fmt.Sscan(rest, &bytes)
	return bytes << 10
}

func main() {
	before := status("VmRSS")
	m := net.New()
	fmt.Println(status("VmHWM")-before, status("VmRSS")-before)

	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	fmt.Println(stats.NextGC)

	for range 12 {
		net.New()
	}
	fmt.Println(status("VmHWM") - before)

	x, y := make([]float32, net.Inputs()[0].Len), make([]float32, net.Outputs()[0].Len)
	if err := m.Run(x, y); err != nil {
		panic(err)
	}
}
