package port

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/plan9"
)

// A Func names a function of the source and gives it a Go declaration.
type Func struct {
	symbol    string
	goName    string
	signature *types.Signature
	noEscape  bool // its author has promised that
	derived   bool // the signature is a guess from the code
}

// ParseFunc reads "sym=GoName(x *int32, n int) int32". Without "sym=", the symbol is the Go name.
// The types are built from Go's predeclared ones and unsafe.Pointer.
func ParseFunc(text string) (*Func, error) {
	symbol, declaration, named := strings.Cut(text, "=")
	if !named {
		declaration = text
	}
	fset := token.NewFileSet()
	const preamble = `package p; import "unsafe"; var _ unsafe.Pointer; func `
	file, err := parser.ParseFile(fset, "", preamble+declaration, 0)
	if err != nil || len(file.Decls) != 3 {
		return nil, errors.New("expected sym=GoName(parameters) results")
	}
	decl := file.Decls[2].(*ast.FuncDecl)
	name := decl.Name.Name
	isSpecial := name == "_" || name == "init" || name == "main"
	if decl.Body != nil || decl.Recv != nil || decl.Type.TypeParams != nil || isSpecial {
		return nil, errors.New("expected the name and signature of a plain function")
	}
	ast.Inspect(decl.Type, func(n ast.Node) bool {
		if field, ok := n.(*ast.Field); ok {
			for _, ident := range field.Names {
				if plan9.IsReserved(ident.Name) { // such as g, which an FP operand cannot name
					ident.Name += "_"
				}
			}
		}
		return true
	})
	config := types.Config{Importer: unsafeImporter{}, IgnoreFuncBodies: true}
	pkg, err := config.Check("p", fset, []*ast.File{file}, nil)
	if typeErr, ok := errors.AsType[types.Error](err); ok {
		return nil, errors.New(typeErr.Msg)
	}
	if !named {
		symbol = name
	}
	signature := pkg.Scope().Lookup(name).Type().(*types.Signature)
	return &Func{symbol: strings.TrimSpace(symbol), goName: name, signature: signature}, err
}

type unsafeImporter struct{}

func (unsafeImporter) Import(string) (*types.Package, error) { return types.Unsafe, nil }

func (f *Func) signatureText() string {
	return strings.TrimPrefix(types.TypeString(f.signature, nil), "func")
}

// declaration returns the function's declaration in Go. Its arguments may stay
// on the caller's stack unless it could keep or return a pointer.
func (f *Func) declaration(keepsPointers bool) string {
	text := fmt.Sprintf("\n// %s is the assembly function %s.\n", f.goName, clean(f.symbol))
	if f.derived {
		text += "// Its types follow from its operands. To choose them, declare it in another file and port again.\n"
	}
	for v := range f.signature.Results().Variables() {
		keepsPointers = keepsPointers || isPointer(v.Type())
	}
	for v := range f.signature.Params().Variables() {
		if pointer, ok := v.Type().(*types.Pointer); ok && !isPlainData(pointer.Elem()) {
			keepsPointers = true
		}
	}
	if !keepsPointers || f.noEscape {
		text += "//\n//go:noescape\n"
	}
	return text + "func " + f.goName + f.signatureText() + "\n"
}

// stub returns the function for the builds that lack its assembly.
func (f *Func) stub(pkg string) string {
	message := fmt.Sprintf("%s: this build has no %s; ask %[2]s%s first", pkg, f.goName, supported)
	return fmt.Sprintf("\n// %s panics, since this build lacks its assembly.\nfunc %[1]s%s {\npanic(%q)\n}\n",
		f.goName, f.signatureText(), message)
}

func (f *Func) usesUnsafe() bool { return strings.Contains(f.signatureText(), "unsafe.Pointer") }

func isPointer(t types.Type) bool {
	_, ok := t.(*types.Pointer)
	return ok || t == types.Typ[types.UnsafePointer]
}

// isPlainData reports whether t is a number or an array of them.
func isPlainData(t types.Type) bool {
	if array, ok := t.(*types.Array); ok {
		return isPlainData(array.Elem())
	}
	basic, ok := t.(*types.Basic)
	return ok && basic.Info()&(types.IsNumeric|types.IsBoolean) != 0
}

