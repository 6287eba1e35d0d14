package jit

import (
	"fmt"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/rvasm/rvasm/obj"
)

// Call calls f with the arguments in *frame, and leaves the results there. It
// allocates nothing. Frame is a struct with the arguments and then the results,
// of which the first must lie at a multiple of 8 bytes.
func Call[Frame any](f *Func, frame *Frame) error {
	size := unsafe.Sizeof(*frame)
	if err := f.checkSize(size); err != nil {
		return err
	}
	return f.call(unsafe.Pointer(frame), size)
}

// CallWords is like [Call] for a frame whose length is known only at run time.
// The caller keeps alive, and in the heap, what any address among the words points to.
func (f *Func) CallWords(frame []uintptr) error {
	size := uintptr(len(frame)) * unsafe.Sizeof(frame[0])
	if err := f.checkSize(size); err != nil {
		return err
	}
	return f.call(unsafe.Pointer(unsafe.SliceData(frame)), size)
}

func (f *Func) checkSize(size uintptr) error {
	switch {
	case size > MaxArgs:
		return fmt.Errorf("jit: %s: %d bytes of arguments and results, and the limit is %d", f.name, size, MaxArgs)
	case f.args != obj.ArgsSizeUnknown && (size < uintptr(f.args) || size > uintptr(roundUp(int(f.args), 8))):
		return fmt.Errorf("jit: %s has %d bytes of arguments and results, not %d", f.name, f.args, size)
	}
	return nil
}

func (f *Func) call(frame unsafe.Pointer, size uintptr) error {
	f.module.mu.RLock()
	defer f.module.mu.RUnlock()
	if f.module.memory == nil {
		return ErrClosed
	}
	enter(f.entry, frame, size)
	return nil
}

// Bind returns the named function of m as a Go function of type F, such as
// func(x, y []float32) float32. That goes through package reflect; [Call] is
// faster. Calling it after m's Close panics with [ErrClosed].
func Bind[F any](m *Module, name string) (F, error) { return BindStatus[F](m, name, nil) }

// BindStatus is like [Bind] for a function that has one more result than F, an int,
// unless failed is nil. After a call in which that is not zero, failed gets it and the arguments.
func BindStatus[F any](m *Module, name string, failed func(status int, args []reflect.Value)) (fn F, err error) {
	signature := reflect.TypeFor[F]()
	if signature.Kind() != reflect.Func {
		return fn, fmt.Errorf("jit: %v is not a function type", signature)
	}
	f, err := m.Func(name)
	if err != nil {
		return fn, err
	}
	frameType, size := frameOf(signature, failed != nil)
	if err := f.checkSize(size); err != nil {
		return fn, err
	}
	return reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		frame := reflect.New(frameType)
		for i, arg := range args {
			frame.Elem().Field(i).Set(arg)
		}
		if err := f.call(frame.UnsafePointer(), size); err != nil {
			panic(err)
		}
		last := frame.Elem().Field(frameType.NumField() - 1)
		if failed != nil && last.Int() != 0 {
			failed(int(last.Int()), args)
		}
		results := make([]reflect.Value, signature.NumOut())
		for i := range results {
			results[i] = frame.Elem().Field(len(args) + 1 + i)
		}
		return results
	}).Interface().(F), nil
}

// frameOf returns a struct that is laid out as ABI0 lays out the signature:
// the arguments, an empty field that aligns what follows, and the results.
func frameOf(signature reflect.Type, status bool) (frame reflect.Type, size uintptr) {
	var fields []reflect.StructField
	add := func(t reflect.Type) {
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(len(fields)), Type: t})
	}
	for t := range signature.Ins() {
		add(t)
	}
	add(reflect.TypeFor[[0]uint64]())
	for t := range signature.Outs() {
		add(t)
	}
	if status {
		add(reflect.TypeFor[int]())
	}
	frame = reflect.StructOf(fields)
	last := frame.Field(len(fields) - 1)
	return frame, last.Offset + last.Type.Size()
}
