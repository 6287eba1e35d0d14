// This program does with generated Go packages what main.c does with objects.
package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"testing"

	"m/conv"
	"m/many"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func input(n int) []float32 {
	x := make([]float32, n)
	check(binary.Read(os.Stdin, binary.LittleEndian, x))
	return x
}

func main() {
	image, weights, bias := input(conv.ImageLen), input(conv.WeightsLen), input(conv.BiasLen)
	out, again := make([]float32, conv.OutLen), make([]float32, conv.OutLen)
	k := conv.New()
	fmt.Println(conv.Backend())
	fmt.Println(k.Run(image, out))
	check(k.Pack(weights, bias))
	clear(weights)
	fmt.Println(k.Run(image[1:], out))
	fmt.Println(k.Run(image, image[1:][:conv.OutLen]))
	fmt.Println(testing.AllocsPerRun(1, func() { check(k.Run(image, out)) }))
	k.SetThreads(2)
	check(k.Run(image, again))
	fmt.Println(slices.Equal(out, again))

	product := make([]float32, many.OutLen)
	a, b := input(many.ALen), input(many.BLen)
	operand := func() []float32 { return input(35) }
	check(many.New().Run(a, b, operand(), operand(), operand(), operand(), operand(), operand(), operand(), product))
	results, err := binary.Append(nil, binary.LittleEndian, append(out, product...))
	check(err)
	check(os.WriteFile(os.Args[1], results, 0o666))
}
