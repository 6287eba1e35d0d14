// Package examples has six functions on bytes, each written once with the vector
// builder. Their source is in the folder gen, one file for each, and is meant to
// be copied. The other files here are what that program generates.
package examples

//go:generate go run ./gen .
