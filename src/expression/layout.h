#pragma once

#include <span>

#include "belay/expression/arithmetic.h"
#include "numerics/formula.h"
#include "numerics/rearrange.h"

namespace belay {

// How an output and the inputs that broadcast to it are walked together. Operand 0 is the output.
//
// The axes run from the output's innermost out. Those of length one are gone, and neighbours that every
// operand walks as one are one. There is always at least one.
struct Layout {
  static constexpr size_t kMaxOperands = 1 + Formula::kMaxInputs;
  static constexpr size_t kMaxAxes = Rearrangement::kMaxAxes;

  struct Axis {
    int64_t length;
    int64_t steps[kMaxOperands];  // In bytes. Zero where an input is broadcast.
  };

  // Throws an Error if the shapes do not fit.
  Layout(const Array& output, std::span<const Array> inputs);

  // Whether writing the output might change an element of the operand that has yet to be read.
  bool is_clobbered(size_t operand) const;
  // What the operand's distinct elements take.
  int64_t bytes(size_t operand) const;

  size_t operands;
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
