// This program prints by how many bytes it has grown: at the most within New, after
// it, at the most while making garbage, and at the most while abandoning instances.
package main

import (
	"fmt"
	"os"
	"strings"

	"check/net"
)

func status(field string) (bytes int) {
	text, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(text), field+":")
	fmt.Sscan(rest, &bytes)
	return bytes << 10
}

var garbage []byte

func main() {
	before := status("VmRSS")
	m := net.New()
	fmt.Println(status("VmHWM")-before, status("VmRSS")-before)

	for range 5000 {
		garbage = []byte(strings.Repeat("x", 1<<14))
	}
	fmt.Println(status("VmHWM") - before)

	for range 12 {
		net.New()
	}
	fmt.Println(status("VmHWM") - before)

	x, y := make([]float32, net.Inputs()[0].Len), make([]float32, net.Outputs()[0].Len)
	if err := m.Run(x, y); err != nil {
		panic(err)
	}
}
