//go:build !linux

package main

import "math"

func addressSpace() int64 { return math.MaxInt64 }
