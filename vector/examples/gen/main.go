// Gen writes package examples into the folder that its argument names.
package main

import (
	"log"
	"os"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/gopkg"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen DIR")
	}
	p := vector.NewPackage("examples")
	base64(p)
	chaCha20(p)
	dot(p)
	grey(p)
	hex(p)
	utf8(p)
	if err := gopkg.Write(os.Args[1], p); err != nil {
		log.Fatal(err)
	}
}
