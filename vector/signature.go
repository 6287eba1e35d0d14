package vector

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

func parseSignature(f *ir.Func, signature string) error {
	name, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(signature), "func "), "(")
	name = strings.TrimSpace(name)
	if !token.IsIdentifier(name) || name == "_" || name == "init" {
		return errors.New("want a function's name and then its parameters")
	}
	expr, err := parser.ParseExpr("func(" + rest)
	if err != nil {
		return err
	}
	fn, ok := expr.(*ast.FuncType)
	if !ok {
		return errors.New("want nothing after the results")
	}
	f.Name = name
	if f.Params, err = parseFields(f, fn.Params); err != nil {
		return err
	}
	if f.Results, err = parseFields(f, fn.Results); err != nil {
		return err
	}
	if err := checkNames(f); err != nil {
		return err
	}
	for _, p := range f.Params {
		switch p.Form {
		case ir.ByValue:
			p.Value = f.NewValue(ir.Arg, p.Elem, f.Body)
		case ir.Slice:
			p.Value = f.NewValue(ir.Arg, ir.Int, f.Body)
			p.Value.IsLength = true
		}
	}
	return nil
}

func parseFields(f *ir.Func, fields *ast.FieldList) ([]*ir.Param, error) {
	if fields == nil {
		return nil, nil
	}
	var params []*ir.Param
	for _, field := range fields.List {
		typ, err := parseType(f, types.ExprString(field.Type))
		if err != nil {
			return nil, err
		}
		if len(field.Names) == 0 {
			params = append(params, new(typ))
		}
		for _, name := range field.Names {
			typ.Name = name.Name
			params = append(params, new(typ))
		}
	}
	return params, nil
}

func parseType(f *ir.Func, spelled string) (ir.Param, error) {
	if spelled == "string" {
		return ir.Param{Elem: ir.Uint8, Form: ir.Slice, IsString: true}, nil
	}
	var p ir.Param
	split := strings.LastIndexAny(spelled, "*]") + 1
	prefix := spelled[:split]
	p.Elem = ir.ElemNamed(spelled[split:])
	length, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(prefix, "*["), "]"), 0, 31)
	switch {
	case prefix == "":
	case prefix == "*":
		p.Form = ir.Pointer
	case prefix == "[]":
		p.Form = ir.Slice
	case err == nil:
		p.Form, p.Value = ir.Array, f.NewConst(ir.Int, int64(length))
	default:
		p.Elem = ir.Invalid
	}
	if p.Elem == ir.Invalid {
		return p, fmt.Errorf("type %s is not a number, a bool or a string, "+
			"nor a slice of, a pointer to, or a pointer to an array of numbers or bools", spelled)
	}
	return p, nil
}

func checkNames(f *ir.Func) error {
	seen := map[string]bool{}
	for _, p := range f.Params {
		if p.Name == "" || p.Name == "_" {
			return errors.New("each parameter needs a name")
		}
		if seen[p.Name] {
			return fmt.Errorf("%s is declared twice", p.Name)
		}
		seen[p.Name] = true
	}
	for _, r := range f.Results {
		if r.Form != ir.ByValue {
			return fmt.Errorf("a result cannot be a %s", r.GoType())
		}
		if seen[r.Name] {
			return fmt.Errorf("%s is declared twice", r.Name)
		}
		seen[r.Name] = r.Name != "" && r.Name != "_"
	}
	return nil
}
