package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector/kernel"
)

// An epilogue is the value of the flag -epilogue.
type epilogue struct {
	expr     *kernel.Expr
	operands []string // as written, in order of first use
}

const perChannel = "[c]"

func (e *epilogue) parse(text string) error {
	node, err := parser.ParseExpr(text)
	if err != nil {
		return err
	}
	*e = epilogue{}
	e.expr, err = e.convert(node)
	return err
}

// over returns the epilogue for a result with the given strides, whose last axis is the channels.
func (e epilogue) over(result kernel.Strides) kernel.Epilogue {
	converted := kernel.Epilogue{Expr: e.expr}
	for _, name := range e.operands {
		strides := result
		if strings.HasSuffix(name, perChannel) {
			strides = append(make(kernel.Strides, len(result)-1), 1)
		}
		converted.Operands = append(converted.Operands, strides)
	}
	return converted
}

func (e *epilogue) convert(node ast.Expr) (*kernel.Expr, error) {
	text := types.ExprString(node)
	if number, err := strconv.ParseFloat(text, 32); err == nil {
		return kernel.Const(float32(number)), nil
	}
	switch node := node.(type) {
	case *ast.ParenExpr:
		return e.convert(node.X)
	case *ast.Ident, *ast.IndexExpr:
		if text == "x" {
			return kernel.Result(), nil
		}
		name := strings.TrimSuffix(text, perChannel)
		if token.IsIdentifier(name) && name != "x" {
			return e.operand(text)
		}
	case *ast.UnaryExpr:
		return e.apply(node.Op.String(), node.X)
	case *ast.BinaryExpr:
		return e.apply(node.Op.String(), node.X, node.Y)
	case *ast.CallExpr:
		return e.apply(types.ExprString(node.Fun), node.Args...)
	}
	return nil, fmt.Errorf("%s is not a float32, x, NAME or NAME[c]", text)
}

func (e *epilogue) operand(text string) (*kernel.Expr, error) {
	if unaryOperations()[text] != nil {
		return nil, fmt.Errorf("%s is a function; write %[1]s(x)", text)
	}
	if !slices.Contains(e.operands, text) {
		e.operands = append(e.operands, text)
	}
	return kernel.Operand(slices.Index(e.operands, text)), nil
}

func unaryOperations() map[string]func(x *kernel.Expr) *kernel.Expr {
	return map[string]func(x *kernel.Expr) *kernel.Expr{
		"-": kernel.Neg, "relu": kernel.Relu, "abs": kernel.Abs, "sqrt": kernel.Sqrt, "exp": kernel.Exp,
		"log": kernel.Log, "sigmoid": kernel.Sigmoid, "tanh": kernel.Tanh, "erf": kernel.Erf,
	}
}

func (e *epilogue) apply(name string, nodes ...ast.Expr) (*kernel.Expr, error) {
	args := make([]*kernel.Expr, len(nodes))
	for i, node := range nodes {
		var err error
		if args[i], err = e.convert(node); err != nil {
			return nil, err
		}
	}
	binary := map[string]func(x, y *kernel.Expr) *kernel.Expr{
		"+": kernel.Add, "-": kernel.Sub, "*": kernel.Mul, "/": kernel.Div,
		"min": kernel.Min, "max": kernel.Max, "prelu": kernel.PRelu,
	}[name]
	switch unary := unaryOperations()[name]; {
	case len(args) == 1 && unary != nil:
		return unary(args[0]), nil
	case len(args) == 2 && binary != nil:
		return binary(args[0], args[1]), nil
	case unary != nil || binary != nil:
		return nil, fmt.Errorf("%s has the wrong number of arguments", name)
	}
	return nil, fmt.Errorf("there is no operation %s", name)
}
