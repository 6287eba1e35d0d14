//go:build !linux

package main

func useHugePages(int) {}

func mapFile(string, int) (string, bool) { return "", false }
