package onnx

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// checkFormat returns an error that says how to convert a model of another well-known format.
// The file's first bytes decide, and its name only where those leave a doubt.
func checkFormat(path string, file io.ReaderAt) error {
	buffer := make([]byte, 8)
	n, _ := file.ReadAt(buffer, 0) // a short or unreadable file is reported when it is read
	head := string(buffer[:n])

	const zipMagic, pickleMagic = "PK\x03\x04", "\x80"
	pickled := strings.HasPrefix(head, zipMagic) || strings.HasPrefix(head, pickleMagic)
	torchName := slices.Contains([]string{".pt", ".pth", ".pt2", ".ckpt", ".bin"}, strings.ToLower(filepath.Ext(path)))
	switch {
	case n == len(buffer) && strings.HasSuffix(head, "TFL3"):
		return errors.New(`not an ONNX model but a TensorFlow Lite one; convert it with ` +
			`"python -m tf2onnx.convert --tflite MODEL.tflite --output MODEL.onnx"`)
	case strings.HasPrefix(head, "GGUF"):
		return errors.New(`not an ONNX model but a GGUF file, which holds weights and no graph; export the model ` +
			`that it was made from with "optimum-cli export onnx --model NAME FOLDER"`)
	case pickled && torchName:
		return errors.New(`not an ONNX model but a PyTorch file; load it in Python, and convert it with ` +
			`torch.onnx.export(model, example_inputs, "MODEL.onnx")`)
	}
	return nil
}
