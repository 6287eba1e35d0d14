package vector

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

func parseSignature(f *ir.Func, signature string) error {
	name, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(signature), "func "), "(")
	if name = strings.TrimSpace(name); !token.IsIdentifier(name) || name == "_" || name == "init" {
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
	if f.Params, err = parseFields(fn.Params); err != nil {
		return err
	}
	if f.Results, err = parseFields(fn.Results); err != nil {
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

func parseFields(fields *ast.FieldList) ([]*ir.Param, error) {
	if fields == nil {
		return nil, nil
	}
	var params []*ir.Param
	for _, field := range fields.List {
		typ, err := parseType(types.ExprString(field.Type))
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

func parseType(spelled string) (ir.Param, error) {
	if spelled == "string" {
		return ir.Param{Elem: ir.Uint8, Form: ir.Slice, IsString: true}, nil
	}
	form, elem := ir.ByValue, spelled
	if e, ok := strings.CutPrefix(spelled, "[]"); ok {
		form, elem = ir.Slice, e
	} else if e, ok := strings.CutPrefix(spelled, "*"); ok {
		form, elem = ir.Pointer, e
	}
	e := ir.ElemNamed(elem)
	if e == ir.Invalid || e == ir.Bool && form != ir.ByValue {
		return ir.Param{}, fmt.Errorf("type %s is not a number, a bool, a string, or a slice of or pointer to numbers", spelled)
	}
	return ir.Param{Elem: e, Form: form}, nil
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
