package riscv_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv"
)

var updateDocs = flag.Bool("update-docs", false, "rewrite the list in docs/instructions.md")

func TestInstructionListIsCurrent(t *testing.T) {
	const page, marker = "../docs/instructions.md", "<!-- The rest of this page is generated from the table. -->\n"
	old, err := os.ReadFile(page)
	require.NoError(t, err)
	introduction, _, ok := strings.Cut(string(old), marker)
	require.True(t, ok)
	current := []byte(introduction + marker + instructionList())
	if *updateDocs {
		require.NoError(t, os.WriteFile(page, current, 0o666))
		return
	}
	assert.Empty(t, string(diff.Diff(page, old, "table", current)), "run go generate ./riscv")
}

func TestDocsShowTestedCode(t *testing.T) {
	words := func(path string) string {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return strings.Join(strings.Fields(string(text)), " ")
	}
	examples := map[string]string{"progs.md": "example_test.go", "jit.md": "../obj/jit/example_linux_riscv64_test.go"}
	for page, example := range examples {
		_, code, found := strings.Cut(words("../docs/"+page), "```go")
		require.True(t, found, page)
		code, _, _ = strings.Cut(code, "```")
		assert.Contains(t, words(example), code, page)
	}
}

func instructionList() string {
	byExtension := map[string][]*Inst{}
	for _, inst := range Insts() {
		if inst.Name != "" {
			needs := ISA{}.Missing(inst)
			byExtension[needs] = append(byExtension[needs], inst)
		}
	}
	var summary, lists strings.Builder
	summary.WriteString("\n## Extensions\n\n| `-march` needs | Instructions | Aliases | In Go 1.26 | In Go 1.27 |\n" +
		"|---|--:|--:|--:|--:|\n")
	for _, needs := range slices.Sorted(maps.Keys(byExtension)) {
		var aliases, in26, in27 int
		insts := byExtension[needs]
		for _, inst := range insts {
			if inst.Base != obj.AXXX || inst.Is(Pseudo) {
				aliases++
			} else if inst.GoSince == 26 {
				in26++
			} else if inst.GoSince == 27 {
				in27++
			}
		}
		fmt.Fprintf(&summary, "| [%s](#%s) | %d | %d | %d | %d |\n",
			needs, strings.ReplaceAll(needs, " ", "-"), len(insts)-aliases, aliases, in26, in26+in27)
		fmt.Fprintf(&lists, "\n## %s\n\n%s", needs, formTable(insts))
	}
	return summary.String() + lists.String()
}

// formTable lists the instructions, with one line for those that have the same operands.
func formTable(insts []*Inst) string {
	var forms []string
	names := map[string][]string{}
	for _, inst := range insts {
		since := map[uint8]string{0: "no", 26: "1.26", 27: "1.27"}[inst.GoSince]
		form := fmt.Sprintf("%s | %s | %s", operandList(inst, inst.Operands), operandList(inst, inst.GoOperands), since)
		if names[form] == nil {
			forms = append(forms, form)
		}
		name := inst.Name
		if inst.Base != obj.AXXX || inst.Is(Pseudo) {
			name = "*" + name + "*"
		}
		names[form] = append(names[form], name)
	}
	text := "| Instructions | GNU order | Go order | In stock Go |\n|---|---|---|---|\n"
	for _, form := range forms {
		text += fmt.Sprintf("| %s | %s |\n", strings.Join(names[form], " "), form)
	}
	return text
}

var classWords = [...]string{
	ClassX: "x", ClassF: "f", ClassV: "v", ClassMask: "v0.t", ClassCarry: "v0", ClassMem: "mem", ClassTarget: "label",
	ClassImm: "imm", ClassUpper: "imm", ClassCSR: "csr", ClassVType: "vtype",
	ClassTHeadVType: "vtype", ClassRounding: "rm",
	ClassFence: "set", ClassFloatConst: "float", ClassRegList: "rlist", ClassStackAdj: "imm",
}

func countClass(inst *Inst, class Class) (n int) {
	for _, o := range inst.Operands {
		if o.Class == class {
			n++
		}
	}
	return n
}

// operandList numbers the registers, and the immediates if there are several, by their place in GNU order.
func operandList(inst *Inst, operands []Operand) string {
	var words []string
	for _, o := range operands {
		word := classWords[o.Class]
		if o.Class <= ClassV {
			word += fmt.Sprint(1 + slices.Index(inst.Operands, o))
		}
		if o.Class == ClassImm && countClass(inst, ClassImm) > 1 {
			word += fmt.Sprint(1 + slices.Index(inst.Operands, o))
		}
		if o.Parenthesized {
			word = "(" + word + ")"
		}
		if o.Optional {
			word = "[" + word + "]"
		}
		if o.Class != ClassOrdering {
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		return ""
	}
	return "`" + strings.Join(words, ", ") + "`"
}
