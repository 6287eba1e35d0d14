package ir

import "fmt"

// A Param is a parameter, a result, or memory of the function's own.
type Param struct {
	Name     string
	Elem     Elem
	Form     Form
	IsString bool   // it is a Slice of bytes that cannot be stored to, and has no capacity
	Value    *Value // the scalar itself, or the length of a slice or an array

	Data []byte // the contents of a Table

	of    *Param // the parameter whose bytes this one is
	bytes *Param
}

// Form tells scalars, pointers and slices apart.
type Form uint8

// The forms of a parameter.
const (
	ByValue Form = iota
	Pointer
	Slice
	Array  // a pointer to one
	Table  // constant bytes, which are no parameter
	Buffer // elements in the frame, which are no parameter
)

// HasLength reports whether p is memory whose length is known.
func (p *Param) HasLength() bool { return p.Form >= Slice }

// IsLocal reports whether p belongs to the function.
func (p *Param) IsLocal() bool { return p.Form >= Table }

// IsConstant reports whether p cannot be stored to.
func (p *Param) IsConstant() bool { return p.IsString || p.Form == Table }

// Alignment returns what the address of p is a multiple of in vector code.
func (p *Param) Alignment() int64 {
	if p.IsLocal() {
		return Int64.Size()
	}
	return p.Declared().Elem.Size()
}

// GoType returns the parameter's type as Go spells it.
func (p *Param) GoType() string {
	switch {
	case p.IsString:
		return "string"
	case p.Form == Pointer:
		return "*" + p.Elem.GoName()
	case p.Form == Slice:
		return "[]" + p.Elem.GoName()
	case p.Form == Array:
		return fmt.Sprintf("*[%d]%s", p.Value.Bits, p.Elem.GoName())
	}
	return p.Elem.GoName()
}

// BytesOf returns the memory of p with bytes for its elements.
func (f *Func) BytesOf(p *Param) *Param {
	if p.Elem == Uint8 {
		return p
	}
	if p.bytes == nil {
		p.bytes = &Param{Name: p.Name, Elem: Uint8, Form: p.Form, of: p}
		if p.HasLength() {
			p.bytes.Value = f.NewSum(AffineOf(p.Value).Times(p.Elem.Size()))
		}
	}
	return p.bytes
}

// Declared returns the parameter of the signature that p is, or is the bytes of.
func (p *Param) Declared() *Param {
	if p.of != nil {
		return p.of
	}
	return p
}
