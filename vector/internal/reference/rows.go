package reference

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/kernel"
)

func reduce(op kernel.Reduce, out Buffer, in []Buffer) {
	for i := range Indices(op.Shape...) {
		sum, result := 0.0, math.NaN()
		for j := range Indices(op.Over...) {
			v := in[0].at(op.In, slices.Concat(i, j)...)
			sum, result = sum+v, larger(result, v)
		}
		if op.Kind == kernel.ReduceSum {
			result = sum
		}
		out.set(op.Out, i, finish(op.Epilogue, result, in[1:], i))
	}
}

// eachRow reads each row of the given length along the last axis, and hands it
// to compute with a function that stores one element of the output's row.
func eachRow(shape []int, length int, in Buffer, from kernel.Strides, store func([]int, float64), compute func(row []float64, put func(int, float64))) {
	last := len(shape) - 1
	row := make([]float64, length)
	for outer := range Indices(shape[:last]...) {
		index := append(slices.Clone(outer), 0)
		for j := range row {
			index[last] = j
			row[j] = in.at(from, index...)
		}
		compute(row, func(j int, v float64) {
			index[last] = j
			store(index, v)
		})
	}
}

// storer returns a function that applies an epilogue and stores the outcome.
func storer(out Buffer, to kernel.Strides, e kernel.Epilogue, operands []Buffer) func([]int, float64) {
	return func(i []int, v float64) { out.set(to, i, finish(e, v, operands, i)) }
}

func softmax(op kernel.Softmax, out, in Buffer) {
	store := storer(out, op.Out, kernel.Epilogue{}, nil)
	eachRow(op.Shape, op.Shape[len(op.Shape)-1], in, op.In, store, func(row []float64, put func(int, float64)) {
		top, sum := slices.Max(row), 0.0
		for _, v := range row {
			sum += math.Exp(v - top)
		}
		for j, v := range row {
			if op.Log {
				put(j, v-top-math.Log(sum))
			} else {
				put(j, math.Exp(v-top)/sum)
			}
		}
	})
}

func layerNorm(op kernel.LayerNorm, out Buffer, in []Buffer) {
	store := storer(out, op.Out, op.Epilogue, in[1:])
	eachRow(op.Shape, op.Shape[len(op.Shape)-1], in[0], op.In, store, func(row []float64, put func(int, float64)) {
		var mean, variance float64
		for _, v := range row {
			mean += v
		}
		mean /= float64(len(row))
		for _, v := range row {
			variance += (v - mean) * (v - mean) / float64(len(row))
		}
		for j, v := range row {
			put(j, (v-mean)/math.Sqrt(variance+float64(op.Epsilon)))
		}
	})
}

func cumSum(op kernel.CumSum, out, in Buffer) {
	store := storer(out, op.Out, kernel.Epilogue{}, nil)
	eachRow(op.Shape, op.Shape[len(op.Shape)-1], in, op.In, store, func(row []float64, put func(int, float64)) {
		sum := 0.0
		for j, v := range row {
			before := sum
			sum += v
			if op.Exclusive {
				put(j, before)
			} else {
				put(j, sum)
			}
		}
	})
}

func resample(op kernel.Resample, out Buffer, in []Buffer) {
	n, table := op.Shape[len(op.Shape)-1], in[1].Data[in[1].Offset:]
	store := storer(out, op.Out, op.Epilogue, in[2:])
	eachRow(op.Shape, op.Length, in[0], op.In, store, func(row []float64, put func(int, float64)) {
		for j := range n {
			sum, rest := 0.0, 1.0
			for k := 1; k < op.Taps; k++ {
				w := float64(table[(op.Taps+k-1)*n+j])
				sum, rest = sum+w*row[int(table[k*n+j])], rest-w
			}
			put(j, sum+rest*row[int(table[j])])
		}
	})
}
