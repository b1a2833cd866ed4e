#pragma once

#include <span>

#include "belay/expression/arithmetic.h"
#include "numerics/program.h"
#include "numerics/rearrange.h"

namespace belay {

// How outputs of one shape, and the inputs that broadcast to it, are walked together. The outputs come first.
//
// The axes run from the first output's innermost out. Those of length one are gone, and neighbours that every
// operand walks as one are one. There is always at least one.
struct Layout {
  static constexpr size_t kMaxOperands = Program::kMaxOperands;
  static constexpr size_t kMaxAxes = Rearrangement::kMaxAxes;

  struct Axis {
    int64_t length;
    int64_t steps[kMaxOperands];  // In bytes. Zero where an input is broadcast.
  };

  // Throws an Error if the shapes do not fit.
  Layout(std::span<const Array> arrays, size_t output_count);

  // Whether writing an output might change an element of the input that has yet to be read.
  bool clobbers(size_t output, size_t input) const;
  // What the caches must fetch for one of the operand's elements, gaps included, and for all distinct ones.
  int64_t bytes_each(size_t operand) const;
  int64_t bytes(size_t operand) const;

  size_t operands, outputs;
  size_t rank = 0;
  int64_t count = 1;
  std::byte* data[kMaxOperands];
  int64_t element_bytes[kMaxOperands];
  Axis axes[kMaxAxes];

 private:
  void insert(const Axis& axis);
  void merge();
};

}  // namespace belay
