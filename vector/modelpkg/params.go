package modelpkg

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector/internal/exec"
)

// usedByRun are the names that the body of Run needs.
var usedByRun = []string{"m", "err", "bufferOf", "firstArgument"}

// paramNames returns a distinct Go identifier for each port, made from the name of its tensor.
func paramNames(ports []exec.Port) []string {
	names := make([]string, len(ports))
	for i, p := range ports {
		role := "in"
		if p.Output {
			role = "out"
		}
		names[i] = lowerCamel(p.Name)
		if !isFree(names[i]) {
			names[i] = lowerCamel(role + " " + p.Name)
		}
		if !isFree(names[i]) {
			names[i] += "_"
		}
	}
	return exec.Distinct(names)
}

func isFree(name string) bool {
	return token.IsIdentifier(name) && types.Universe.Lookup(name) == nil && !slices.Contains(usedByRun, name)
}

// lowerCamel joins the words of a name, as in inputIds for input_ids. Numbers that meet keep an underscore between.
func lowerCamel(name string) string {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	joined := ""
	for _, word := range exec.Words(name) {
		switch {
		case joined == "" && word == strings.ToUpper(word):
			joined = strings.ToLower(word)
		case joined == "":
			joined = strings.ToLower(word[:1]) + word[1:]
		case isDigit(joined[len(joined)-1]) && isDigit(word[0]):
			joined += "_" + word
		default:
			joined += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return joined
}
