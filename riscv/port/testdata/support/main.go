// This program calls each ported function that its package supports on this machine, and prints its name.
package main

import (
	"fmt"
	"runtime"
	"strings"

	"m/mixed"
	"m/thead"
)

var all = mixed.Supported()

func main() {
	try("Plain", mixed.PlainSupported, mixed.Plain)
	try("Count", mixed.CountSupported, mixed.Count)
	try("Half", mixed.HalfSupported, mixed.Half)
	try("AES", mixed.AESSupported, mixed.AES)
	try("Long", mixed.LongSupported, mixed.Long)
	try("Caller", mixed.CallerSupported, mixed.Caller)
	if all {
		fmt.Print("mixed ")
	}
	try("Weigh", thead.Supported, weigh)
	if runtime.GOARCH != "riscv64" {
		defer func() {
			if strings.Contains(fmt.Sprint(recover()), "PlainSupported") {
				fmt.Print("stub")
			}
		}()
		mixed.Plain()
	}
}

func try(name string, supported func() bool, run func()) {
	if supported() {
		fmt.Print(name, " ")
		run()
	}
}

func weigh() {
	x, w := make([]float32, 37), make([]int8, 37)
	for i := range x {
		x[i], w[i] = float32(-i-1), -2
	}
	fmt.Print(thead.Weigh(&x[0], &w[0], len(x)), " ")
}
