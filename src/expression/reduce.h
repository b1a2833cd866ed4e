#pragma once

#include <span>

#include "belay/expression/tiles.h"
#include "belay/support/function_ref.h"
#include "numerics/program.h"

namespace belay {

// Combines the rows of a dense matrix into the first. Halving keeps the loops long, and the rounding errors
// of sums small.
void fold_halves(const Loop& combine, std::byte* matrix, uint64_t rows, uint64_t columns);

// Reduces what a program of one output makes of its inputs, on this thread and the pool's. The order in which
// elements are combined depends on the shapes alone.
struct TensorReduction {
  struct Input {
    std::byte* data;
    ElementType type;
    unsigned index;  // Of its strides in the axes.
  };
  // Takes the results from `first` on.
  using Deliver = FunctionRef<void(int64_t first, int64_t count, std::byte* results)>;

  void run(Deliver deliver) const;

  const Program& program;
  std::span<const Input> inputs;
  Op op;
  ElementType type;
  const GraphAxes& kept;  // Neither is empty.
  const GraphAxes& reduced;
};

}  // namespace belay
