package riscv

// Union returns the extensions that are in isa or in other.
func (isa ISA) Union(other ISA) ISA {
	for i, bits := range other.set {
		isa.set[i] |= bits
	}
	return isa
}
