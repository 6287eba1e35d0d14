//go:build !unix

package asmtest

import "testing"

func guardedPages(_ testing.TB, size int) []byte { return make([]byte, size) }
