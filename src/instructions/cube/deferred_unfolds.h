#pragma once

#include <array>

#include "belay/device/instruction.h"
#include "numerics/matrix/product.h"

namespace belay {

// Unfolding an image multiplies its size, and only Mmad can read the result. So a 3D load into L0A keeps the
// pixels and where each window finds them, and Mmad works from those. Any other use of the same part of L0A
// lays the matrix out first.
class DeferredUnfolds {
 public:
  // The caller fills the windows in. Null if too many are waiting.
  Windows* defer(const Operand& dst, const Matrix& matrix, int64_t rows, int64_t columns);

  // The windows that stand for a left factor, or null once L0A itself holds it.
  const Windows* find(const Operand& factor, const Matrix& matrix, int64_t rows, int64_t columns);

  // Call before issuing a write to L0A. `is_next` if nothing that was issued earlier can run after it.
  void before_write(const Operand& dst, bool is_next);

 private:
  struct Unfold {
    Extent extent;  // Empty if the slot is free.
    Matrix matrix;
    int64_t rows, columns;
    Windows windows;
  };

  void lay_out(Extent extent);

  std::array<Unfold, 4> unfolds_;
};

}  // namespace belay
