package port

import (
	"debug/elf"
	"fmt"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/gnu"
)

// A strength says which of several definitions of a global name counts, as in a linker.
type strength uint8

const (
	undefined strength = iota
	weak
	common
	strong
)

func strengthOf(s *gnu.Symbol) strength {
	switch {
	case s.Sect == nil && s.Size == 0:
		return undefined
	case s.Sect == nil:
		return common
	case s.Bind == elf.STB_WEAK:
		return weak
	}
	return strong
}

func isLocal(s *gnu.Symbol) bool { return s.Bind == elf.STB_LOCAL && strengthOf(s) != undefined }

// link makes each symbol of the assembled programs that is not local lie where its definition does.
func link(ctxt *obj.Link, programs []*gnu.Program) {
	definitions := map[string]*gnu.Symbol{}
	for _, program := range programs {
		for _, s := range program.Symbols {
			if isLocal(s) || strengthOf(s) == undefined {
				continue
			}
			old := definitions[s.Name]
			switch {
			case old == nil || strengthOf(s) > strengthOf(old):
				definitions[s.Name] = s
			case strengthOf(s) == common && strengthOf(old) == common:
				old.Size = max(old.Size, s.Size)
			case strengthOf(s) == strong:
				ctxt.Errorf(s.Pos, "%s is already defined at %s:%d", s.Name, ctxt.FileName(old.Pos.File), old.Pos.Line)
			}
		}
	}
	for _, program := range programs {
		for _, s := range program.Symbols {
			definition := definitions[s.Name]
			if definition != nil && definition != s && !isLocal(s) {
				place, _ := locate(&definition.LSym, 0)
				s.Sect, s.Value, s.Size, s.Pos = place.section, place.offset, definition.Size, definition.Pos
			}
		}
	}
}

// findFunction returns the symbol and the first instruction of the function
// with that name: the global one, or else the only local one.
func (c *code) findFunction(name string) (*gnu.Symbol, *node, error) {
	var found []*gnu.Symbol
	for _, program := range c.programs {
		s := program.Lookup(name)
		switch {
		case s == nil || c.at(s.Sect, s.Value) == nil:
		case isLocal(s):
			found = append(found, s)
		default:
			return s, c.at(s.Sect, s.Value), nil
		}
	}
	switch len(found) {
	case 0:
		return nil, nil, fmt.Errorf("there is no function %s", name)
	case 1:
		return found[0], c.at(found[0].Sect, found[0].Value), nil
	}
	return nil, nil, fmt.Errorf("%d files have a local function %s; make one of them global", len(found), name)
}
