package asmtest

import (
	"math/rand/v2"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// RandomProg returns the machine instruction or alias as with random operands
// that [riscv.Encode] accepts in that syntax. A branch has a distance, not a Target.
func RandomProg(rng *rand.Rand, as obj.As, syntax riscv.Syntax) *obj.Prog {
	if riscv.Info(as).Size == 0 {
		panic("asmtest: " + syntax.Mnemonic(as) + " is not a machine instruction")
	}
	for {
		p := RandomOperands(rng, as)
		if _, err := riscv.Encode(p, syntax); err == nil {
			return p
		}
	}
}

// RandomOperands returns as with a random value in each operand's own range.
// Together they may be illegal: ends of ranges and equal registers come often.
func RandomOperands(rng *rand.Rand, as obj.As) *obj.Prog {
	p := &obj.Prog{As: as}
	favourite := rng.IntN(32)
	register := func(o *riscv.Operand) obj.Reg {
		for {
			compressible, aligned := 8+rng.IntN(8), 8*rng.IntN(4)
			numbers := [...]int{0, 2, favourite, favourite, compressible, aligned, rng.IntN(32), rng.IntN(32)}
			r := o.RegClass().Reg(numbers[rng.IntN(len(numbers))])
			if o.Allows(r) {
				return r
			}
		}
	}
	operands := riscv.Info(as).Operands
	for i := range operands {
		o := &operands[i]
		switch o.Class {
		case riscv.ClassX, riscv.ClassF, riscv.ClassV, riscv.ClassCarry:
			o.Set(p, obj.RegAddr(register(o)))
		case riscv.ClassMask:
			p.Reg3 = [...]obj.Reg{obj.REG_NONE, riscv.REG_V0}[rng.IntN(2)]
		case riscv.ClassMem:
			o.Set(p, obj.MemAddr(register(o), randomConst(rng, o)))
		case riscv.ClassTarget:
			o.Set(p, obj.Addr{Type: obj.TYPE_BRANCH, Offset: randomConst(rng, o)})
		case riscv.ClassVType:
			o.Set(p, RandomVType(rng).Addr())
		case riscv.ClassTHeadVType:
			o.Set(p, obj.ConstAddr(rng.Int64N(128)))
		case riscv.ClassStackAdj:
			o.Set(p, obj.ConstAddr(16*(rng.Int64N(21)-10)))
		default:
			o.Set(p, obj.ConstAddr(randomConst(rng, o)))
		}
	}
	return p
}

// RandomVType returns a vtype that has a spelling, though a machine may not support it.
func RandomVType(rng *rand.Rand) riscv.VType {
	return riscv.NewVType(riscv.SEW(rng.IntN(4)), riscv.MF8+riscv.LMUL(rng.IntN(7)), riscv.Policy(rng.IntN(4))*riscv.TA)
}

func randomConst(rng *rand.Rand, o *riscv.Operand) int64 {
	least, greatest, step := o.Range()
	small := (rng.Int64N(80) - 40) << rng.IntN(5) &^ (step - 1)
	anywhere := least + step*rng.Int64N((greatest-least)/step+1)
	v := [...]int64{least, greatest, 0, small, small, anywhere, anywhere, anywhere}[rng.IntN(8)]
	if v < least || v > greatest {
		return anywhere
	}
	return v
}