// A variable is an argument or a result, where ABI0 has it.
type variable struct {
	name         string
	typ          types.Type
	offset, size int64
}

// layOut returns the arguments and the results under the names that go vet expects.
func (f *Func) layOut() (args, results []variable, size int64) {
	sizes := types.SizesFor("gc", "riscv64")
	list := func(tuple *types.Tuple, unnamed string) (vars []variable) {
		for i := range tuple.Len() {
			v := variable{name: tuple.At(i).Name(), typ: tuple.At(i).Type()}
			if v.name == "" {
				v.name = unnamed
				if i > 0 {
					v.name += strconv.Itoa(i)
				}
			}
			v.offset, v.size = roundUp(size, sizes.Alignof(v.typ)), sizes.Sizeof(v.typ)
			vars = append(vars, v)
			size = v.offset + v.size
		}
		return vars
	}
	args = list(f.signature.Params(), "arg")
	if f.signature.Results().Len() > 0 {
		size = roundUp(size, 8)
	}
	results = list(f.signature.Results(), "ret")
	return args, results, size
}

func (f *Func) argsSize() int32 {
	_, _, size := f.layOut()
	return int32(size)
}

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }

// A transfer moves one variable between Go's frame and its place in the C convention.
type transfer struct {
	as    obj.As
	param obj.Addr
	reg   obj.Reg // or REG_NONE for the stack
}

// cConvention returns where C passes the arguments and the results (lp64d).
func (f *Func) cConvention() (args, results []transfer, err error) {
	argVars, resultVars, _ := f.layOut()
	taken := map[string]bool{}
	for _, v := range slices.Concat(argVars, resultVars) {
		if taken[v.name] {
			return nil, nil, fmt.Errorf("the name %s also stands for an unnamed parameter or result in assembly; "+
				"choose another", v.name)
		}
		taken[v.name] = v.name != "_"
	}
	if args, err = assign(argVars, false); err != nil {
		return nil, nil, err
	}
	if results, err = assign(resultVars, true); err != nil {
		return nil, nil, err
	}
	// Two results come back as a struct of two does, and C packs small integers together.
	packed := len(results) == 2 && results[1].reg == riscv.REG_A1 && resultVars[0].size+resultVars[1].size != 16
	if len(results) > 2 || packed {
		return nil, nil, errors.New("a C function returns one value, or two that are 64-bit or floating-point; " +
			"return the rest through pointers")
	}
	return args, results, nil
}

// The moves, by size in bytes.
var (
	signedMoves   = [...]obj.As{1: riscv.AMOVB, 2: riscv.AMOVH, 4: riscv.AMOVW, 8: riscv.AMOV}
	unsignedMoves = [...]obj.As{1: riscv.AMOVBU, 2: riscv.AMOVHU}
	floatMoves    = [...]obj.As{4: riscv.AMOVF, 8: riscv.AMOVD}
)

func assign(vars []variable, store bool) (list []transfer, err error) {
	nextX, nextF := riscv.REG_A0, riscv.REG_F10
	for _, v := range vars {
		var info types.BasicInfo
		if basic, ok := v.typ.(*types.Basic); ok {
			info = basic.Info()
		}
		if info&(types.IsInteger|types.IsBoolean|types.IsFloat) == 0 && !isPointer(v.typ) {
			return nil, fmt.Errorf("%s has type %v, which C lacks; "+
				"pass numbers and pointers, such as a slice's first element and its length", v.name, v.typ)
		}
		// C extends a 32-bit integer with its top bit, even an unsigned one.
		t := transfer{as: signedMoves[v.size], param: riscv.Param(v.name, v.offset)}
		if info&(types.IsUnsigned|types.IsBoolean) != 0 && v.size < 4 && !store {
			t.as = unsignedMoves[v.size]
		}
		switch {
		case info&types.IsFloat != 0 && nextF <= riscv.REG_F17:
			t.as, t.reg = floatMoves[v.size], nextF
			nextF++
		case nextX <= riscv.REG_A7:
			t.reg = nextX
			nextX++
		}
		list = append(list, t)
	}
	return list, nil
}
