//go:build !linux

package main

func mapFile(string, int) (string, bool) { return "", false }
