package gnu

import (
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu/internal/source"
)

// anyRegister takes a register's name in either case, or else takes nothing and returns REG_NONE.
func (sc *scanner) anyRegister() obj.Reg {
	rest := sc.s[sc.i:]
	if len(rest) > 1 && isDigit(rest[1]) {
		// A letter and one or two digits. Which of the two is hard to predict, so no branch asks.
		third := byte(0)
		if len(rest) > 2 {
			third = rest[2]
		}
		n, size := rest[1]-'0', 2
		two := n*10 + third - '0'
		if isDigit(third) {
			n, size = two, 3
		}
		r := numberedRegister(rest[0]|0x20, obj.Reg(n), false)
		if r == obj.REG_NONE || size == 3 && n < 10 || size < len(rest) && source.IsNameByte(rest[size]) {
			return obj.REG_NONE
		}
		sc.moveTo(sc.i + size)
		return r
	}
	end := sc.wordEnd()
	r := lookupRegister(sc.s[sc.i:end])
	if r != obj.REG_NONE {
		sc.moveTo(end)
	}
	return r
}

func lookupRegister(name string) obj.Reg {
	if len(name) < 2 || len(name) > 4 {
		return obj.REG_NONE
	}
	letter, digits := name[0]|0x20, name[1:]
	if isDigit(digits[0]) {
		return numberedRegister(letter, smallNumber(digits), false)
	}
	if letter == 'f' && len(digits) > 1 {
		return numberedRegister(digits[0]|0x20, smallNumber(digits[1:]), true)
	}
	switch strings.ToLower(name) {
	case "zero":
		return riscv.REG_ZERO
	case "ra":
		return riscv.REG_RA
	case "sp":
		return riscv.REG_SP
	case "gp":
		return riscv.REG_GP
	case "tp":
		return riscv.REG_TP
	case "fp":
		return riscv.REG_S0
	}
	return obj.REG_NONE
}

// smallNumber returns the value of one or two digits, or 99.
func smallNumber(s string) obj.Reg {
	switch {
	case len(s) == 1 && isDigit(s[0]):
		return obj.Reg(s[0] - '0')
	case len(s) == 2 && s[0]-'1' < 9 && isDigit(s[1]):
		return obj.Reg(s[0]-'0')*10 + obj.Reg(s[1]-'0')
	}
	return 99
}

// numberedRegister returns a register such as x5 or a0, or with float set such as fa0.
func numberedRegister(letter byte, n obj.Reg, float bool) obj.Reg {
	first := riscv.REG_X0
	if float {
		first = riscv.REG_F0
	}
	switch {
	case n > 31:
	case letter == 'x' && !float:
		return riscv.REG_X0 + n
	case letter == 'v' && !float:
		return riscv.REG_V0 + n
	case letter == 'f' && !float:
		return riscv.REG_F0 + n
	case letter == 'a' && n < 8:
		return first + 10 + n
	case letter == 's' && n < 2:
		return first + 8 + n
	case letter == 's' && n < 12:
		return first + 16 + n
	case letter != 't':
	case float && n < 8:
		return first + n
	case float && n < 12:
		return first + 20 + n
	case !float && n < 3:
		return first + 5 + n
	case !float && n < 7:
		return first + 25 + n
	}
	return obj.REG_NONE
}

func (p *parser) register(class riscv.Class) obj.Reg {
	start := p.i
	r := p.anyRegister()
	if riscv.RegClass(r) != class {
		p.i = start
		kinds := [...]string{riscv.ClassX: "an integer", riscv.ClassF: "a floating-point", riscv.ClassV: "a vector"}
		p.expected(kinds[class] + " register")
	}
	return r
}

func (p *parser) xreg() obj.Reg { return p.register(riscv.ClassX) }

// atRegister reports whether a register comes next.
func (sc scanner) atRegister() bool { return sc.anyRegister() != obj.REG_NONE }

// atBase reports whether a register in brackets comes next.
func (sc scanner) atBase() bool {
	return sc.accept('(') && sc.anyRegister() != obj.REG_NONE && sc.peek() == ')'
}

// registerList takes {ra, s0-sN} or {x1, x8-x9, x18-xN}, and returns its rlist.
func (p *parser) registerList() int64 {
	const onlyRA, withS10, all = 4, 15, 16
	// position counts through ra, s0, s1, s2 and so on.
	position := func() int64 {
		r := p.xreg()
		switch {
		case r == riscv.REG_RA:
			return onlyRA
		case r == riscv.REG_S0 || r == riscv.REG_S1:
			return onlyRA + 1 + int64(r-riscv.REG_S0)
		case riscv.REG_S2 <= r && r <= riscv.REG_S11:
			return onlyRA + 3 + int64(r-riscv.REG_S2)
		}
		return 0
	}
	p.expect('{')
	last, ok := int64(onlyRA-1), true
	p.list(func() {
		first := position()
		ok, last = ok && first == last+1, first
		if p.accept('-') {
			last = position()
			ok = ok && first > onlyRA && last > first
		}
	})
	p.expect('}')
	if !ok || last < onlyRA || last == withS10 {
		p.errorf("the list must be {ra}, {ra, s0} or {ra, s0-sN}, where N is not 10")
	}
	return min(last, all-1)
}
