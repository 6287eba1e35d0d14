package port

// These keep a port within seconds and a 2 GB address space.
const (
	maxSourceBytes  = 32 << 20
	maxInstructions = 500_000   // in the source
	maxPorted       = 200_000   // instructions of GNU syntax in the output, with each copy of a helper
	maxComments     = 1_000_000 // later ones are left out
	maxDataBytes    = 8 << 20   // in the output, without variables that start as zero
)
