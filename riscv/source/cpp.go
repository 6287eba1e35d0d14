package source

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/riscv/vet"
)

// IsForCPP reports whether the file's name tells a C compiler to preprocess it.
func (f File) IsForCPP() bool {
	ext := filepath.Ext(f.Name)
	return ext == ".S" || ext == ".sx"
}

// checkNoDirectives reports a directive of the C preprocessor, which GNU syntax
// would take for a comment. Only the two that no comment looks like count.
func (f File) checkNoDirectives(ctxt *obj.Link) bool {
	pos := obj.Pos{File: ctxt.File(f.Name)}
	for line := range strings.Lines(f.Text) {
		pos.Line++
		rest, ok := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !ok {
			continue
		}
		word, rest, _ := strings.Cut(strings.ReplaceAll(rest, "\t", " "), " ")
		if word == "endif" || word == "include" && strings.IndexAny(rest, `<"`) == 0 {
			ctxt.Errorf(pos, "this line is for the C preprocessor, which reads only a file whose name ends in .S")
			return false
		}
	}
	return true
}

// preprocess returns what the C compiler named by $CC makes of the file. Any
// target's will do, as its own macros are replaced by those of linux/riscv64.
func (f File) preprocess(ctxt *obj.Link, opts gnu.Options) string {
	args := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CC")), "cc"))
	args = append(args, "-E", "-x", "assembler-with-cpp", "-undef", "-w")
	for _, define := range append(targetMacros(opts.ISA), opts.Defines...) {
		args = append(args, "-D"+define)
	}
	for _, dir := range opts.IncludeDirs {
		args = append(args, "-I"+asPath(dir))
	}
	text, messages, err := output(exec.Command(args[0], append(args[1:], asPath(f.Name))...))
	if err == nil {
		return text
	}
	faults := cppError().FindAllStringSubmatch(messages, -1)
	for _, fault := range faults {
		line, _ := strconv.Atoi(fault[2])
		ctxt.Errorf(obj.Pos{File: ctxt.File(fault[1]), Line: int32(line)}, "%s", strings.TrimSpace(fault[3]))
	}
	if len(faults) == 0 {
		ctxt.Errorf(obj.Pos{File: ctxt.File(f.Name)}, "cannot run the C preprocessor, $CC or else cc: %s",
			strings.TrimSpace(err.Error()+"\n"+messages))
	}
	return ""
}

// cppError matches an error of gcc or clang, and gives its file, line and message.
var cppError = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(.+?):(\d{1,9}):(?:\d+:)? (?:fatal )?error: (.*)$`)
})

// asPath keeps a compiler from taking a path for an option or a file of options.
func asPath(path string) string {
	if path == "" || path[0] == '-' || path[0] == '@' {
		return "./" + path
	}
	return path
}

// output runs cmd, and stops it once it has written more than the assembler would read.
func output(cmd *exec.Cmd) (stdout, stderr string, err error) {
	var messages bytes.Buffer
	cmd.Stderr = &messages
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return "", "", err
	}
	if err := cmd.Start(); err != nil {
		return "", "", err
	}
	var text strings.Builder
	_, copyErr := io.Copy(&text, io.LimitReader(pipe, gnu.MaxFileSize+1))
	if text.Len() > gnu.MaxFileSize {
		copyErr = fmt.Errorf("it writes more than the limit of %d MiB", gnu.MaxFileSize>>20)
	}
	pipe.Close()
	waitErr := cmd.Wait()
	return text.String(), messages.String(), cmp.Or(copyErr, waitErr)
}

// extensionVersion matches an extension of a canonical ISA string, and gives its name and two version numbers.
var extensionVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.+?)(\d+)p(\d+)$`)
})

// targetMacros returns the macros that the RISC-V C API asks a compiler for linux/riscv64 to define.
func targetMacros(isa riscv.ISA) []string {
	macros := []string{
		"__riscv", "__riscv_xlen=64", "__riscv_flen=64", "__riscv_float_abi_double", "__riscv_arch_test",
		"__riscv_cmodel_medany", "__ELF__", "__linux__", "__unix__", "__LP64__", "_LP64", "__SIZEOF_POINTER__=8",
	}
	for ext := range strings.SplitSeq(strings.TrimPrefix(isa.String(), "rv64"), "_") {
		parts := extensionVersion().FindStringSubmatch(ext)
		if parts == nil {
			continue
		}
		major, _ := strconv.Atoi(parts[2])
		minor, _ := strconv.Atoi(parts[3])
		macros = append(macros, fmt.Sprintf("__riscv_%s=%d", parts[1], major*1_000_000+minor*1000))
	}
	addIf := func(ext riscv.Ext, names ...string) {
		if isa.Has(ext) {
			macros = append(macros, names...)
		}
	}
	addIf(riscv.ExtM, "__riscv_mul", "__riscv_div", "__riscv_muldiv")
	addIf(riscv.ExtA, "__riscv_atomic")
	addIf(riscv.ExtF, "__riscv_fdiv", "__riscv_fsqrt")
	addIf(riscv.ExtZca, "__riscv_compressed")
	elen := 32
	if isa.Has(riscv.ExtZve64x) {
		elen = 64
	}
	addIf(riscv.ExtZve32x, "__riscv_vector", fmt.Sprint("__riscv_v_elen=", elen))
	addIf(riscv.ExtZve32x, fmt.Sprint("__riscv_v_min_vlen=", vet.LeastVLEN(isa)))
	return macros
}
