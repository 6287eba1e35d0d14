// This program does nothing but run a model, on its only goroutine and thread, until a timer fires.
package main

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"check/net"
)

func main() {
	runtime.GOMAXPROCS(1)
	m, x, y := net.New(), make([]float32, 1000), make([]float32, 1000)
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	for giveUp := time.Now().Add(20 * time.Second); ctx.Err() == nil; {
		if m.Run(x, y) != nil || time.Now().After(giveUp) {
			fmt.Println("starved")
			return
		}
	}
	fmt.Println(net.Backend(), "fired")
}
