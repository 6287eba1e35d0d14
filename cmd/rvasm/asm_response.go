package main

import (
	"os"
	"strings"
)

// expandResponseFiles replaces each @FILE by the arguments in FILE, which the
// go command writes when a command line would be too long.
func expandResponseFiles(args []string, toolchain toolchainFinder, inputs *inputFiles) ([]string, error) {
	var out []string
	for _, arg := range args {
		path, ok := strings.CutPrefix(arg, "@")
		if !ok {
			out = append(out, arg)
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		inputs.add(path)
		t, err := toolchain()
		if err != nil {
			return nil, err
		}
		text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
		if t.Target.QuotesResponseFiles() {
			out = append(out, splitQuoted(text)...)
			continue
		}
		unescape := strings.NewReplacer(`\\`, `\`, `\n`, "\n")
		for line := range strings.Lines(strings.TrimSpace(text)) {
			out = append(out, unescape.Replace(strings.TrimSuffix(line, "\n")))
		}
	}
	return out, nil
}

// splitQuoted splits text at white space, with a shell's quotes and backslashes.
func splitQuoted(text string) []string {
	var args []string
	var arg []byte // nil between arguments
	var quote byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\\' && i+1 < len(text) && escapes(quote, text[i+1]):
			i++
			if text[i] != '\n' {
				arg = append(arg, text[i])
			}
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, arg = c, append([]byte{}, arg...)
		case quote != 0 || strings.IndexByte(" \t\r\n", c) < 0:
			arg = append(arg, c)
		case arg != nil:
			args, arg = append(args, string(arg)), nil
		}
	}
	if arg != nil {
		args = append(args, string(arg))
	}
	return args
}

// escapes reports whether a backslash before c escapes it, within that quote or none.
func escapes(quote, c byte) bool {
	return quote == 0 || quote == '"' && strings.IndexByte("\\\"$`\n", c) >= 0
}
